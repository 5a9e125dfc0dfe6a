"""`sonde record` on processes and threads that run already."""

import os
import re
import resource
import signal
from pathlib import Path

import pytest

from support.commands import SONDE, folded, info, need, perf, run, share
from support.recording import closing, perf_column, record, wait_until


@pytest.fixture
def attached(spawn, crowd):
    """Starts a crowd and a recorder on it, and returns both once recording has begun."""
    def start(threads, work_ms, *argv, choose=lambda pid: ("-p", pid), **options):
        target = spawn(crowd, threads, work_ms)
        target.stdout.readline()
        recorder = spawn(SONDE, "record", "-e", "cpu-clock:u", *choose(target.pid), *argv,
                         **options)
        wait_until(lambda: Path("perf.data").exists() or recorder.poll() is not None)
        return target, recorder

    return start


def finish(target, recorder):
    target.communicate("\n")
    messages = recorder.communicate(timeout=60)[1]
    assert recorder.returncode == 0, messages
    return closing(messages)


@pytest.mark.parametrize("argv", [["-g"], ["--call-graph", "dwarf", "sleep", 1000]])
def test_old_and_new_threads_have_names_until_the_target_ends(attached, crowd, argv):
    assert finish(*attached(4, 30, *argv)).complete_percent > 90
    assert sum(count > 10 for count in perf_column("tid").values()) == 4
    assert share(folded(), lambda stack: stack[0] == "toiler" and "toil" in stack) > 0.9
    assert perf_column("sym").most_common(1)[0][0] == "toil"
    build_id = re.search(r"Build ID: (\w+)", run(need("readelf"), "-n", crowd).stdout)[1]
    assert f"<{build_id}>" in perf("script", "--show-mmap-events", "-F", "tid").stdout


def test_one_thread(attached):
    def first_worker(pid):
        return "-t", Path(f"/proc/{pid}/task", os.listdir(f"/proc/{pid}/task")[1]).name

    finish(*attached(3, 30, "--per-thread", choose=first_worker))
    assert len(perf_column("tid")) == 1
    assert perf_column("sym").most_common(1)[0][0] == "toil"


def test_1000_threads_under_a_soft_limit_of_256_descriptors(attached):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if hard < 1100 * os.cpu_count():
        pytest.skip("the hard limit on descriptors is too low")
    result = finish(*attached(
        1000, 0.3, "-F", 10000,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))))
    assert info()["records"]["COMM"] == 1001
    assert len(perf_column("tid")) > 900 or result.lost


def test_a_command_times_the_recording(spawn, busy):
    target = spawn(busy, "forever")
    target.stdout.readline()
    assert record("-p", target.pid, busy, "spin", 100).samples > 0
    assert set(perf_column("pid")) == {str(target.pid)} and target.poll() is None


def test_an_interrupt_ends_the_recording_alone(attached):
    target, recorder = attached(1, 1)
    recorder.send_signal(signal.SIGINT)
    assert recorder.wait(timeout=60) == 0
    assert info()["finished"] and target.poll() is None
