"""record --off-cpu, against the times that the program measures for itself."""

import re
import time
from pathlib import Path

import pytest

from support.commands import folded, perf, run, sonde
from support.recording import needs_root, unprivileged, wait_until
from support.views import summary

MS = 1_000_000


def weight(stacks, *frames):
    return sum(ns for stack, ns in stacks.items() if set(frames) <= set(stack))


def check_times(printed, recording):
    stacks = folded(recording)
    for phase, took in (line.split() for line in printed.splitlines()):
        assert weight(stacks, "main", phase) == pytest.approx(int(took), rel=0.1), phase
    assert weight(stacks, "[running]", "compute") == pytest.approx(200 * MS, rel=0.1)
    assert weight(stacks, "[blocked]", "long_sleep") == pytest.approx(600 * MS, rel=0.1)
    assert weight(stacks, "[blocked]", "compute") < 20 * MS
    return stacks


@needs_root
def test_each_wait_is_timed_under_its_function_with_kernel_frames(program):
    done = sonde("record", "--off-cpu", program("waits.c", "-pthread"))
    stacks = check_times(done.stdout, "perf.data")
    assert weight(stacks, "[blocked]", "wait_for_lock", "schedule") > 300 * MS
    assert re.fullmatch(r"[\d.]+ s running, [\d.]+ s runnable, 1\.\d+ s blocked",
                        summary(sonde("report").stdout)["Time"])
    periods = re.findall(r"(\d+) +offcpu-time", perf("script", "-F", "event,period").stdout)
    assert sum(map(int, periods)) == weight(stacks, "[blocked]")


@pytest.mark.parametrize("flags", ["-O2", "-O0"])
def test_waits_are_timed_without_privileges(program, flags):
    with unprivileged(program("waits.c", "-pthread", flags)) as (folder, as_nobody):
        done = run("./sonde", "record", "--off-cpu", "./waits", **as_nobody)
        check_times(done.stdout, folder / "perf.data")


def test_a_thread_that_was_already_blocked_is_seen(spawn):
    sleeper = spawn("sleep", "60")
    wait_until(lambda: "(sleep) S" in Path(f"/proc/{sleeper.pid}/stat").read_text())
    started = time.monotonic_ns()
    sonde("record", "--off-cpu", "-p", sleeper.pid, "sleep", "0.3")
    blocked = sum(ns for stack, ns in folded().items()
                  if "[blocked]" in stack and "nanosleep" in stack[-1])
    assert 200 * MS < blocked < time.monotonic_ns() - started


@pytest.mark.parametrize("option", ["--overwrite", "--call-graph=lbr", "--clockid=realtime"])
def test_what_cannot_go_with_it_is_refused(option):
    assert "--off-cpu" in sonde("record", "--off-cpu", option, "true", status=2).stderr


@pytest.mark.parametrize("mode", ["fp", "dwarf,4096"])
def test_perfs_kinds_of_call_graph_are_taken_as_auto(mode):
    done = sonde("record", "--off-cpu", "--call-graph", mode, "sleep", "0.2")
    assert "--call-graph auto" in done.stderr
    assert sum(ns for stack, ns in folded().items()
               if "[blocked]" in stack and "__libc_start" in ";".join(stack)) > 150 * MS


@needs_root
def test_waits_that_lose_their_stacks_to_a_full_ring_say_so():
    done = sonde("record", "--off-cpu", "-m", 4, "sh", "-c", "kill -STOP $PPID; "
                 "for i in $(seq 20); do sleep 0.01; done; kill -CONT $PPID; sleep 0.2")
    assert "has no stack, as records were lost" in done.stderr
