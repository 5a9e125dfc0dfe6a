"""sonde annotate, against objdump and perf annotate."""

import os
import re
import shutil
from pathlib import Path

import pytest

from support import etm
from support.code import BASE, instructions, running
from support.commands import PROGRAMS, need, perf, run, sonde

ARM = "arm-linux-gnueabihf-"
TARGETS = {
    "host": ("", None, []),
    "i386": ("i686-linux-gnu-", "i686", []),
    "arm64": ("aarch64-linux-gnu-", "aarch64", []),
    "arm": (ARM, "armv7l", ["-marm"]),
    "thumb": (ARM, "armv7l", ["-mthumb"]),
    "s390x": ("s390x-linux-gnu-", "s390x", []),
}
on_x86_64 = pytest.mark.skipif(os.uname().machine != "x86_64", reason="the code is for x86-64")


def listed(output):
    """The count and the text of each instruction, by its address."""
    return {int(address, 16): (int(count), text) for count, address, text in
            re.findall(r"^[ \d.]*? (\d+) : +([0-9a-f]+): +(.*)$", output, re.M)}


def sample_each(binary, addresses, **options):
    """Gives the first address one sample, the second two, and so on."""
    recording = running(binary, **options)
    counts = {address: count for count, address in enumerate(addresses, 1)}
    for address, count in counts.items():
        for _ in range(count):
            recording.sample(ip=BASE + address)
    return recording, counts


def build_copy(*flags):
    shutil.copy(PROGRAMS / "annotated.c", "copy.c")
    run(need("gcc"), "-O2", "-g", "-fPIE", "-pie", "copy.c", "-o", "copy", *flags)
    return Path("copy").resolve()


@pytest.mark.parametrize("target", TARGETS)
def test_instructions_and_targets_are_those_of_objdump(program, target):
    prefix, arch, flags = TARGETS[target]
    binary = program("annotated.c", "-fPIE", "-pie", *flags, compiler=f"{prefix}gcc")
    expected = instructions(binary, "crunch", prefix)
    recording, counts = sample_each(binary, expected, arch=arch, big_endian=target == "s390x")
    output = sonde("annotate", "crunch", "-i", recording.write()).stdout
    found = listed(output)
    assert {address: count for address, (count, _) in found.items()} == counts
    for address, theirs in expected.items():
        ours = found[address][1]
        assert ours.startswith(".") == theirs.startswith("."), (ours, theirs)
        if theirs.startswith(".word"):
            assert ours.split() == theirs.split()
        elif branch := re.match(r"(?:[bj]|call|c\w*j|[ct]b)[^#@/;]* ?(<[^>]+>)", theirs):
            assert ours.endswith(branch[1]), (ours, theirs)
    assert "<helper>" in output
    assert re.search(r"annotated.c:18 +value = value \* value", output)


def test_a_stripped_thumb_function_is_still_thumb(program):
    binary = program("annotated.c", "-fPIE", "-pie", "-mthumb", "-rdynamic", compiler=f"{ARM}gcc")
    run(f"{ARM}strip", binary, "-o", "stripped")
    code = [at for at, text in instructions(binary, "crunch", ARM).items() if text[0] != "."]
    recording, counts = sample_each(Path("stripped").resolve(), code, arch="armv7l")
    found = listed(sonde("annotate", "-i", recording.write()).stdout)
    assert {address: found[address][0] for address in code} == counts


@on_x86_64
def test_an_unknown_instruction_keeps_its_length():
    Path("new.s").write_text(".globl f\n.type f,@function\nf: vpdpbusd 64(%rax),%zmm1,%zmm2\n"
                             "gf2p8affineqb $1,%xmm1,%xmm2\nkmovd %k1,%eax\nret\n.size f,.-f\n")
    run(need("gcc"), "-shared", "-nostdlib", "new.s", "-o", "new.so")
    recording, counts = sample_each(Path("new.so").resolve(), instructions("new.so", "f"))
    found = listed(sonde("annotate", "-i", recording.write()).stdout)
    assert {address: count for address, (count, _) in found.items()} == counts


def test_counts_are_those_of_perf(by_perf):
    options = ["annotate", "--stdio", "-n", "-i", by_perf("flat"), "-s", "work"]
    theirs, ours = ({address: count for address, (count, _) in listed(done.stdout).items()}
                    for done in (perf(*options), sonde(*options)))
    assert ours == theirs and sum(ours.values()) > 10


def test_decoded_trace_gives_exact_counts(program):
    traced = etm.Program(program)
    trace = etm.Trace(traced).start("recurse").go("N E " * 50)
    output = sonde("annotate", "-i", etm.TraceRecording(traced).trace(trace).write()).stdout
    start = traced.symbols["recurse"]
    assert {at: count for at, (count, _) in listed(output).items() if count} == {
        start: 50, start + 4: 50}


@on_x86_64
def test_order_and_options(program):
    binary = program("annotated.c", "-fPIE", "-pie", compiler="gcc")
    recording, _ = sample_each(binary, [min(instructions(binary, name))
                                        for name in ("crunch", "main", "helper")])
    recording.write()

    def functions(*options):
        return re.findall(r": <(\w+)>: ([\d.]+)%", sonde("annotate", *options).stdout)

    assert functions() == [("helper", "50.00"), ("main", "33.33"), ("crunch", "16.67")]
    assert functions("--percent-limit", 40) == [("helper", "50.00")]
    assert "sink = value" in sonde("annotate", "helper").stdout
    assert "annotated.c" not in sonde("annotate", "helper", "--no-source").stdout
    assert "qword ptr [rip" in sonde("annotate", "-M", "intel", "helper").stdout
    lines = sonde("annotate", "-l", "helper").stdout
    assert "  100.00 annotated.c:10\n" in lines and " // annotated.c:10\n" in lines
    assert re.search(r"^ +3000 : ", sonde("annotate", "--show-total-period").stdout, re.M)
    assert "att or intel" in sonde("annotate", "-M", "mine", status=2).stderr
    assert "no samples fall in" in sonde("annotate", "absent", status=1).stderr


def test_never_the_code_of_another_build():
    binary = build_copy("-Wl,--build-id=0x" + "11" * 20)
    recording, counts = sample_each(binary, instructions(binary, "helper"))
    recording.build_id(str(binary), "11" * 20)
    recording.write()
    kept = Path(f"root{binary}")
    kept.parent.mkdir(parents=True)
    binary.rename(kept)
    assert re.search("not on this machine.*--symfs", sonde("annotate", status=1).stderr)
    build_copy("-O0")
    done = sonde("annotate", status=1)
    assert not done.stdout and re.search("code of .* another build.*--symfs", done.stderr)
    assert listed(sonde("annotate", "--symfs", "root").stdout).keys() == counts.keys()


def test_sources_that_changed_or_are_gone():
    binary = build_copy()
    sample_each(binary, instructions(binary, "helper"))[0].write()
    assert "warning" not in sonde("annotate").stdout
    Path("copy.c").write_text("\033[2Jchanged\n" * 20)
    os.utime("copy.c", (0, binary.stat().st_mtime + 1))
    output = sonde("annotate").stdout
    assert "copy.c is newer than the binary" in output and "\\x1b[2Jchanged" in output
    os.unlink("copy.c")
    os.mkfifo("copy.c")
    output = sonde("annotate").stdout
    assert re.search("cannot read .*copy.c", output) and "copy.c:10\n" in output
