"""Recordings of tests/programs/counted.c: trace from the emulator, and branch stacks that are made
from the instructions that QEMU logs."""

import platform
import re
from pathlib import Path

import pytest

from .commands import PROGRAMS, need, run, sonde
from .perfdata import BRANCH_STACK, DEFAULT_FIELDS, Event, Recording

SOURCE = PROGRAMS / "counted.c"
FOR_ARM64 = "--target=aarch64-linux-gnu"
STACK_DEPTH, PIE_BASE = 16, 0x555555554000


def line_of(text):
    """The number of the one line that has this text."""
    [number] = (number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
                if text in line)
    return number


def record_trace(binary, *arguments, path="perf.data", event="cs_etm//u"):
    need("qemu-aarch64")
    sonde("record", "--emulate", "-e", event, "-o", path, "--", binary, *arguments)
    return path


def traced_by_clang(program, *flags):
    need("aarch64-linux-gnu-gcc")
    binary = program("counted.c", FOR_ARM64, "-fdebug-info-for-profiling", *flags, compiler="clang")
    record_trace(binary)
    return binary


def symbols(binary):
    rows = (line.split() for line in run("nm", "--defined-only", binary).stdout.splitlines())
    return {name: int(address, 16) for address, _, name in rows}


def taken_branches(binary):
    """Every (from, to) of a run, as linked."""
    qemu = need("qemu-x86_64")
    one_by_one = "-singlestep" if "-singlestep" in run(qemu, "-h").stdout else "-one-insn-per-tb"
    run(qemu, one_by_one, "-d", "exec,nochain", "-D", "qemu.log", binary)
    steps = [int(address, 16) for address in
             re.findall(r"^Trace [^[]*\[\w+/(\w+)/", Path("qemu.log").read_text(), re.M)]
    listing = run("objdump", "-d", "--no-show-raw-insn", binary).stdout
    bias = steps[-1] - int(re.search(r"^ +(\w+):\s+syscall", listing, re.M)[1], 16)
    steps = [address - bias for address in steps[steps.index(symbols(binary)["_start"] + bias):]]
    starts = [int(address, 16) for address in re.findall(r"^ +(\w+):", listing, re.M)]
    following = dict(zip(starts, starts[1:]))
    return [pair for pair in zip(steps, steps[1:]) if following.get(pair[0]) != pair[1]]


class BranchStacks(Recording):
    """Each stack starts with the branch that ended the one before, so every range is in one."""

    def __init__(self, program, pie=True):
        if platform.machine() != "x86_64":
            pytest.skip("the program is for x86-64")
        super().__init__(Event("cycles", DEFAULT_FIELDS | BRANCH_STACK, type=0))
        self.binary = program("counted.c", "-DBARE", "-nostdlib", "-fdebug-info-for-profiling",
                              "-Wl,--emit-relocs", "-fno-unroll-loops",
                              *(["-pie"] if pie else ["-static"]), compiler="clang")
        self.branches, self.stacks, self.bias = taken_branches(self.binary), [], PIE_BASE * pie
        self.comm(1, "counted")
        self.mmap(1, PIE_BASE if pie else 0x400000, 0x2000, str(self.binary))
        for at in range(0, len(self.branches) - 1, STACK_DEPTH - 1):
            self.stacks.append(self.branches[at:at + STACK_DEPTH])
            self.add_stack([(source + self.bias, target + self.bias, 0)
                            for source, target in self.stacks[-1]])

    def add_stack(self, branches):
        self.sample(ip=branches[-1][1], branches=branches[::-1])
