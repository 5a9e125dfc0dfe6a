"""Loss, throttling and lowered rates are accounted for, and a recording survives its recorder."""

import os
import random
import signal
import sys
import time
from pathlib import Path

import pytest

from support.commands import SANITIZED, SONDE, folded, info, need, perf, run, share, sonde
from support.recording import (closing, needs_root, perf_column, record, record_tracepoints,
                               wait_until)

THROTTLED = ("-e", "sched:sched_stat_runtime", "-c", 1000, "--no-period")


@needs_root
def test_throttled_time_is_shown_everywhere(busy):
    result = record_tracepoints(*THROTTLED, "-e", "cpu-clock", busy, "children", 20, 10)
    tracepoint, clock = info()["events"]
    assert tracepoint["throttled_ns"] / 1e6 == pytest.approx(result.throttled_ms, abs=1)
    # The kernel may throttle the clock too, for a moment.
    assert result.throttled_ms > 0 and clock["throttled_ns"] < tracepoint["throttled_ns"] / 10
    report = sonde("report")
    assert "throttled" in (report.stdout + report.stderr).lower()


@needs_root
def test_a_tracepoint_that_stays_stopped_is_throttled_to_the_end():
    """A child cannot be restarted. It is throttled as it leaves its one CPU, to sleep."""
    script = ("import time\nfor _ in range(20):\n"
              "    sum(range(50000)); time.sleep(0.001)\n"
              "end = time.process_time() + 0.3\n"
              "while time.process_time() < end: sum(range(5000))")
    result = record_tracepoints("-e", "sched:sched_stat_runtime", "-c", 100, "--no-period",
                                "taskset", "-c", min(os.sched_getaffinity(0)), "sh", "-c",
                                '"$0" -Sc "$1"; true', sys.executable, script)
    described = info()
    assert described["throttled_ns"] / 1e6 == pytest.approx(result.throttled_ms, abs=1)
    sampled_ms = (described["last_time_ns"] - described["first_time_ns"]) / 1e6
    assert result.throttled_ms > 250 or (sampled_ms > 250 and result.samples > 10000)


@needs_root
def test_a_busy_tracepoint_beside_a_clock(busy):
    """The command stops the recorder while it works, so that the ring is sure to overflow."""
    calls = "syscalls:sys_enter_getppid"
    record_tracepoints("-e", calls, "sh", "-c", "true")
    happened = 20000 + info()["samples"]
    done = sonde("record", "-m", 1, "-e", calls, "-e", "cpu-clock", "sh", "-c",
                 f"kill -STOP $PPID; {busy} calls 20000; {busy} spin 100; kill -CONT $PPID")
    tracepoint, clock = described = info()["events"]
    assert tracepoint["samples"] + tracepoint["lost_samples"] == happened
    assert 90 < clock["samples"] + clock["lost_samples"] < 1000
    assert closing(done.stderr).lost == sum(event["lost_samples"] for event in described)
    assert "{name}: {samples} kept, {lost_samples} lost".format(**tracepoint) in done.stderr
    assert info()["records"]["FORK"] == 2


@needs_root
def test_a_full_queue_is_counted_as_loss(spawn, busy):
    """Nobody reads the output until the command is over."""
    record_tracepoints("-e", "syscalls:sys_enter_getppid", "true")
    os.mkfifo("fifo")
    recorder = spawn(SONDE, "record", "-e", "syscalls:sys_enter_getppid", "-o", "fifo", "-m", 16,
                     "--max-queue", "64K", busy, "calls", 100000)
    with open("fifo", "rb") as fifo:
        children = Path(f"/proc/{recorder.pid}/task/{recorder.pid}/children")
        command = Path("/proc", children.read_text().split()[0], "stat")
        wait_until(lambda: not command.exists() or ") Z " in command.read_text())
        Path("perf.data").write_bytes(fifo.read())
    described = info()
    assert described["samples"] + described["lost_samples"] == 100000
    assert described["lost_samples"] > 50000


@pytest.mark.parametrize("rate", [("-F", 10000), ("-c", 100000)])
def test_weights_add_up_when_the_rate_falls(crowd, rate):
    done = sonde("record", "-e", "cpu-clock", *rate, "--max-overhead", 1, crowd, 2, 450, input="\n")
    described = info()
    changes = described["rate_changes"]
    assert changes and "because of overhead" in sonde("info").stdout
    assert described["period_sum"] == pytest.approx(int(done.stdout.split()[1]), rel=0.1)
    samples = [line.split() for line in perf("script", "-F", "tid,period").stdout.splitlines()]
    assert sum(int(period) for _, period in samples) == described["period_sum"]
    last_periods = {tid: int(period) for tid, period in samples}
    assert sum(period > 100000 for period in last_periods.values()) >= 2


@needs_root
def test_throttling_lowers_the_rate(busy):
    record_tracepoints(*THROTTLED, "--max-overhead", 100, busy, "children", 20, 25)
    first = info()["rate_changes"][0]
    assert first["cause"] == "throttling" and first["period"] > 1000
    assert len(perf_column("period")) > 1


def test_loss_lowers_the_rate(busy):
    """The kernel tells of a loss when it next writes to that ring, so the job keeps to one CPU."""
    record("-e", "cpu-clock", "-m", 1, "-F", 4000, "--max-overhead", 100,
           "taskset", "-c", min(os.sched_getaffinity(0)), "sh", "-c",
           f"sleep 0.3; kill -STOP $PPID; {busy} spin 80; kill -CONT $PPID; {busy} spin 200")
    assert [info()["rate_changes"][0][key] for key in ("cause", "frequency_hz")] == ["loss", 2000]


def test_50_kills_leave_50_readable_files(spawn, busy):
    """The moments count from when the command can first have run. Half are in its first 5 ms."""
    choose = random.Random(1)
    for number in range(50):
        options = choose.choice([[], ["-z"], ["-g"], ["-g", "-z"]])
        # A ring of four pages wakes the recorder, and so makes it write, every few milliseconds.
        recorder = spawn(SONDE, "record", "-o", number, "-m", 4, "-F", 10000, *options, busy,
                         "spin", 80)
        wait_until(Path(str(number)).exists)
        time.sleep(choose.uniform(0, 0.005 if number % 2 else 0.07))
        recorder.kill()
        recorder.wait()
    assert sum(not info(number)["finished"] for number in range(50)) > 25


@pytest.mark.parametrize("options", [["-g"], ["-z"]])
def test_a_killed_recorder_keeps_all_but_half_a_second_with_names(spawn, busy, options):
    recorder = spawn(SONDE, "record", "-k", "mono", *options, busy, "forever")
    recorder.stdout.readline()
    wanted_ns = time.monotonic_ns()
    recorder.stdout.readline()
    time.sleep(0.5)
    recorder.kill()
    recorder.wait()
    recorder.stdout.close()
    assert info()["last_time_ns"] > wanted_ns - 50e6
    assert share(folded(), lambda stack: stack[-1] == "inner") > 0.7


@needs_root
def test_a_killed_recording_has_the_names_of_the_running_kernel(spawn):
    reader = spawn("dd", "if=/dev/zero", "of=/dev/null", "bs=1M")
    recorder = spawn(SONDE, "record", "-e", "cpu-clock:k", "-p", reader.pid)
    wait_until(lambda: Path("perf.data").exists() and info()["samples"] > 20)
    recorder.kill()
    recorder.wait()
    names = {line.split()[2] for line in Path("/proc/kallsyms").read_text().splitlines()}
    assert not info()["finished"] and share(folded(), lambda stack: stack[-1] in names) > 0.9


def test_max_size(busy):
    done = sonde("record", "--max-size", "20K", "-F", 10000, busy, "spin", 60000, status=1)
    assert "size limit of 20480 bytes" in done.stderr
    assert info()["finished"] and 300 < sum(perf_column("tid").values()) < 520


@needs_root
@pytest.mark.parametrize("options", ["", "-z"])
def test_a_full_disk(busy, options):
    os.mkdir("tiny")
    done = run(need("unshare"), "-m", "sh", "-c", f"""
        mount -t tmpfs -o size=12k none tiny || exit 77
        {SONDE} record {options} -F 10000 -o tiny/out {busy} spin 60000
        status=$?; cp tiny/out perf.data; exit $status""", status=None)
    if done.returncode == 77 or "unshare" in done.stderr:
        pytest.skip("cannot mount in a private namespace")
    assert done.returncode == 1 and "No space left" in done.stderr
    assert info()["samples"] > 50


@pytest.mark.skipif(SANITIZED, reason="the sanitizer holds freed memory back")
@pytest.mark.parametrize("options", [["-g"], ["--switch-output"]])
def test_forking_makes_nothing_grow(spawn, crowd, options):
    """Exited tasks are kept until 1,024 more have, so the first stretch is longer than that."""
    recorder = spawn(SONDE, "record", "-e", "cpu-clock:u", "-F", 99, "-m", 64, *options, crowd,
                     "forks", 1200)

    def usage():
        recorder.stdout.readline()
        time.sleep(0.25)
        status = Path(f"/proc/{recorder.pid}/status").read_text()
        return (len(os.listdir(f"/proc/{recorder.pid}/fd")),
                int(status.split("RssAnon:")[1].split()[0]))

    descriptors, memory_kb = usage()
    print(file=recorder.stdin, flush=True)
    later_descriptors, later_kb = usage()
    recorder.send_signal(signal.SIGTERM)
    recorder.wait(timeout=60)
    assert later_descriptors <= descriptors + 4 and later_kb < memory_kb + 1500
