"""The timeline for Perfetto, and the other views of decoded trace."""

import json
import re
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from support import etm
from support.commands import folded, sonde
from support.counted import record_trace
from support.perfdata import FEATURE_ARCH, FORK
from support.staged import MS, Staged
from support.views import FRAME_POINTERS

PATH = "E E leaf after_call N after_outer N"


class Call(NamedTuple):
    path: str
    start_ns: int
    end_ns: int


@pytest.fixture(scope="module")
def traced(program):
    return etm.Program(program)


class Timeline:
    """Reads the export as the format's specification says, and checks that it nests."""

    def __init__(self, *options):
        done = sonde("export", "--format", "chrome", *options)
        whole = json.loads(done.stdout)
        self.told, self.clock = done.stderr, whole["otherData"]["clock"]
        self.threads, self.gaps, self.names = {}, [], {}
        stacks, times = {}, {}
        for event in whole["traceEvents"]:
            tid, time_ns = event["tid"], round(event["ts"] * 1000)
            stack = stacks.setdefault(tid, [])
            if event["ph"] in "BE":
                assert time_ns >= times.get(tid, 0)
                times[tid] = time_ns
            if event["ph"] == "B":
                stack.append((event["name"], time_ns))
            elif event["ph"] == "E":
                path = " ".join(name for name, _ in stack)
                self.threads.setdefault(tid, []).append(Call(path, stack.pop()[1], time_ns))
            elif event["ph"] == "i":
                self.gaps.append((time_ns, event["args"]["cause"]))
            elif event["name"] == "thread_name":
                self.names[tid] = event["args"]["name"]
        assert not any(stacks.values())


def test_without_timestamps_time_counts_instructions(traced):
    etm.TraceRecording(traced).trace(etm.Trace(traced).start().go(PATH)).write()
    timeline = Timeline()
    assert timeline.threads == {etm.PID: [
        ("_start main outer leaf", 5, 8), ("_start main outer", 3, 10), ("_start main", 1, 11),
        ("_start", 0, 11)]}
    assert "instruction count" in timeline.clock and timeline.clock in timeline.told
    assert Timeline("--symbols", "leaf").threads == {etm.PID: [("leaf", 5, 8)]}


def test_time_is_spread_between_timestamps(traced):
    trace = etm.Trace(traced).start().timestamp(1_500_000_000).go("E E leaf")
    trace.timestamp(1_500_000_500).go("after_call N after_outer").timestamp(1_500_005_500)
    etm.TraceRecording(traced).trace(trace, time=2_000_000_000).write()
    timeline = Timeline()
    assert timeline.threads[etm.PID] == [
        ("_start main outer leaf", 500, 3500), ("_start main outer", 300, 5500),
        ("_start main", 100, 5500), ("_start", 0, 5500)]
    assert "timestamps" in timeline.clock


def with_gap(traced):
    recording = etm.TraceRecording(traced)
    recording.trace(etm.Trace(traced).start().go("E E leaf"), flags=etm.TRUNCATED)
    return recording.trace(etm.Trace(traced).start("handler").go("E"))


def test_gaps_are_marked_and_end_the_calls(traced):
    with_gap(traced).write()
    timeline = Timeline()
    [(time_ns, cause)] = timeline.gaps
    assert time_ns == 5 and "lost" in cause
    assert timeline.threads[etm.PID][-2:] == [("_start", 0, 5), ("handler", 5, 7)]


def test_threads_and_recordings_stay_apart(traced):
    recording = etm.TraceRecording(traced)
    recording.task(FORK, etm.PID, etm.PID, tid=78)
    recording.comm(etm.PID, 'se"cond', tid=78)
    recording.trace(etm.Trace(traced).start().go("E E leaf").start(tid=78).go("E")).write()
    assert Timeline().names == {etm.PID: "traced", 78: 'se"cond'}
    assert Timeline("--tid", 78).threads == {78: [("_start", 0, 1)]}
    assert len(Timeline("-i", "perf.data", "-i", "perf.data").threads) == 4


def test_a_long_trace_keeps_its_longest_calls(traced):
    trace = etm.Trace(traced).start().go("E")
    trace.data += etm.Trace(traced).go("E handler after_call N after_outer E").data * 130_000
    etm.TraceRecording(traced).trace(trace, flags=etm.RAW).write()
    done = sonde("export", "--format", "chrome")
    assert "130000 calls of under 3 instructions are left out" in done.stderr
    assert (done.stdout.count('"outer"'), done.stdout.count('"handler"')) == (130_000, 0)


def test_the_timeline_of_an_emulated_run_has_every_call(program):
    record_trace(program("counted.c", compiler="aarch64-linux-gnu-gcc"))
    timeline = Timeline()
    [calls] = timeline.threads.values()
    assert sum(call.path.endswith("main often") for call in calls) == 90
    assert max(call.path.count("recurse") for call in calls) > 1
    assert "timestamps" in timeline.clock


def test_neighbouring_samples_are_joined(program):
    recording = Staged(program("callers.c", *FRAME_POINTERS))
    recording.run("main heavy work", 30).run("main light work", 10)
    recording.now += 20 * MS
    recording.run("main light work", 5).lost(3)
    recording.write()
    timeline = Timeline("--no-inline")
    assert [(path, start // MS, end // MS) for path, start, end in timeline.threads[1]
            if "work" not in path] == [
        ("main heavy", 0, 30), ("main light", 30, 40), ("main", 0, 40), ("main light", 60, 65),
        ("main", 60, 65)]
    assert [cause for _, cause in timeline.gaps] == ["samples were lost"]
    both = Timeline("--no-inline", "-i", "perf.data", "-i", "perf.data")
    assert list(both.threads.values()) == 2 * [timeline.threads[1]]


def test_samples_of_trace_make_a_timeline_too(traced):
    etm.TraceRecording(traced).trace(etm.Trace(traced).start().go(PATH)).write()
    assert Timeline("--itrace=i1ig").threads == Timeline().threads


def test_diff_finds_a_change_of_a_few_instructions(traced):
    for path, rounds in ("before.data", 3), ("after.data", 4):
        trace = etm.Trace(traced).start().go("E" + " E leaf after_call N after_outer E" * rounds)
        etm.TraceRecording(traced).trace(trace).write(path)
    found = json.loads(sonde("diff", "--json", "before.data", "after.data").stdout)
    assert found["total"]["significant"]
    assert (found["total"]["before"], found["total"]["after"]) == (31, 41)
    assert "No significant" in sonde("diff", "before.data", "before.data").stdout


def test_annotate_and_the_exports_count_exactly(program):
    record_trace(program("counted.c", compiler="aarch64-linux-gnu-gcc"))
    total = sum(folded().values())
    counts = re.findall(r"^ +[\d.]+ +(\d+) : +\w+:", sonde("annotate", "--stdio", "often").stdout,
                        re.M)
    assert len(counts) > 2 and set(counts) == {"90"}
    [thread] = json.loads(sonde("export", "--format", "firefox").stdout)["threads"]
    assert sum(thread["samples"]["weight"]) == total
    assert f"({total}, 100.00%)" in sonde("export", "--format", "svg").stdout


def test_a_recording_without_its_architecture_finds_arm_binaries(traced):
    recording = etm.TraceRecording(traced).trace(etm.Trace(traced).start().go(PATH))
    whole = folded(recording.write())
    cut = recording.file_bytes()[:recording.data_offset + len(b"".join(recording.records))]
    Path("cut.data").write_bytes(cut)
    assert folded("cut.data") == whole

    samples = Staged(traced.path)
    samples.addresses = traced.symbols
    del samples.run("leaf", 1).features[FEATURE_ARCH]
    assert [stack[-1] for stack in folded(samples.write())] == ["leaf"]


def test_trace_without_its_architecture_refuses_other_binaries(traced, program):
    other = program("counted.c", compiler="s390x-linux-gnu-gcc")
    recording = etm.TraceRecording(SimpleNamespace(path=other))
    del recording.trace(etm.Trace(traced).start().go(PATH)).features[FEATURE_ARCH]
    assert "another architecture" in sonde("export", "-i", recording.write()).stderr
