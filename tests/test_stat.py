"""`sonde stat` counts what perf counts, prints it alike, and never shows a false zero."""

import contextlib
import csv
import json
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support.commands import SONDE, perf, run, sonde
from support.recording import needs_root, paranoid_2, unprivileged

# As the command of an attached count: lets the workers go, and waits until they are done.
LET_WORK = ("--", "sh", "-c", "echo; read line")


@pytest.fixture
def workers(program):
    return program("workers.c", "-pthread")


@contextlib.contextmanager
def waiting(workers, *argv, **options):
    """Yields the workers' process, and the options that connect LET_WORK to it."""
    with subprocess.Popen([workers, *map(str, argv), "wait"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0, **options) as process:
        assert process.stdout.readline() == b"ready\n"
        yield process, {"stdin": process.stdout, "stdout": process.stdin}


def rows(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def values(text):
    return {row["event"].removesuffix(":u"):
            row["counter-value"] if "<" in row["counter-value"] else float(row["counter-value"])
            for row in rows(text)}


def count(*argv, **options):
    return values(sonde("stat", "-j", *argv, **options).stderr)


def shape(text):
    """Lines with their numbers and spacing taken out. perf leaves out an error of zero."""
    text = re.sub(r"\( \+-.*\)", "", text)
    text = re.sub(r"[KMG]/sec", "/sec", re.sub(r"\d[\d.]*(,\d{3}(?=[ ,]\D))*", "0", text))
    return [line.split() for line in text.splitlines()
            if line.strip() and not line.startswith("sonde:")]


def test_counts_equal_those_of_perf(workers):
    argv = ("-j", "-e", "faults,major-faults", "--", workers, 3, 1000, 0)
    ours, theirs = (values(tool("stat", *argv).stderr) for tool in (sonde, perf))
    assert ours["faults"] >= 3000 and ours == pytest.approx(theirs, abs=20)


@needs_root
@pytest.mark.parametrize("options", ["", "-r 2", "-x;", "-x; -r 2", "-j", "-j -r 2", "-I 9000",
                                     "-I 9000 -x;", "-I 9000 -j"])
def test_layout_is_that_of_perf(options):
    argv = ("stat", *options.split(), "-e", "task-clock,faults", "--", "true")
    # With -I, perf now and then prints no count for so short a command.
    attempts = (perf(*argv).stderr for _ in range(10))
    theirs = next(text for text in attempts if "task-clock" in text)
    assert shape(sonde(*argv).stderr) == shape(theirs)


def test_default_events_and_details():
    assert list(count("true")) == ["task-clock", "context-switches", "cpu-migrations",
                                   "page-faults", "cycles", "instructions", "branches",
                                   "branch-misses"]
    assert [len(count(option, "true")) for option in ("-d", "-dd", "-ddd")] == [12, 18, 20]


def test_inheritance_and_delay_leave_out_what_they_should(workers):
    assert count("-e", "faults", "--no-inherit", workers, 2, 2000, 0)["faults"] < 500
    assert count("-e", "faults", "-D", 60000, workers, 2, 2000, 0)["faults"] == "<not counted>"


def test_intervals_add_up(workers):
    found = rows(sonde("stat", "-j", "-I", 10, "-e", "faults", workers, 1, 3000, 50).stderr)
    times = [row["interval"] for row in found]
    assert len(times) > 1 and times == sorted(times)
    assert 3000 < sum(float(row["counter-value"].replace("<not counted>", "0"))
                      for row in found) < 3300


def test_limits_end_the_command():
    done = sonde("stat", "-j", "-I", 10, "--interval-count", 3, "-e", "faults", "sleep", 100)
    assert len(rows(done.stderr)) == 3
    found = count("--timeout", 20, "-e", "duration_time", "sleep", 100)
    assert 2e7 <= found["duration_time"] < 5e10


def test_repeats_give_the_mean_and_its_error(workers):
    script = f"echo >> runs; exec {workers} 1 $(($(wc -l < runs) * 10000)) 0"
    row, = rows(sonde("stat", "-j", "-r", 3, "-e", "faults", "sh", "-c", script).stderr)
    assert float(row["counter-value"]) == pytest.approx(20500, abs=500)
    assert row["variance"] == pytest.approx(100 * 10000 / 3 ** 0.5 / 20500, abs=1)


def test_status_and_output_are_those_of_the_command():
    assert sonde("stat", "sh", "-c", "echo hello; exit 7", status=7).stdout == "hello\n"
    sonde("stat", "sh", "-c", "kill -9 $$", status=137)
    assert "no such command" in sonde("stat", "no-such-program", status=1).stderr


def test_a_signal_ends_the_count_with_results():
    with subprocess.Popen([SONDE, "stat", "-j", "sh", "-c", "echo; exec sleep 100"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert values(process.communicate(timeout=60)[1])["page-faults"] > 0
    assert process.returncode == 128 + signal.SIGTERM


def test_output_file_is_appended_to_and_survives_mistakes():
    sonde("stat", "-j", "-e", "faults", "-o", "counts", "true")
    sonde("stat", "-j", "-e", "faults", "-o", "counts", "--append", "true")
    sonde("stat", "-e", "fualts", "-o", "counts", "true", status=2)
    assert len(rows(Path("counts").read_text())) == 2
    assert "No space" in sonde("stat", "-o", "/dev/full", "true", status=1).stderr


@pytest.mark.parametrize("argv, status, message", [
    ("", 2, "name a command"),
    ("-p 4194999", 1, "there is no process 4194999"),
    ("-t x", 2, "not a list of thread IDs"),
    ("-A true", 2, "add -a or -C"),
    ("--per-thread true", 2, "add -p or -t"),
    ("-r 2 -I 10 true", 2, "-r needs"),
    ("--filter x true", 2, "must follow"),
    ("-e faults --filter x true", 2, "not a tracepoint"),
    ("--backend none true", 2, "backend"),
])
def test_mistakes_are_named(argv, status, message):
    assert message in sonde("stat", *argv.split(), status=status).stderr


@needs_root
def test_filters_apply_to_the_last_event():
    write = "syscalls:sys_enter_write"
    argv = ("-e", write, "-e", write + "/name=long/", "--filter", "count > 2",
            "--filter", "fd == 1")
    assert count(*argv, "sh", "-c", "echo a; echo bcd; echo bcde") == {write: 3, "long": 2}
    refusal = sonde("stat", "-e", write, "--filter", "nonsense == 1", "true", status=2).stderr
    assert "refuses the filter 'nonsense == 1': Invalid argument" in refusal


def test_a_thousand_threads_fit_under_a_low_limit(workers):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if hard < 2300:
        pytest.skip("the hard limit on descriptors is too low")
    with waiting(workers, 1000, 10, 0) as (process, pipes):
        found = count("-e", "faults,task-clock", "-p", process.pid, "--", "sh", "-c",
                      "ulimit -n > limit; echo; read line", **pipes,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard)))
    assert 10000 <= found["faults"] < 12500
    assert Path("limit").read_text() == "256\n"


def test_threads_are_told_apart_and_their_names_stay_text(workers):
    with waiting(workers, 2, 500, 0) as (process, pipes):
        argv = ("stat", "-e", "faults", "--per-thread", "-p", process.pid)
        table = sonde(*argv, "-x,", *LET_WORK, **pipes).stderr
        assert "\033" not in table + sonde(*argv, "true").stderr
        names = [row["thread"] for row in rows(sonde(*argv, "-j", "true").stderr)]
    assert sum(name.startswith('=a,"b\033)-') for name in names) == 2
    counts = [int(row[1]) for row in csv.reader(table.splitlines())
              if row[0].startswith("'=a,\"b\\x1b)-")]
    assert counts == pytest.approx([500, 500], abs=10)


def test_one_thread_is_counted_alone(workers):
    with waiting(workers, 3, 500, 0) as (process, pipes):
        tid = next(task.name for task in Path(f"/proc/{process.pid}/task").iterdir()
                   if int(task.name) != process.pid)
        assert 500 <= count("-e", "faults", "-t", tid, *LET_WORK, **pipes)["faults"] < 520


def test_counting_ends_with_the_process(workers):
    with waiting(workers, 1, 0, 0) as (process, _):
        with subprocess.Popen([SONDE, "stat", "-j", "-I", "10", "-p", str(process.pid)],
                              stderr=subprocess.PIPE, text=True) as counting:
            while not counting.stderr.readline().startswith("{"):
                assert counting.poll() is None
            process.stdin.close()
            counting.communicate(timeout=60)
        assert counting.returncode == 0
        assert "already ended" in sonde("stat", "-p", process.pid, status=1).stderr


@paranoid_2
def test_unprivileged_switches_are_true_or_marked(workers):
    with unprivileged(workers) as (folder, options):
        def stat(*argv, **more):
            return run(folder / "sonde", "stat", "-j", "-e", "cs,migrations", *argv, **options,
                       **more).stderr

        messages = stat("./workers", 2, 0, 30)
        assert 50 <= values(messages)["cs"] < 1000
        assert values(messages)["migrations"] == "<not permitted>"
        assert "perf_event_paranoid" in messages and rows(messages)[0]["source"] == "resource usage"
        assert values(stat("--no-inherit", "./workers", 2, 0, 1))["cs"] == "<not permitted>"
        with waiting(folder / "workers", 2, 0, 30, **options) as (process, pipes):
            assert 50 <= values(stat("-p", process.pid, *LET_WORK, **pipes))["cs"] < 1000


@needs_root
def test_another_users_process_is_refused(workers):
    with unprivileged() as (folder, options), waiting(workers, 1, 0, 0) as (process, _):
        refusal = run(folder / "sonde", "stat", "-p", process.pid, status=1, **options).stderr
    assert re.search("another user|forbids any use", refusal) and refusal.count("\n") == 1


@pytest.mark.parametrize("code", ["EPERM", "ENOSYS"])
def test_resource_usage_stands_in_under_seccomp(program, workers, code):
    denied = (program("deny.c"), f"perf_event_open={code}", SONDE, "stat", "-j")
    messages = run(*denied, workers, 2, 2000, 0).stderr
    found = values(messages)
    assert 4000 < found["page-faults"] < 4300 and found["task-clock"] > 0
    assert found["cycles"] == "<not permitted>"
    warning, = (line for line in messages.splitlines() if line.startswith("sonde:"))
    assert "seccomp" in warning and "missing: cycles" in warning
    assert values(run(*denied, "-e", "faults:k", "true").stderr) == {"faults:k": "<not permitted>"}
    assert "seccomp" in run(*denied, "--backend", "kernel", "true", status=1).stderr
