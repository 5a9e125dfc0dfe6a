"""llvm-sample, bolt and lcov, from trace and from branch stacks, read by their consumers."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from support.commands import corpus, need, run, sonde
from support.counted import (FOR_ARM64, SOURCE, BranchStacks, line_of, record_trace, symbols,
                             traced_by_clang)
from support.staged import Staged

FORMATS = ["llvm-sample", "bolt", "lcov"]
ENTRIES = {"main": 1, "often": 90, "seldom": 10, "never": 0, "inlined": 26, "recurse": 6,
           "drain": 1}
GCC = "aarch64-linux-gnu-gcc"


def export(form, *options):
    """Leaves the result in a file that is named after the format."""
    sonde("export", "--format", form, "-o", form, *options)
    return Path(form).read_text()


def coverage(*options):
    [text] = (part for part in export("lcov", *options).split("end_of_record")
              if f"SF:{SOURCE}\n" in part)
    return ({int(line): int(count) for line, count in re.findall(r"^DA:(\d+),(\d+)", text, re.M)},
            {name: int(count) for count, name in re.findall(r"^FNDA:(\d+),(.*)", text, re.M)})


def offset(text, function):
    return line_of(text) - line_of(function)


def bolt_profile(binary):
    """BOLT's own reading: counts by (function, offset, function, offset)."""
    bolt = shutil.which("llvm-bolt") or need("llvm-bolt-16")
    told = run(bolt, binary, "--aggregate-only", "--pa", "-p", "bolt", "-o", "fdata").stdout
    rows = (line.split() for line in Path("fdata").read_text().splitlines())
    return bolt, told, {(row[1].split("/")[0], int(row[2], 16), row[4].split("/")[0],
                         int(row[5], 16)): int(row[7]) for row in rows}


def test_lcov_has_the_counts_of_gcov(program):
    run("gcc", "--coverage", SOURCE, "-o", "counted")
    run("./counted")
    [theirs] = json.loads(run(need("gcov"), "-jt", "counted.gcda").stdout)["files"]
    record_trace(program("counted.c", "-O0", compiler=GCC))
    lines, functions = coverage()
    expected = {line["line_number"]: line["count"] for line in theirs["lines"]}
    del expected[line_of("/* inlined */") + 1]  # gcov sees this brace in only one of the copies
    assert len(expected.keys() & lines.keys()) > 20
    assert {n: lines[n] for n in expected if n in lines} == {
        n: expected[n] for n in expected if n in lines}
    assert functions == ENTRIES
    told = run(need("genhtml"), "-o", "pages", "lcov")
    assert "(6 of 7 functions)" in told.stdout and not told.stderr


@pytest.mark.parametrize("compiler, flags", [
    (GCC, []), (GCC, ["-static", "-gdwarf-4", "-ffunction-sections", "-Wl,--gc-sections"]),
    ("arm-linux-gnueabihf-gcc", ["-mthumb"]), ("clang", [FOR_ARM64])])
def test_lcov_of_optimised_code(program, compiler, flags):
    need(GCC)
    record_trace(program("counted.c", *flags, compiler=compiler))
    lines, functions = coverage()
    counts = {"often": 90, "seldom": 10, "never": 0, "inlined": 26, "choice": 100, "drain": 30,
              "first copy": 25, "second copy": 1}
    expected = dict(ENTRIES)
    if "-mthumb" in flags:  # the copy in the loop is in an IT block, and so always passed through
        del counts["inlined"], counts["first copy"], expected["inlined"], functions["inlined"]
    assert {name: lines[line_of(f"/* {name} */")] for name in counts} == counts
    assert functions == expected


def test_lcov_gives_a_file_one_name(program):
    Path("a/b").mkdir(parents=True)
    shutil.copy(SOURCE, "counted.c")
    run(need(GCC), "-g", "./a/b/.././../counted.c", "-o", "counted")
    record_trace("./counted")
    assert re.findall("SF:(.*)", export("lcov")) == [str(Path.cwd() / "counted.c")]


def test_clang_applies_a_profile_of_trace(program):
    traced_by_clang(program)
    text = export("llvm-sample")
    choice, copy = (offset(f"/* {name} */", "int main") for name in ("choice", "first copy"))
    assert re.search(rf"^ {choice}: 100 often:90 seldom:10$", text, re.M)
    assert f"\n {copy}: inlined:25\n  2: 25\n" in text
    assert re.search(rf"^ {offset('/* not reached */', 'int main')}: 0$", text, re.M)
    assert {name: int(count) for name, count in re.findall(r"^(\w+):\d+:(\d+)$", text, re.M)} == {
        name: count for name, count in ENTRIES.items() if name not in ("never", "inlined")}
    shown = run(need("llvm-profdata"), "show", "--sample", "llvm-sample").stdout
    assert "Function: often: 180, 90, 2 sampled lines" in shown
    built = run("clang", FOR_ARM64, "-O2", "-g", "-fprofile-sample-use=llvm-sample", "-S",
                "-emit-llvm", "-mllvm", "-sample-profile-check-record-coverage=80", "-Werror",
                "-Rpass=pgo-icall-prom", SOURCE, "-o", "-")
    assert "Promote indirect call to often with count 90 out of 100" in built.stderr
    assert '!"function_entry_count", i64 91' in built.stdout and "branch_weights" in built.stdout


def test_an_unrolled_loop_counts_its_rounds(program):
    Path("loop.c").write_text("volatile int sink, rounds = 4000;\nint main(void)\n{\n"
                              "int end = rounds;\n#pragma clang loop unroll_count(4)\n"
                              "for (int i = 0; i < end; i++)\nsink = i;\nreturn 0;\n}\n")
    need(GCC)
    run(need("clang"), FOR_ARM64, "-O2", "-g", "-fdebug-info-for-profiling", "loop.c", "-o", "loop")
    record_trace("./loop")
    assert "\n 5: 4000\n" in export("llvm-sample")


def test_llvm_sample_has_linkage_names():
    Path("names.cc").write_text("namespace n { volatile int v;\ninline void in() { v = 1; }\n"
                                "__attribute__((noinline)) void out() { in(); } }\n"
                                "int main() { n::out(); }\n")
    need(GCC)
    run(need("clang"), FOR_ARM64, "-O2", "-g", "names.cc", "-o", "names")
    record_trace("./names")
    text = export("llvm-sample")
    assert " _ZN1n3outEv:1\n" in text and ": _ZN1n2inEv:1\n" in text


def test_branch_stacks_give_the_profile_of_llvm_profgen(program):
    recording = BranchStacks(program, pie=False)
    recording.write()
    Path("script").write_text("".join(
        f" {stack[-1][1]:x} " + " ".join(f"{a:#x}/{b:#x}/P/-/-/0" for a, b in stack[::-1]) + "\n"
        for stack in recording.stacks))
    profgen = shutil.which("llvm-profgen") or need("llvm-profgen-14")
    run(profgen, "--binary", recording.binary, "--perfscript", "script",
        "--format=text", "--output", "theirs")

    def places(text):
        """llvm-profgen weighs totals by the size of the code, and lists code without a line."""
        text = re.sub(r"\n 65\d\d\d: \d+", "", text)
        return {part.split(":")[0]: re.sub(r"(?m)(: \D\w*):\d+$", r"\1", part.split(":", 2)[2])
                for part in re.split(r"\n(?! )", text.strip())}

    ours, theirs = places(export("llvm-sample")), places(Path("theirs").read_text())
    for name in "main", "often", "seldom", "recurse":
        assert ours[name] == theirs[name]


@pytest.mark.parametrize("pie", [True, False])
def test_bolt_reads_branch_stacks(program, pie):
    recording = BranchStacks(program, pie)
    often = symbols(recording.binary)["often"]
    recording.add_stack([(0x7F0000001000, often + recording.bias, 1)])
    recording.write()
    rows = [line.split() for line in export("bolt").splitlines()]
    assert ["B", "X:0", f"{often:x}", "1", "1"] in rows
    assert {(int(row[1], 16), int(row[2], 16)): int(row[3]) for row in rows
            if row[0] == "B" and row[1] != "X:0"} == Counter(sum(recording.stacks, []))
    _, told, counts = bolt_profile(recording.binary)
    assert "mismatching disassembled function contents: 0 " in told
    assert sum(count for key, count in counts.items() if key[2:] == ("often", 0)) > 90
    assert coverage()[0][line_of("/* choice */")] == 100


@pytest.mark.parametrize("linking", ["-pie", "-no-pie"])
def test_bolt_optimises_by_trace(program, linking):
    binary = traced_by_clang(program, "-Wl,--emit-relocs", linking)
    export("bolt")
    bolt, _, counts = bolt_profile(binary)
    assert [count for key, count in counts.items() if key[2:] == ("often", 0)] == [90]
    assert {count for key, count in counts.items() if key[0] == key[2] == "drain"} == {1, 29}
    told = run(bolt, binary, "--data", "fdata", "--reorder-blocks=ext-tsp", "-o", "better").stdout
    assert "have non-empty execution profile" in told and "invalid" not in told
    run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "./better")


def test_recordings_add_up(program):
    binary = program("counted.c", "-Wl,--build-id=none", compiler=GCC)
    both = ["-i", record_trace(binary), "-i", record_trace(binary, path="second.data")]
    assert coverage(*both)[1] == {name: 2 * count for name, count in ENTRIES.items()}
    assert "often:180" in export("llvm-sample", *both)
    assert f" {symbols(binary)['often']:x} 180 0\n" in export("bolt", *both)


def test_the_binary_is_chosen_and_named(program):
    binary = traced_by_clang(program)
    assert f"this describes {binary};" in sonde("export", "--format", "bolt").stderr
    assert len(export("bolt", "--dsos", "libc.so.6")) > len(export("bolt"))
    for options, status, complaint in [
            (["--dsos", "libc.so.6"], 1, "has no source lines; build it with -g"),
            (["--dsos", "libc.so.6,counted"], 2, "describes one binary"),
            (["--dsos", "absent"], 1, "no code of absent"),
            (["--symbols", "main"], 2, "does not apply")]:
        assert complaint in sonde("export", "--format", "lcov", *options, status=status).stderr


def test_pairs_that_are_no_range_are_left_out(program):
    recording = BranchStacks(program)
    recording.write()
    before = coverage()[0]
    at = {name: address + recording.bias for name, address in symbols(recording.binary).items()}
    for target, source in ((at["main"], at["never"]), (at["never"] + 1, at["never"]),
                           (0, 2**64 - 1), (at["never"], 0xFFFFFFFF81000000)):
        recording.add_stack([(1, target, 0), (source, 1, 0)])
    recording.write()
    assert coverage()[0] == before


@pytest.mark.parametrize("form", FORMATS)
def test_plain_samples_are_refused_with_a_remedy(program, form):
    Staged(program("counted.c")).run("main often", 3).write()
    complaint = sonde("export", "--format", form, "-o", form, status=1).stderr
    assert "record with -b or -e cs_etm//u" in complaint and not Path(form).exists()


def test_a_long_trace_of_a_static_program():
    folder = corpus("generated")
    options = ["-i", folder / "mix.data", "--symfs", folder]
    entries = re.findall(r"^FNDA:(\d+),(.*)", export("lcov", *options), re.M)
    text = export("llvm-sample", *options)
    assert len(entries) > 3
    assert all(re.search(rf"^{name}:\d+:{count}$| {name}:\d+$", text, re.M)
               for count, name in entries)
    run(need("llvm-profdata"), "merge", "--sample", "--extbinary", "llvm-sample", "-o", "binary")
