"""tests/programs/journey.c for each Arm instruction set, and what QEMU itself says that it ran."""

import re
from pathlib import Path

from support.commands import need, run, sonde

TRIPLES = {"arm64": "aarch64-linux-gnu", "arm": "arm-linux-gnueabihf",
           "thumb": "arm-linux-gnueabihf"}
STATE_IS_THUMB = 1 << 23


def build(program, isa, *flags):
    state = [] if isa == "arm64" else [f"-m{isa}"]
    return program("journey.c", *state, *flags, compiler=f"{TRIPLES[isa]}-gcc")


def qemu(isa):
    return need("qemu-aarch64" if isa == "arm64" else "qemu-arm")


def single_steps(isa, *command, thumb_bit=False, **options):
    """The address of each instruction that starts to run, from QEMU's own log."""
    one_by_one = "-singlestep" if "-singlestep" in run(qemu(isa), "-h").stdout else (
        "-one-insn-per-tb")
    run(qemu(isa), "-L", f"/usr/{TRIPLES[isa]}", one_by_one, "-d", "exec,nochain", "-D", "qemu.log",
        *command, **options)
    steps = re.findall(r"^Trace [^[]*\[(\w+)/(\w+)/", Path("qemu.log").read_text(), re.M)
    mask = STATE_IS_THUMB if thumb_bit and isa != "arm64" else 0
    return [int(address, 16) | bool(int(state, 16) & mask) for state, address in steps]


def listed(kind, *options):
    """The words of each line that `decode` prints, without the remarks."""
    lines = sonde("decode", "--format", kind, *options).stdout.splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def decoded_addresses(*options):
    return [int(words[1], 16) for words in listed("instructions", *options)]


def assert_same(ours, theirs):
    """Says where two long lists part, which pytest would take minutes to find."""
    if ours != theirs:
        at = next((at for at, pair in enumerate(zip(ours, theirs)) if pair[0] != pair[1]),
                  min(len(ours), len(theirs)))
        near = [[hex(item) if isinstance(item, int) else item
                 for item in one[max(at - 3, 0):at + 3]] for one in (ours, theirs)]
        raise AssertionError(f"{len(ours)} and {len(theirs)} items part at {at}:\n"
                             f"{near[0]}\n{near[1]}")
