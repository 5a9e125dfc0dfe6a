"""record, stat and report on a kernel of another architecture, and their files on the host."""

import errno
import json
import re

import pytest

from support.commands import info, share, sonde
from support.guest import ARCH, SYSROOT, TIMER, counts, stacks, weight

MS = 1_000_000


def check_shares(recorded):
    """callers.c spends its time three to one to one."""
    total = weight(recorded, "work")
    assert total > 0.8 * weight(recorded)
    assert weight(recorded, "_start", "main", "heavy", "work") / total == pytest.approx(0.6, 0.1)
    assert weight(recorded, "_start", "main", "light", "work") / total == pytest.approx(0.2, 0.2)
    assert weight(recorded, "second", "work") / total == pytest.approx(0.2, 0.2)
    assert share(recorded, lambda stack: "[truncated]" in stack) < 0.05


def check_readers(guest):
    """The report is the same in both places, and the guest's perf finds the same samples."""
    assert guest.run("sonde report").stdout == sonde("report", "--symfs", SYSROOT).stdout
    described = info()
    assert json.loads(guest.run("sonde info --json").stdout) == described
    assert described["byte_order"] == ("big" if ARCH == "s390x" else "little")
    assert described["finished"] and described["samples"] > 100
    assert len(guest.run("perf script -F tid").stdout.split()) == described["samples"]


@pytest.mark.parametrize("arguments", [
    "-g callers",
    "-g -z -e cpu-clock:u callers-fp",
    "--call-graph dwarf,2048 -e cpu-clock:u callers-fp"])
def test_stacks_are_complete_and_read_alike_everywhere(guest, arguments):
    assert "warning" not in guest.record(arguments).stderr
    check_shares(stacks())
    check_readers(guest)


@pytest.mark.parametrize("sandbox", ["", TIMER], ids=["kernel", "timer"])
def test_frame_pointers(guest, sandbox):
    guest.record("--call-graph fp -e cpu-clock:u callers-fp", before=sandbox)
    if ARCH == "arm64":
        check_shares(stacks())
    else:  # neither Linux 6.1 nor the timer follows the back chain
        assert share(stacks(), lambda stack: "work" in stack and "main" not in stack) > 0.8
    check_readers(guest)


def test_the_timer_stands_in_under_a_seccomp_filter(guest):
    assert "seccomp" in guest.record("-g callers-fp", before=TIMER).stderr
    assert info()["backend"] == "core"
    check_shares(stacks())


@pytest.mark.parametrize("paranoid, backend", [(2, "kernel"), (3, "core")])
def test_without_privileges(guest, paranoid, backend):
    guest.run(f"sysctl kernel.perf_event_paranoid={paranoid}")
    guest.record("-g callers", before="taskset 1", user="nobody")
    assert info()["backend"] == backend
    check_shares(stacks())


def test_waits_are_timed(guest):
    printed = guest.record("--off-cpu waits").stdout
    recorded = stacks()
    for phase, took in (line.split() for line in printed.splitlines()):
        assert weight(recorded, "main", phase) == pytest.approx(int(took), rel=0.25), phase
    assert weight(recorded, "[blocked]", "long_sleep", "schedule") > 550 * MS


def test_the_functions_of_a_module_have_names(guest):
    done = guest.record("-g -e cpu-clock -- sh -c 'seq 100 | sed s,.*,/mnt/job, | xargs cat'")
    assert "warning" not in done.stderr
    report = sonde("report", "--no-children", "-g", "none", "--sort", "dso,sym").stdout
    assert re.search(r"\[9pnet\] +\[k\] p9", report)
    assert not re.search(r"\[9p(net)?\] +\[k\] 0x", report)


def test_the_fields_of_a_tracepoint_are_as_in_perf(guest):
    guest.record("-e sched:sched_process_exec:k busy calls 1")
    fields = guest.run("perf script -F trace").stdout.strip()
    assert fields.startswith("filename=/usr/local/bin/busy pid=")
    assert fields in sonde("script").stdout
    assert guest.run("sonde script").stdout == sonde("script").stdout


def test_a_pipe_is_read_on_the_host(guest):
    guest.record("-g -e cpu-clock:u -o - callers | cat >perf.data")
    assert info()["format"] == "pipe"
    check_shares(stacks())


def test_counts(guest):
    counted = counts(guest.run(
        "sonde stat -j -e page-faults,task-clock,syscalls:sys_enter_getppid "
        "-- sh -c 'busy faults 1000; busy calls 77; busy spin 100'"))
    assert 1000 < counted["page-faults"] < 1600
    assert 90 < counted["task-clock"] < 300
    assert counted["syscalls:sys_enter_getppid"] in (77, 78)  # the shell may ask too


@pytest.mark.parametrize("scene, status", [
    ("epoll_rally", 0), ("ignored_signals", 0), ("caught_signals", 0), ("long_transfers", 0),
    ("job_control", 0), ("vforks", 0), ("exec_from_thread", 5), ("leader_leaves", 0),
    ("crash", 139), ("start_up_state", 0)])
def test_a_program_does_the_same_under_the_timer(guest, scene, status):
    if ARCH == "arm64" and scene in ("epoll_rally", "ignored_signals", "long_transfers"):
        pytest.skip("this kernel keeps a call's first argument from a tracer, so none is restarted")
    alone = guest.run(f"bystander {scene}", status=status)
    traced = guest.record(f"-F 2000 bystander {scene}", before="deny perf_event_open",
                          status=status)
    assert traced.stdout == alone.stdout != ""
    assert info()["finished"]


def test_the_timer_restarts_no_call_with_other_arguments(guest):
    printed = guest.record("bystander ignored_signals", before="deny perf_event_open").stdout
    codes = [int(code) for code in re.findall(r"errno (\d+)", printed)]
    assert len(codes) == 2 and set(codes) <= {0, errno.EAGAIN, errno.EINTR}
