"""Making up ETMv4 trace of tests/programs/traced.S, and the files that hold trace."""

from pathlib import Path

from .commands import run
from .perfdata import (AUXTRACE, AUXTRACE_INFO, CPU, EXCLUDE_KERNEL, IDENTIFIER, IP, NOBODY,
                       SAMPLE_ID_ALL, TID, TIME, Event, Recording)

AUX, ITRACE_START, HARDWARE_ID = 11, 12, 21
FEATURE_AUXTRACE = 18
TRUNCATED, OVERWRITE, RAW = 1, 2, 0x100
CONFIGR, IDR0, IDR1, IDR2 = 0x841, 0x28000EA1, 0x4100F403, 0x488
BASE, PID = 0x400000, 77


class Program:
    def __init__(self, build):
        self.path = build("traced.S", "-nostdlib", "-static", compiler="aarch64-linux-gnu-gcc")
        words = (line.split() for line in run("nm", self.path).stdout.splitlines())
        self.symbols = {name: int(address, 16) for address, _, name in words}


class Trace:
    """Each method adds packets, and returns the trace."""

    def __init__(self, program):
        self.symbols, self.data = program.symbols, bytearray()

    def add(self, *values):
        self.data += bytes(values)
        return self

    def address(self, place):
        value = self.symbols.get(place, place)
        return self.add(0x9D, value >> 2 & 0x7F, value >> 9 & 0x7F,
                        *(value >> 16).to_bytes(6, "little"))

    def context(self, tid, level=0):
        return self.add(0x81, 0xB0 | level, *tid.to_bytes(4, "little"))

    def sync(self, place, tid=PID, trace_on=False):
        self.add(*bytes(11), 0x80, 0x01, 0x01, 0x00, *[0x04] * trace_on)
        return self.context(tid).address(place)

    def start(self, place="_start", tid=PID):
        return self.sync(place, tid, trace_on=True)

    def timestamp(self, value):
        return self.add(0x02, *(value >> shift & 0x7F | 0x80 for shift in range(0, 56, 7)), 0)

    def go(self, path):
        """E and N are atoms. A name is an indirect branch that is taken to it."""
        for word in path.split():
            self.add(0xF6 if word == "N" else 0xF7)
            if word not in "EN":
                self.address(word)
        return self

    def interrupt(self, at):
        return self.add(0x06, 0x1C).address(at)

    def system_call(self, returns_to, resumes_at):
        return self.add(0x06, 0x04).address(returns_to).add(0x04).address(resumes_at)


def frames(*runs):
    """Formats (ID, bytes) pairs. Every frame names its source, and a short one is padded."""
    out = bytearray()
    for source, data in runs:
        for at in range(0, len(data), 14):
            part = bytes(data[at:at + 14])
            frame, flags = bytearray([source << 1 | 1]) + part.ljust(14, b"\0"), 0
            if len(part) < 14:
                switch = (len(part) + 1) & ~1
                if len(part) % 2 == 0:
                    frame[switch + 1], flags = frame[switch], 1 << switch // 2
                else:
                    frame[switch] = 0
                frame[switch] = 1
            for even in range(2, 15, 2):
                if len(part) == 14 or even != switch:
                    flags |= (frame[even] & 1) << even // 2
                    frame[even] &= 0xFE
            out += frame + bytes([flags])
    return bytes(out)


class TraceRecording(Recording):
    """CPU n has the trace ID 0x10 + 2n, unless a hardware ID record says otherwise."""

    def __init__(self, program, per_thread=False, version=1, snapshots=False, big_endian=False):
        fields = IDENTIFIER | IP | TID | (0 if per_thread else TIME | CPU)
        super().__init__(Event("cs_etm//u", fields, type=8, flags=SAMPLE_ID_ALL | EXCLUDE_KERNEL),
                         arch="aarch64", big_endian=big_endian)
        self.per_thread, self.heads = per_thread, {}
        self.features[FEATURE_AUXTRACE] = self.words([0])
        words = [version, 8 << 32 | 2, snapshots]
        for cpu in range(2):
            words += [0x4040404040404040, cpu, *[7] * bool(version),
                      CONFIGR, 0x10 + 2 * cpu, IDR0, IDR1, IDR2, 0, 0xCC]
        self.add(AUXTRACE_INFO, self.pack("II", 3, 0) + self.words(words))
        self.launch(PID, "traced", program.path)

    def launch(self, pid, name, path, **where):
        self.comm(pid, name, is_exec=True, **where)
        self.mmap(pid, BASE, 0x1000, str(path))

    def payload(self, data, offset, cpu=0):
        self.add(AUXTRACE, self.pack("3Q4I", len(data), offset, 0, cpu, PID,
                                     NOBODY if self.per_thread else cpu, 0), payload=data)

    def announce(self, offset, size, flags=0, cpu=0, **where):
        self.sideband(AUX, self.words([offset, size, flags]), pid=PID, cpu=cpu, **where)

    def trace(self, trace, cpu=0, flags=0, source=None, **where):
        data = bytes(trace.data) if flags & RAW else frames((source or 0x10 + 2 * cpu, trace.data))
        head = self.heads.get(cpu, 0)
        self.heads[cpu] = head + len(data)
        self.announce(head, len(data), flags, cpu, **where)
        self.payload(data + bytes(-len(data) % 8), head, cpu)
        return self


def write_snapshot(folder, program, data, layout="coresight"):
    """One core whose ETM has the ID 0x10, and an STM with 0x20."""
    folder = Path(folder)
    (folder / "dumps").mkdir(parents=True)
    (folder / "dumps" / "code.bin").write_bytes(program.path.read_bytes())
    (folder / "trace.bin").write_bytes(data)
    texts = {
        "snapshot": "[snapshot]\nversion=1.0\n[device_list]\ndevice0=cpu.ini\ndevice1=etm.ini\n"
                    "device2=stm.ini\n[trace]\nmetadata=trace.ini\n",
        "cpu": "[device]\nname=cpu_0\nclass=core\ntype=Cortex-A53\n"
               f"[dump]\nfile=dumps/code.bin\naddress={BASE:#x}\nspace=N\n",
        "etm": "[device]\nname=etm_0\nclass=trace_source\ntype=ETM4\n[regs]\n"
               f"TRCCONFIGR(id:0x4)={CONFIGR:#x}\nTRCTRACEIDR=0x10\nTRCIDR0(0x78)={IDR0:#x}\n"
               f"TRCIDR1={IDR1:#x}\nTRCIDR2={IDR2:#x}\n",
        "stm": "[device]\nname=stm_0\nclass=trace_source\ntype=STM\n[regs]\nSTMTCSR=0x200000\n",
        "trace": f"[trace_buffers]\nbuffers=buffer0\n[buffer0]\nname=ETB_0\nfile=trace.bin\n"
                 f"format={layout}\n[source_buffers]\netm_0=ETB_0\nstm_0=ETB_0\n"
                 "[core_trace_sources]\ncpu_0=etm_0\n",
    }
    for name, text in texts.items():
        (folder / f"{name}.ini").write_text(text)
    return folder


def long_trace(program, random, size, syncs=True):
    """Calls, recursion, signals and longjmps at random, with syncs in the middle of stacks."""
    trace, next_sync = Trace(program).start().go("E"), 0
    rounds = []
    for depth in range(1, 9):
        down, up = "N E " * depth, "after_recursion " * depth
        rounds.append((Trace(program).go(f"E recurse {down}").data, "recurse",
                       Trace(program).go(f"E {up} after_call N after_outer E").data))
    rounds.append((Trace(program).go("E waiter").system_call("after_wait", "handler").data,
                   "handler", Trace(program).go("trampoline").system_call(
                       "after_trampoline", "after_wait").go("after_call E after_outer E").data))
    rounds.append((Trace(program).go("E stub jumper").data, "jumper",
                   Trace(program).go("after_outer E").data))
    while len(trace.data) < size:
        before, middle, after = random.choice(rounds)
        trace.data += before
        if syncs and len(trace.data) > next_sync:
            next_sync = len(trace.sync(middle).data) + 4096
        trace.data += after
    return trace
