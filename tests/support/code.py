"""A binary's instructions as binutils sees them, and recordings that sample chosen ones."""

import re

from .commands import need, run
from .perfdata import Recording

BASE = 0x10000000


def instructions(binary, function, prefix=""):
    """The text of each instruction, by its address."""
    listing = run(need(f"{prefix}objdump"), "--no-show-raw-insn", f"--disassemble={function}",
                  binary).stdout
    return {int(address, 16): text
            for address, text in re.findall(r"^ *([0-9a-f]+):\t(.*)$", listing, re.M)}


def running(binary, *events, name="app", **options):
    """A recording in which process 1 has a position-independent binary at BASE."""
    recording = Recording(*events, **options)
    recording.comm(1, name)
    recording.mmap(1, BASE, 0x100000, str(binary))
    return recording
