"""A program does the same under the timer as without it."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support.commands import SONDE, info, run, sonde
from support.recording import limit

RECORD = ["record", "--backend", "core", "-g", "-F", "5000"]


@pytest.mark.parametrize("scene, status", [
    ("epoll_rally", 0), ("ignored_signals", 0), ("caught_signals", 0), ("long_transfers", 0),
    ("job_control", 0), ("vforks", 0), ("exec_from_thread", 5), ("leader_leaves", 0),
    ("crash", -signal.SIGSEGV), ("start_up_state", 0)])
def test_same_output_and_status(program, scene, status):
    command = program("bystander.c"), scene
    options = {"preexec_fn": limit(resource.RLIMIT_CORE, 0), "timeout": 60}
    alone = run(*command, status=status, **options)
    traced = sonde(*RECORD, *command, status=status if status >= 0 else 128 - status, **options)
    assert traced.stdout == alone.stdout != ""
    assert info()["finished"] and info()["samples"]


def test_the_program_runs_on_when_sonde_is_killed(program):
    with subprocess.Popen([SONDE, *RECORD, program("busy.c"), "forever"], text=True,
                          stdout=subprocess.PIPE) as recorder:
        pid = int(recorder.stdout.readline())
        recorder.kill()
        recorder.wait()
        try:
            assert [int(recorder.stdout.readline()) for _ in range(5)] == [pid] * 5
            assert "TracerPid:\t0\n" in Path(f"/proc/{pid}/status").read_text()
        finally:
            os.kill(pid, signal.SIGKILL)


def test_a_child_that_outlives_the_command_is_let_go(program):
    script = f"{program('bystander.c')} long_transfers & sleep 0.1"
    assert sonde(*RECORD, "sh", "-c", script).stdout == run("sh", "-c", script).stdout


def test_sigterm_ends_the_recording_and_the_command(program):
    with subprocess.Popen([SONDE, *RECORD, program("busy.c"), "forever"],
                          stdout=subprocess.PIPE) as recorder:
        recorder.stdout.readline()
        recorder.terminate()
        assert recorder.wait(30) == 128 + signal.SIGTERM
    assert info()["finished"] and info()["samples"]


def test_a_program_can_tell_that_it_is_traced():
    status = sonde(*RECORD, "grep", "TracerPid", "/proc/self/status").stdout
    assert int(status.split()[1]) > 0
