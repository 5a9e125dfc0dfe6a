"""Unwinding every architecture on this host, from samples that programs take of themselves."""

import os
import platform
import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from support import perfdata
from support.commands import SONDE, capped, folded, need, run, share
from support.symbolizer import functions

CUT = "[truncated]"
FIELDS = perfdata.DEFAULT_FIELDS | perfdata.CALLCHAIN | perfdata.REGS_USER
OWN = ["main", "handler", "outer", "middle", "leaf"]


class Target(NamedTuple):
    machine: str
    triplet: str
    emulator: str
    pc: int
    sp: int
    mask: int
    abi: int = 2


X86_64 = Target("x86_64", "x86_64-linux-gnu", "qemu-x86_64", 8, 7, 0x1ff)
I386 = Target("i686", "i686-linux-gnu", "qemu-i386", 8, 7, 0x1ff, abi=1)
ARM64 = Target("aarch64", "aarch64-linux-gnu", "qemu-aarch64", 32, 31, 2**33 - 1)
ARM = Target("armv7l", "arm-linux-gnueabihf", "qemu-arm", 15, 13, 0xffff, abi=1)
S390X = Target("s390x", "s390x-linux-gnu", "qemu-s390x", 33, 15, 2**34 - 1)


class Capture:
    """A run of self_sampler.c. Its binary is copied to `app`, with the emulator's signal
    trampoline at the end, where a kernel's would be in the vdso."""

    def __init__(self, program, target, flags=(), arguments=()):
        binary = program("self_sampler.c", "-static", "-fno-ipa-cp", *flags,
                         compiler=f"{target.triplet}-gcc")
        emulator = [] if target.machine == platform.machine() else [need(target.emulator)]
        *lines, last = run(*emulator, binary, *arguments).stdout.splitlines()
        self.target = target
        self.samples = [([int(word, 16) for word in words[:-1]], bytes.fromhex(words[-1]))
                        for words in map(str.split, lines)]
        headers = run(need("readelf"), "-lW", binary).stdout
        offset, start, size = (int(word, 16) for word in re.search(
            r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R.E", headers).groups())
        self.mappings = [(start, size, offset)]
        address, code = last.split()
        contents = binary.read_bytes()
        if int(address, 16) - start not in range(size):
            self.mappings.append((int(address, 16), 16, len(contents)))
        Path("app").write_bytes(contents + bytes.fromhex(code))

    def start(self, fields, mask, machine=None):
        recording = perfdata.Recording(perfdata.Event(fields=fields, regs_user=mask),
                                       big_endian=self.target is S390X,
                                       arch=machine or self.target.machine)
        recording.comm(1, "app")
        for start, size, offset in self.mappings:
            recording.mmap(1, start, size, str(Path("app").resolve()), offset)
        return recording

    def write(self, samples=None, machine=None):
        target = self.target
        recording = self.start(FIELDS | perfdata.STACK_USER, target.mask, machine)
        for registers, stack in samples or self.samples:
            values = registers[:target.mask.bit_length()]
            recording.sample(ip=registers[target.pc], regs=values, regs_abi=target.abi,
                             stack=stack + bytes(-len(stack) % 8))
        return recording.write()

    def unwind(self, samples=None, machine=None):
        return folded(self.write(samples, machine), "--no-inline")


def is_right(stack):
    own = [name for name in stack if name in OWN and name != "handler"]
    return CUT not in stack and own == ["main", "outer", "middle", "leaf"][:len(own)]


@pytest.mark.parametrize("arguments", [(), ("siginfo",)], ids=["plain", "siginfo"])
@pytest.mark.parametrize("target, flags", [
    (X86_64, ()), (I386, ()), (ARM64, ()), (ARM64, ("-mbranch-protection=pac-ret",)), (S390X, ()),
    (ARM, ()), (ARM, ("-marm",)),
], ids=lambda value: value.machine if isinstance(value, Target) else "".join(value))
def test_stacks_are_complete_also_in_a_handler(program, target, flags, arguments):
    stacks = Capture(program, target, flags, arguments).unwind()
    assert all(map(is_right, stacks)), stacks
    assert {stack[1] for stack in stacks} == {"_start"}
    assert share(stacks, lambda stack: "handler" in stack) == 0.5


@pytest.mark.parametrize("target", [X86_64, I386], ids=["x86_64", "i386"])
def test_signal_trampoline_has_its_own_name(program, target):
    stacks = Capture(program, target, arguments=["siginfo"]).unwind()
    callers = {stack[stack.index("handler") - 1] for stack in stacks if "handler" in stack}
    assert callers == {"__restore_rt"}


@pytest.mark.parametrize("target, kernel", [(I386, "x86_64"), (ARM, "aarch64")])
def test_32_bit_task_of_a_64_bit_kernel(program, target, kernel):
    stacks = Capture(program, target).unwind(machine=kernel)
    assert all(map(is_right, stacks)), stacks


@pytest.mark.parametrize("target, flags", [
    (ARM, ("-funwind-tables",)),
    (X86_64, ("-fno-asynchronous-unwind-tables",)),
    (I386, ("-fno-asynchronous-unwind-tables",)),
], ids=["exidx", "x86_64", "i386"])
def test_without_call_frame_information(program, target, flags):
    stacks = Capture(program, target, ("-g0", *flags)).unwind()
    in_leaf = [stack for stack in stacks if stack[-1] == "leaf"]
    assert in_leaf and all(map(is_right, in_leaf)), stacks


@pytest.mark.parametrize("target", [X86_64, I386, ARM64, ARM, S390X], ids=lambda t: t.machine)
def test_random_registers_stacks_and_rules(program, target):
    capture, chance = Capture(program, target), random.Random(1)
    start, size, _ = capture.mappings[0]
    order, word_bytes = "big" if target is S390X else "little", 4 * target.abi
    sp = capture.samples[0][0][target.sp]

    def word():
        return chance.choice([start + chance.randrange(size), sp + 8 * chance.randrange(-4, 40),
                              chance.getrandbits(8 * word_bytes), 0])

    contents = bytearray(Path("app").read_bytes())
    sections = run("readelf", "-SW", "app").stdout
    tables = re.findall(r"\.(?:eh_frame|debug_frame|ARM.ex\w+) +\w+ +\w+ (\w+) (\w+)", sections)
    for found in tables:
        offset, length = (int(number, 16) for number in found)
        for _ in range(length // 200):
            contents[offset + chance.randrange(length)] = chance.getrandbits(8)
    Path("app").write_bytes(contents)
    samples = []
    for _ in range(1500):
        registers = [word() for _ in range(34)]
        registers[target.sp], registers[target.pc] = sp, start + chance.randrange(size)
        samples.append((registers, b"".join(word().to_bytes(word_bytes, order) for _ in range(40))))
    stacks = capture.unwind(samples)
    assert sum(stacks.values()) == 1000 * len(samples)
    assert share(stacks, lambda stack: CUT in stack) > 0.9


def test_endless_rules_of_one_function_take_little_time(program):
    remember_and_restore = ",".join(["0x0a,0x0b"] * 100)
    Path("long.s").write_text(f"""
        .globl _start
        _start: .cfi_startproc
        .rept 50000
        .cfi_escape {remember_and_restore}
        .endr
        .fill 200, 1, 0x90
        ret
        .cfi_endproc
    """)
    capture, start = Capture(program, X86_64), 0x401000
    run(need("x86_64-linux-gnu-gcc"), "-nostdlib", "-static", f"-Wl,-Ttext={start:#x}", "long.s",
        "-o", "app")
    capture.mappings = [(start, 0x1000, 0x1000)]
    samples = [([0x7000] * X86_64.pc + [start + at], bytes(64)) for at in range(200)]
    assert capped("script", "-i", capture.write(samples)).stdout.count("_start+") == len(samples)


def test_rule_for_a_huge_register_number_takes_no_memory(program):
    capture = Capture(program, X86_64)
    contents = bytearray(Path("app").read_bytes())
    sections = run("readelf", "-SW", "app").stdout
    offset = int(re.search(r"\.eh_frame +\w+ +\w+ (\w+)", sections)[1], 16)
    # In each plain CIE: DW_CFA_undefined for register 100 million, in place of the usual rules.
    usual, huge = bytes.fromhex("0c070890010000"), bytes.fromhex("0780c2d72f0000")
    assert usual in contents[offset:]
    Path("app").write_bytes(contents[:offset] + contents[offset:].replace(usual, huge))
    recording = capture.write()
    with subprocess.Popen([SONDE, "script", "-i", recording], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and usage.ru_maxrss < 500_000


@pytest.mark.parametrize("function, offset, callers", [
    ("leaf", 0, ("outer", "middle")),
    ("middle", 0, ("outer", "main")),
    ("middle", 4, ("outer", "main")),
    ("middle", 24, ("outer",)),
], ids=["leaf", "entry", "prologue", "body"])
def test_arm64_link_register_completes_frame_pointer_stacks(program, function, offset, callers):
    """The chain names outer(), and the link register middle() or main()."""
    capture = Capture(program, ARM64)
    address = {name: start + 8 for name, (start, _) in functions("app").items()}
    pc = address[function] - 8 + offset
    recording = capture.start(FIELDS, 1 << 30)
    recording.sample(ip=pc, callchain=[perfdata.CONTEXT_USER, pc, address["outer"]],
                     regs=[address["middle" if function == "leaf" else "main"]])
    (stack,) = folded(recording.write(), "--no-inline")
    assert stack[-len(callers) - 1:] == (*callers, function)
