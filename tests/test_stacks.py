"""Stacks that `sonde record -g` unwinds from the real kernel's samples."""

import os
import platform
import shutil
from pathlib import Path

import pytest

from support.commands import PROGRAMS, folded, need, run, share, sonde

CUT = "[truncated]"
NO_POINTERS = "-fomit-frame-pointer"
POINTERS = "-fno-omit-frame-pointer"
DEBUG_FRAME = "-fno-asynchronous-unwind-tables"
WHOLE_CALLS = ("-fno-optimize-sibling-calls", "-fno-ipa-cp")

x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")


def profile(*command, mode="-g"):
    sonde("record", mode, "-e", "cpu-clock:u", "--", *command)
    return folded("perf.data", "--no-inline")


def under(stacks, function):
    """The stacks that pass through a function, each cut off after it."""
    found = {stack[1:stack.index(function) + 1] for stack in stacks if function in stack}
    assert found, stacks
    return found


def assert_complete(stacks, *path):
    """Every stack through the path's last function is whole, and ends with the path."""
    for stack in under(stacks, path[-1]):
        assert CUT not in stack and stack[-len(path):] == path, stack


@pytest.fixture
def stacks_of(program):
    def record(*arguments, flags=(NO_POINTERS,), **options):
        binary = program("stacks.c", "-pthread", *WHOLE_CALLS, *flags)
        return profile(binary, *arguments, **options)

    return record


def test_optimised_cpp_without_frame_pointers(program):
    stacks = profile(program("templates.cc", NO_POINTERS))
    assert share(stacks, lambda stack: CUT in stack) < 0.02
    assert share(stacks, lambda stack: stack[1] == "_start" and "main" in stack) > 0.9


def test_compiler_stacks_are_complete():
    stacks = profile(need("g++"), "-O2", "-c", PROGRAMS / "templates.cc")
    assert share(stacks, lambda stack: CUT in stack) < 0.02


@pytest.mark.parametrize("flags", [(NO_POINTERS,), (NO_POINTERS, DEBUG_FRAME),
                                   (NO_POINTERS, "-static", "-Wl,--no-eh-frame-hdr")])
def test_deep_recursion(stacks_of, flags):
    stacks = stacks_of("recurse", 200, flags=flags)
    assert_complete(stacks, "main", *["recurse"] * 200, "work", "spin")


def test_perfs_dwarf_mode_is_unwound_by_the_report(stacks_of):
    stacks = stacks_of("recurse", 3, mode="--call-graph=dwarf")
    assert_complete(stacks, "main", *["recurse"] * 3, "work", "spin")


def test_debug_frame_in_a_separate_file(program):
    shutil.copy(program("stacks.c", "-pthread", NO_POINTERS, DEBUG_FRAME), "app")
    run(need("objcopy"), "--only-keep-debug", "--compress-debug-sections", "app", "app.debug")
    run("objcopy", "--strip-debug", "--add-gnu-debuglink=app.debug", "app")
    assert_complete(profile("./app", "recurse", 3), "main", *["recurse"] * 3, "work", "spin")


def test_frame_that_fits_the_copy(stacks_of):
    assert_complete(stacks_of("frame", 40_000), "main", "large_frame", "work", "spin")


def test_cut_stack_is_not_shown_as_a_root(stacks_of):
    stacks = stacks_of("frame", 100_000, mode="--call-graph=dwarf,65528")
    assert under(stacks, "spin") == {(CUT, "large_frame", "work", "spin")}


@x86_only
def test_frame_pointers_are_followed_only_as_far_as_they_are_kept(stacks_of):
    # alloca() gives large_frame() a frame pointer, and main() has none.
    stacks = stacks_of("frame", 100_000)
    assert under(stacks, "spin") == {(CUT, "main", "large_frame", "work", "spin")}


@pytest.mark.parametrize("mode, first", [("frame", "main"), ("thread", "thread_main")])
def test_frame_larger_than_the_copy_with_frame_pointers(stacks_of, mode, first):
    stacks = stacks_of(mode, 100_000, flags=(POINTERS,))
    assert_complete(stacks, first, "large_frame", "work", "spin")


@pytest.mark.parametrize("flag, depth, whole", [(NO_POINTERS, 40, True), (POINTERS, 100, True),
                                                (NO_POINTERS, 100, False)])
def test_two_callers_of_one_recursion(stacks_of, flag, depth, whole):
    stacks = stacks_of("callers", depth, flags=(flag,))
    for caller in ("heavy", "light"):
        leaf = f"{caller}_leaf"
        if whole:
            assert_complete(stacks, "two_callers", caller, *["descend"] * (depth + 1), leaf)
        else:
            assert all(set(stack) == {CUT, "descend", leaf} for stack in under(stacks, leaf))


@pytest.mark.parametrize("mode", ["signal", "null"])
def test_signal_handler(stacks_of, mode):
    stacks = stacks_of(mode)
    assert_complete(stacks, "handler", "work", "spin")
    assert all("main" in stack and "interrupted" in stack for stack in under(stacks, "handler"))


def test_alternate_signal_stack_is_cut_and_says_so(stacks_of):
    for stack in under(stacks_of("altstack"), "spin"):
        assert stack[0] == CUT and stack[-3:] == ("handler", "work", "spin")


@pytest.mark.parametrize("mode, path", [
    ("thread", ("thread_main", "large_frame", "work", "spin")),
    ("context", ("coroutine", "work", "spin")),
    ("realigned", ("main", "realigned", "work", "spin")),
])
def test_first_frames_and_odd_frames(stacks_of, mode, path):
    assert_complete(stacks_of(mode), *path)


def test_vdso(stacks_of):
    stacks = stacks_of("vdso")
    assert share(stacks, lambda stack: stack[1] == "_start" and "read_clock" in stack[:-2]) > 0.5
    assert share(stacks, lambda stack: CUT in stack) < 0.05


@x86_only
def test_vdso_of_a_32_bit_task(program):
    binary = program("stacks.c", "-pthread", "-static", *WHOLE_CALLS, NO_POINTERS,
                     compiler="i686-linux-gnu-gcc")
    try:
        run(binary, "vdso")
    except OSError as refusal:
        pytest.skip(f"this kernel runs no 32-bit programs: {refusal}")
    stacks = profile(binary, "vdso")
    assert share(stacks, lambda stack: stack[1] == "_start" and "read_clock" in stack[:-2]) > 0.5
    assert share(stacks, lambda stack: CUT in stack) < 0.05


def test_node_is_unwound_through_jit_code():
    script = """function inner(n) { let s = 0; while (n--) s += Math.sqrt(n); return s; }
                function outer() { for (let i = 0; i < 300; i++) inner(300000); }
                outer();"""
    script += 'require("fs").writeFileSync("pid", String(process.pid));'
    stacks = profile(need("node"), "--perf-basic-prof", "--no-turbo-inlining", "-e", script)
    os.remove(f"/tmp/perf-{Path('pid').read_text()}.map")
    assert folded("perf.data", "--no-inline") == stacks
    inner = {stack: weight for stack, weight in stacks.items() if "inner" in stack[-1]}
    assert inner and share(inner, lambda stack: "node::Start" in stack and CUT not in stack) > 0.9
