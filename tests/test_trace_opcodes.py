"""The decoder finds the same branches and targets as binutils."""

import random
import re
import struct
from pathlib import Path

import pytest

from support.commands import BUILD, need, run

A64, A32, T32 = range(3)
DIRECT, INDIRECT, CALL, RETURN, EXCEPTION_RETURN, CONDITIONAL, WAYPOINT = (1 << i for i in range(7))
IF = "(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?(?:\\.[nw])?"
A64_RULES = [
    (r"bl ", DIRECT | CALL), (r"b ", DIRECT), (r"(bc?\.\w+|[ct]bn?z) ", DIRECT | CONDITIONAL),
    (r"blr", INDIRECT | CALL), (r"br(a[ab]z?)? ", INDIRECT), (r"ret", INDIRECT | RETURN),
    (r"eret", INDIRECT | EXCEPTION_RETURN), (r"(isb|wf[ie]t?|tstart) ", WAYPOINT),
]
AARCH32_RULES = [
    (rf"blx?{IF} 0x", DIRECT | CALL), (rf"(b{IF}|cbn?z|wls\S*|le|letp) ", DIRECT),
    (rf"blx{IF} ", INDIRECT | CALL), (r"(bx|tb[bh]|rfe|eret)", INDIRECT),
    (r"(pop|ldm).*pc}", INDIRECT), (rf"(ldr|mov|add|sub|orr)s?{IF} pc,", INDIRECT),
    (r"(isb|wf[ie])", WAYPOINT),
]
AARCH32_SOURCE = """
1: b 1b; bl 1b; blx 2f; beq 1b; bne 2f; b 2f; bl 2f; bx lr; bx r3; blx r3; bxj r2; eret; rfeia sp!
rfedb r0; subs pc, lr, #4; mov pc, lr; mov pc, r2; add pc, pc, r1; pop {pc}; pop {r4, pc}
pop {r4-r11, pc}; ldm r0, {r1, pc}; ldmdb r0, {r1, pc}; ldr pc, [r0]; ldr pc, [r0, #-4]
ldr pc, [r0, r1, lsl #2]; ldr pc, 2f; isb; dsb; dmb; wfi; wfe; nop; sev; svc 0; udf 0; pld [r0]
pli [r0]; msr cpsr_f, r0; mrs r0, cpsr; movw r0, #0xf000; push {r4, lr}; pop {r4, lr}
mla r0, r1, r2, r3; sdiv r0, r1, r2; smmul r0, r1, r2; vmrs APSR_nzcv, fpscr; ldrex r0, [r1]
strex r0, r1, [r2]; clrex; smc 0; hvc 0; .balign 4; 2: nop; .space 70000; beq 1b; b 1b; bl 1b
"""


def compare(prefix, isa, rules, known_bits, *options):
    """Checks each instruction of code.bin, and returns the endings that occurred."""
    listing = run(need(f"{prefix}-objdump"), "-D", "-b", "binary", "--adjust-vma=0x10000000",
                  *options, "code.bin").stdout
    rows = [row for row in re.findall(r"^ *(\w+):\t([0-9a-f ]+?) *\t(.*)", listing, re.MULTILINE)
            if not re.search("undefined|UNDEF|UNPRED|NYI", row[2])]
    request = "".join(f"{isa} {address} {opcode.replace(' ', ''):0<8}\n"
                      for address, opcode, _ in rows)
    answers = run(BUILD / "tests" / "unit" / "classify", input=request).stdout.splitlines()
    seen = set()
    for (_, _, text), answer in zip(rows, answers, strict=True):
        text = " ".join(re.split("//|@|;", text)[0].split()) + " "
        ending, target = (int(word, 16) for word in answer.split())
        expected = next((kind for pattern, kind in rules if re.match(pattern, text)), 0)
        assert ending & known_bits == expected, text
        assert not ending & DIRECT or target == int(text.split()[-1], 16), text
        seen.add(expected)
    return seen


def assemble(source, *options):
    Path("code.s").write_text(f".syntax unified\n{source}\n")
    run(need("arm-linux-gnueabihf-as"), *options, "code.s", "-o", "code.o")
    run("arm-linux-gnueabihf-objcopy", "-O", "binary", "code.o", "code.bin")


def test_a64():
    rng = random.Random(1)
    words = [rng.getrandbits(32) for _ in range(20000)]
    words += [0xd61f0000 | kind << 21 | key << 10 | registers
              for kind in range(16) for key in range(4) for registers in (0, 0x3e0, 0x3ff, 0x7f)]
    words += [0xd5031000 + low for low in range(0, 0x3000, 31)]
    words += [0xd503201f | hint << 5 for hint in range(256)] + [0xd5233060, 0xd5233160]
    Path("code.bin").write_bytes(struct.pack(f"<{len(words)}I", *words))
    seen = compare("aarch64-linux-gnu", A64, A64_RULES, 0xff, "-m", "aarch64")
    assert seen == {0, *(kind for _, kind in A64_RULES)}


@pytest.mark.parametrize("isa, extra", [
    (A32, "bxeq lr; blne 1b; ldm sp!, {pc}^; movs pc, lr; orr pc, r0, #1; cmp r0, pc\n"
          " msr cpsr_f, #0xf0000000"),
    (T32, "cbz r0, 3f; cbnz r1, 3f; tbb [r0, r1]; tbh [r0, r1, lsl #1]; wfi.w; .space 90; 3: nop"),
])
def test_aarch32(isa, extra):
    assemble(AARCH32_SOURCE + extra, "-march=armv7ve", "-mfpu=vfpv3", *["-mthumb"] * (isa == T32))
    seen = compare("arm-linux-gnueabihf", isa, AARCH32_RULES, DIRECT | INDIRECT | CALL | WAYPOINT,
                   "-m", "arm", *["-Mforce-thumb"] * (isa == T32))
    assert seen == {0, *(kind for _, kind in AARCH32_RULES)}


def test_low_overhead_loops():
    assemble("wls lr, r0, 2f; wlstp.8 lr, r0, 2f; dls lr, r1; 1: .space 2050; le lr, 1b; le 1b\n"
             "letp lr, 1b; lctp; clrm {r0, apsr}; 2: nop", "-march=armv8.1-m.main+mve", "-mthumb")
    assert compare("arm-linux-gnueabihf", T32, AARCH32_RULES, DIRECT | INDIRECT | CALL,
                   "-m", "armv8.1-m.main", "-Mforce-thumb") == {0, DIRECT}
