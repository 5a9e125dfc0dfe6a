"""Exact profiles of trace, and the samples that --itrace makes of it."""

import os
import random
import shutil
from collections import Counter

import pytest

from support import etm
from support.commands import BUILD, corpus, folded, need, perf, run, sonde
from support.perfdata import FORK, MISC_KERNEL, NOBODY

ROOT = "_start;main;outer"


@pytest.fixture(scope="module")
def traced(program):
    return etm.Program(program)


def stacks(recording, *options):
    found = folded(recording.write(), *options)
    return {";".join(stack[1:]): weight for stack, weight in found.items()}


def exact(traced, trace):
    """The exact profile, which a sample of every instruction must match."""
    recording = etm.TraceRecording(traced).trace(trace)
    found = stacks(recording)
    assert stacks(recording, "--itrace=i1ig64") == found
    return found


def test_stubs_and_tail_calls_replace_their_frame(traced):
    trace = etm.Trace(traced).start().go("E E stub leaf after_call E after_outer N")
    assert exact(traced, trace) == {"_start": 1, "_start;main": 3, ROOT: 3, f"{ROOT};stub": 1,
                                    f"{ROOT};leaf": 3, "_start;main;leaf": 3}


def test_longjmp_unwinds(traced):
    trace = etm.Trace(traced).start().go("E E jumper landing E")
    assert exact(traced, trace) == {"_start": 1, "_start;main": 4, ROOT: 2, f"{ROOT};jumper": 2}


def test_a_signal_handler_runs_above_what_it_interrupted(traced):
    trace = etm.Trace(traced).start().go("E E waiter").system_call("after_wait", "handler")
    trace.go("trampoline").system_call("after_trampoline", "after_wait").go("after_call N")
    assert exact(traced, trace) == {
        "_start": 1, "_start;main": 2, ROOT: 3, f"{ROOT};waiter": 2,
        f"{ROOT};waiter;handler": 2, f"{ROOT};waiter;trampoline": 1}


def test_returns_reveal_the_callers_from_before_the_trace(traced):
    trace = etm.Trace(traced).start("leaf").go("after_call N after_outer N")
    assert stacks(etm.TraceRecording(traced).trace(trace)) == {
        "main;outer;leaf": 3, "main;outer": 2, "main": 1}


def test_callers_are_not_guessed_across_a_gap(traced):
    recording = etm.TraceRecording(traced)
    recording.trace(etm.Trace(traced).start().go("E E leaf"), flags=etm.TRUNCATED)
    recording.trace(etm.Trace(traced).start("handler").go("E"))
    assert stacks(recording)["[truncated];handler"] == 2
    assert "trace was lost" in sonde("report").stdout
    assert sonde("script", "--itrace=e").stdout.count("instruction trace error") == 1


def test_every_view_can_trust_the_code(traced):
    recording = etm.TraceRecording(traced).trace(etm.Trace(traced).start("leaf").go("N E"))
    assert not stacks(recording)
    assert sum(stacks(recording, "--trust-code").values()) == 4
    assert "does not match" in sonde("report", "--trust-code").stdout
    words = sonde("script", "--trust-code", "--itrace=i1i", "-F", "ip,sym").stdout.split()
    assert words[1::2] == ["leaf", "leaf", "leaf", "stub"]


def test_endless_recursion_keeps_every_instruction(traced):
    trace = etm.Trace(traced).start("recurse").go("N E " * 40_000)
    found = stacks(etm.TraceRecording(traced).trace(trace))
    assert sum(found.values()) == 80_000 and len(found) <= 2048


def test_threads_keep_their_own_stacks(traced):
    recording = etm.TraceRecording(traced)
    recording.task(FORK, etm.PID, etm.PID, tid=78)
    recording.comm(etm.PID, "second", tid=78)
    recording.trace(etm.Trace(traced).start().go("E E leaf").start(tid=78).go("E"))
    recording.sideband(etm.ITRACE_START, recording.pack("II", etm.PID, etm.PID), cpu=1)
    recording.trace(etm.Trace(traced).start("leaf").go("E"), cpu=1)
    found = folded(recording.write())
    assert found["traced", *ROOT.split(";"), "leaf"] == 3
    assert folded("perf.data", "--tid", 78) == {("second", "_start"): 1}


def migrating(traced, shared):
    """A thread that goes from CPU 0 to 1 and back, again and again, deeper each time."""
    traces, depth = [etm.Trace(traced), etm.Trace(traced)], 6
    traces[0].start().timestamp(1).go("E E recurse").interrupt("recurse")
    for turn in range(1, depth + 1):
        traces[turn % 2].start("recurse").timestamp(1 + turn).go("N E").interrupt("recurse")
    traces[1].start("recurse").timestamp(50).go("E" + " after_recursion" * depth + " after_call")
    traces[1].interrupt("after_call")
    traces[0].start("after_call").timestamp(60).go("E E")
    recording = etm.TraceRecording(traced)
    if not shared:
        return recording.trace(traces[1], cpu=1).trace(traces[0])
    data = etm.frames((0x10, traces[0].data), (0x12, traces[1].data))
    recording.announce(0, len(data))
    recording.payload(data, 0)
    return recording


@pytest.mark.parametrize("shared", [False, True])
def test_a_thread_keeps_its_stack_as_it_moves_between_cpus(traced, shared):
    assert stacks(migrating(traced, shared)) == {
        "_start": 1, "_start;main": 2, ROOT: 3, "_start;main;leaf": 3,
        **{ROOT + ";recurse" * depth: 3 for depth in range(1, 7)}, ROOT + ";recurse" * 7: 2}
    assert len(results_when_cut("perf.data", shared)) == 1


def test_the_middle_of_a_function_is_no_signal_handler(traced):
    trace = etm.Trace(traced).start().go("E E leaf").interrupt("leaf").start("after_wait").go("E")
    assert exact(traced, trace)["[truncated];waiter"] == 1


def test_what_has_returned_calls_nothing(traced):
    """A filter on one function, and an interrupt just as that returns."""
    trace = etm.Trace(traced).start("leaf").go("after_call").interrupt("after_call")
    assert stacks(etm.TraceRecording(traced).trace(trace.start("leaf").go("E"))) == {
        "[truncated];leaf": 6}


@pytest.mark.parametrize("timestamps", [True, False])
def test_code_is_read_as_it_was_at_the_time(traced, timestamps):
    shutil.copy(traced.path, "before")
    run(need("aarch64-linux-gnu-objcopy"), "--redefine-sym", "leaf=renamed", "before", "after")
    recording, trace = etm.TraceRecording(traced), etm.Trace(traced)
    recording.sideband(etm.ITRACE_START, recording.pack("II", etm.PID, etm.PID))
    recording.launch(etm.PID, "next", os.path.abspath("after"), time=2_000_000_000)
    for time in (1_500_000_000, 2_500_000_000):
        trace.start("leaf")
        if timestamps:
            trace.timestamp(time)
        trace.go("E")
    recording.trace(trace, time=3_000_000_000).write()
    if timestamps:
        assert folded() == {("traced", "[truncated]", "leaf"): 3,
                            ("next", "[truncated]", "renamed"): 3}
    else:
        assert "replaced at an unknown time" in sonde("decode").stdout


def test_kernel_code_comes_from_vmlinux(traced, program):
    text = 0xFFFF800008000000
    kernel = program("traced.S", "-nostdlib", "-static", f"-Wl,-Ttext={text:#x}",
                     "-Wl,--defsym=_text=_start", compiler="aarch64-linux-gnu-gcc")
    handler = text + traced.symbols["handler"] - traced.symbols["_start"]
    trace = etm.Trace(traced).start().go("E E waiter").add(0x06, 0x04).address("after_wait")
    trace.context(etm.PID, level=1).address(handler).go("E")
    recording = etm.TraceRecording(traced)
    recording.mmap(NOBODY, text, 0x1000, "[kernel.kallsyms]_text", text, MISC_KERNEL)
    found = stacks(recording.trace(trace), "--vmlinux", kernel)
    assert [weight for stack, weight in found.items()
            if stack.startswith(f"{ROOT};waiter;handler")] == [2]
    assert "--vmlinux" in sonde("decode").stdout


def test_lines_are_counted_exactly(traced):
    etm.TraceRecording(traced).trace(etm.Trace(traced).start().go("E E leaf E")).write()
    rows = sonde("report", "-q", "-n", "--no-children", "-g", "none", "--sort", "srcline").stdout
    counts = [row.split()[1] for row in rows.splitlines() if "traced.S:" in row]
    assert counts == ["1"] * 8


@pytest.mark.parametrize("syncs", [True, False])
def test_jobs_never_change_the_result(traced, syncs):
    trace = etm.long_trace(traced, random.Random(syncs), 3_300_000, syncs)
    recording = etm.TraceRecording(traced).trace(trace, flags=etm.RAW)
    recording.write()
    outputs = {sonde("export", "--jobs", jobs).stdout + sonde("decode", "--jobs", jobs).stdout
               for jobs in (1, 2, 5)}
    assert len(outputs) == 1
    assert all(stack.startswith("_start") and stack.count("main") <= 1
               for stack in stacks(recording))


def test_stacks_match_those_of_samples_on_a_random_path(traced):
    assert len(exact(traced, etm.long_trace(traced, random.Random(2), 20_000))) > 12


def test_branches_are_those_of_perf(traced):
    trace = etm.long_trace(traced, random.Random(3), 3000)
    moved = etm.Trace(traced).start().go("E E leaf after_call")
    recording = etm.TraceRecording(traced, per_thread=True).trace(trace)
    recording.trace(moved, source=0x12).trace(moved).write()
    if "libopencsd" not in run("ldd", shutil.which(need("perf"))).stdout:
        pytest.skip("this perf cannot decode CoreSight trace")
    options = ["script", "--itrace=b", "-F", "comm,tid,period,flags,ip,addr,dso"]
    theirs = perf(*options).stdout.splitlines()
    assert len(theirs) > 400
    assert sonde(*options).stdout.splitlines() == theirs


def test_itrace_letters(traced):
    trace = etm.Trace(traced).start().go("E E leaf after_call E after_outer N")
    etm.TraceRecording(traced).trace(trace).write()

    def script(letters, fields):
        return sonde("script", f"--itrace={letters}", "-F", fields).stdout.splitlines()

    assert Counter(line.strip() for line in script("c", "flags"))["call"] == 3
    assert {line.strip() for line in script("r", "flags")} == {"tr strt", "return"}
    assert [line.split()[1] for line in script("i3i", "ip,sym")] == "main leaf outer leaf".split()
    assert script("i6il1", "brstacksym")[0].startswith("outer+0x4/leaf+0x0/")
    assert sonde("script", "--no-itrace").stdout == ""
    assert "'x' is not supported" in sonde("script", "--itrace=x", status=2).stderr


def probe(*arguments):
    return run(BUILD / "tests" / "unit" / "trace_probe", *arguments).stdout


def results_when_cut(path, seed):
    chance = random.Random(seed)
    ways = [(1 << 20, 1), *((chance.randrange(200, 20_000), threads) for threads in (1, 2, 3, 7))]
    return {probe(path, "tree", *way) for way in ways}


@pytest.mark.parametrize("damage", [0, 40])
def test_other_pieces_never_change_the_result(traced, damage):
    chance = random.Random(damage)
    trace = etm.long_trace(traced, chance, 200_000)
    for _ in range(damage):
        trace.data[chance.randrange(len(trace.data))] = chance.randrange(256)
    assert len(results_when_cut(etm.TraceRecording(traced).trace(trace).write(), damage)) == 1


@pytest.mark.parametrize("name", ["tc2-ptm-rstk-t32", "bugfix-exact-match", "ete/001-ack_test"])
def test_other_pieces_never_change_the_result_of_real_captures(name):
    assert len(results_when_cut(corpus(f"coresight/{name}"), name)) == 1


def test_edges_and_timeline(traced):
    trace = etm.Trace(traced).start().go("E E leaf after_call N after_outer E E handler E")
    etm.TraceRecording(traced).trace(trace).write()
    outer, leaf = (traced.symbols[name] - etm.BASE for name in ("outer", "leaf"))
    assert f"{outer + 4:x} {leaf:x} 1 of 2\n" in probe("perf.data", "ranges")
    assert " ".join(probe("perf.data", "calls").split()) == (
        "+_start@0 +main@1 +outer@3 +leaf@5 -leaf@8 -outer@10 +outer@13 +handler@15 "
        "-handler@17 -outer@17 -main@17 -_start@17")
