"""Sound inputs of every kind, for the fuzz targets and for damaging. Each function works in the
current folder, and leaves the programs that its inputs refer to in symfs/."""

import gzip
import random
import re
import shutil
import struct
from pathlib import Path

from . import cpum_sf, etm, protocols
from . import perfdata as pd
from .commands import PROGRAMS, SONDE, run
from .jit import jitdump

SMALL_PAGES = "-Wl,-z,max-page-size=16,-z,common-page-size=16,-z,noseparate-code,-z,norelro"
ARM64 = "aarch64-linux-gnu-gcc"
MANGLED = ["_ZNSt6vectorISt4pairIiS0_IcdEESaIS2_EE9push_backERKS2_", "_ZZ4mainENKUlT_E_clIiEEDaS_",
           "_ZN4core3fmt5write17h0123456789abcdefE", "_RINvNtC3std3mem8align_ofTjRB2_EEC3foo",
           "_RNvC01a"]


def build(source, *flags, compiler="gcc"):
    binary = Path("symfs", f"{Path(source).stem}-{compiler}").resolve()
    binary.parent.mkdir(exist_ok=True)
    if not binary.exists():
        run(compiler, "-D_GNU_SOURCE", "-O1", PROGRAMS / source, "-o", binary, *flags)
    return binary


def busy_recording(big_endian=False):
    """Has most kinds of record, and most fields of a sample."""
    rich = (pd.DEFAULT_FIELDS | pd.CALLCHAIN | pd.ADDR | pd.RAW | pd.BRANCH_STACK | pd.READ)
    recording = pd.Recording(
        pd.Event("cycles", rich, ids=[1], read_format=pd.FORMAT_ID | pd.FORMAT_GROUP),
        pd.Event("faults", pd.DEFAULT_FIELDS | pd.CALLCHAIN, ids=[2], config=2),
        big_endian=big_endian)
    recording.build_id("/lib/absent.so", "ab" * 20)
    recording.mmap(pd.NOBODY, 0xffffffff81000000, 1 << 24, "[kernel.kallsyms]_text",
                   misc=pd.MISC_KERNEL)
    recording.comm(1, "app", is_exec=True)
    for place, path in enumerate(["/lib/absent.so", "//anon", "[vdso]", "/jit-1.dump"], 1):
        recording.mmap(1, place << 12, 0x1800, path)
    recording.task(pd.FORK, 2, 1)
    for step in range(1, 5):
        recording.sample(pid=1 + step % 2, ip=step << 12, values=[2, step, 1, 2 * step, 2],
                         callchain=[pd.CONTEXT_USER, step << 12, 0x1100, 0x2200],
                         branches=[(0x1010, 0x1100, 1), (0x1120, 0x1000, 2)])
        recording.end_round()
    recording.sample(event=1, misc=pd.MISC_KERNEL, ip=0xffffffff81000100, callchain=[
        pd.CONTEXT_KERNEL, 0xffffffff81000100, pd.CONTEXT_USER_DEFERRED, 9])
    recording.sideband(pd.CALLCHAIN_DEFERRED, recording.words([9, 1, 0x1100]), event=1)
    recording.throttle(pd.THROTTLE, recording.tick(None))
    recording.throttle(pd.UNTHROTTLE, recording.tick(None))
    recording.lost(3)
    recording.task(pd.EXIT, 2, 1)
    recording.lost_summary(3)
    return recording


def sampling_blocks(diagnostic_bytes):
    entries = [cpum_sf.basic(0x1000 + 2 * step, wait=step == 3) for step in range(9)]
    return b"".join(cpum_sf.block(entries, time_ns, diagnostic_bytes, lost=1)
                    for time_ns in (10**9, 2 * 10**9))


def traced_program():
    return etm.Program(build) if shutil.which(ARM64) else None


def made_up_recordings():
    for big_endian in (False, True):
        recording = busy_recording(big_endian)
        yield from (recording.file_bytes(), recording.pipe_bytes())
        recording.compress(pd.COMPRESSED2 if big_endian else pd.COMPRESSED)
        yield recording.file_bytes()
    yield gzip.compress(busy_recording().file_bytes(), mtime=0)
    sampled = cpum_sf.new_recording()
    sampled.auxtrace(sampling_blocks(112))
    yield sampled.file_bytes()
    if program := traced_program():
        for per_thread, flags in (False, 0), (True, etm.RAW):
            trace = etm.long_trace(program, random.Random(1), 400).timestamp(5)
            yield etm.TraceRecording(program, per_thread).trace(trace, flags=flags).file_bytes()


def live_recordings():
    """Leaves out the kinds that this machine does not permit."""
    job = [build("crowd.c", "-g", "-pthread"), "forks", 3]
    for options in ("-F 2000", "-g -z", "-g --off-cpu", "--call-graph dwarf,512 -e faults -c 20",
                    "-e {cpu-clock,faults/period=20/}:S --no-inherit", "-d -e faults -c 20",
                    "-e sched:sched_switch,sched:sched_process_exec,kmem:kmalloc/period=99/"):
        if not run(SONDE, "record", *options.split(), "-o", "live.data", *job,
                   status=None).returncode:
            yield Path("live.data").read_bytes()
    yield run(SONDE, "record", "-g", "-o", "-", *job[:1], text=False, status=None).stdout


def trace_streams():
    for kind, protocol in enumerate((protocols.Etm3, protocols.Ptm, protocols.Etm4)):
        for options, features in enumerate(([], ["stack"], ["cycles"])):
            encoder = protocol(options, features)
            program = protocols.Program(options, encoder.width)
            yield kind, options, encoder, program.code, encoder.encode(list(program.run(300)))


def snapshots():
    """Folders."""
    for number, (_, _, encoder, code, trace) in enumerate(trace_streams()):
        yield Path(shutil.move(protocols.write_snapshot(encoder, code, trace), f"bare-{number}"))
    if program := traced_program():
        trace = etm.long_trace(program, random.Random(2), 9000)
        yield etm.write_snapshot("framed", program, etm.frames((0x10, trace.data)))


def perf_data():
    # The size picks the view, and a reader ignores what follows the features.
    for recording in (*made_up_recordings(), *live_recordings()):
        yield from (recording + bytes(padding) for padding in range(13))


def event_syntax():
    return [text.encode() for text in (
        "cycles:ppu,instructions:k", "{faults,cs}:uS", "L1-dcache-load-misses,r1a8:P",
        "cpu/event=0xfff,edge,period=1000,name='a,b'/uk", "cpu/loads,ldlat=3/,energy",
        "mem:0x1000/4:rw:u", "sched:*,s?hed:sched_wakeup/freq=9/", "cs_etm/@tmc_etr0/u",
        "little/cycles/,cpu-clock/call-graph=dwarf,stack-size=64,no-inherit/", "duration_time")]


def perf_map():
    yield b"\xef\xbb\xbf1000 800 old\r\n\n0x1200 0X10 JS:*new app.js:1\n  3000\t10\tbell\x07"
    yield from (f"1000 4000 {name}\n".encode() for name in MANGLED)


def unwind():
    chance = random.Random(3)
    for compiler in ("gcc", ARM64, "arm-linux-gnueabihf-gcc", "i686-linux-gnu-gcc",
                     "s390x-linux-gnu-gcc"):
        if not shutil.which(compiler):
            continue
        binary = build("stacks.c", "-shared", "-fPIC", "-nostdlib", "-funwind-tables", "-s",
                       "-Wa,--noexecstack", SMALL_PAGES, compiler=compiler)
        sections = run("readelf", "-SW", binary).stdout
        start, size = (int(number, 16) for number in
                       re.search(r"\.text +\w+ +\w+ (\w+) (\w+)", sections).groups())
        elf = binary.read_bytes()
        order, word = "<>"[elf[5] - 1], "IQ"[elf[4] - 1]
        for _ in range(8):
            code = [0x10000 + start + chance.randrange(size) for _ in range(32)]
            values = [chance.choice((chance.choice(code), 0x80000 + 8 * chance.randrange(64)))
                      for _ in range(128)]
            stack = struct.pack(f"{order}64{word}", *values[64:])
            yield struct.pack("<HBH96I", *struct.unpack_from(order + "H", elf, 18), order == ">",
                              len(stack), *code, *values[:64]) + stack + elf


def trace():
    return [struct.pack("<BBBH", kind, options, 1, len(code)) + code + data
            for kind, options, _, code, data in trace_streams()]


def frames():
    return [bytes([layout]) + etm.frames((0x10, range(100)), (0x12, range(9))) + b"\xff\xff\xff\x7f"
            for layout in range(8)]


def snapshot():
    """All the descriptions of a snapshot in one file, which names only itself."""
    for folder in snapshots():
        for device in folder.glob("*.ini"):
            text = "".join(path.read_text() for path in [device, *sorted(folder.glob("*.ini"))])
            yield re.sub(r"[\w/]+\.(ini|bin)", "snapshot.ini", text).encode()


BY_TARGET = {
    "cpum_sf": lambda: [bytes([kind]) + sampling_blocks(size)
                        for kind, size in enumerate((112, 64, 85, 0))],
    "event_syntax": event_syntax, "frames": frames, "jitdump": lambda: map(jitdump, "<>"),
    "perf_data": perf_data, "perf_map": perf_map, "snapshot": snapshot, "trace_flow": trace,
    "trace_packets": trace, "unwind": unwind,
}
