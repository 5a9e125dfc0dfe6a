"""The flight recorder and --switch-output: every file stands by itself."""

import re
import signal
from pathlib import Path

import pytest

from support.commands import BUILD, SONDE, folded, info, perf, run, share, sonde
from support.recording import closing, perf_column, record


def stamped(name="perf.data"):
    files = sorted(Path().glob(f"{name}.*"))
    assert all(re.fullmatch(r"\.\d{16}", path.suffix) for path in files)
    return files


def times(recording):
    return set(perf("script", "-i", recording, "-G", "--ns", "-F", "time").stdout.split())


def next_summary(recorder):
    return closing(next(line for line in recorder.stderr if "wrote" in line))


@pytest.mark.parametrize("options, most", [
    ("--overwrite -m 1", 110),
    ("--overwrite -m 64 -g", 40),
    ("--overwrite -m 64 --call-graph dwarf -z", 40),
    ("-g", 10 ** 6),
])
def test_dumps_have_names_and_share_no_sample(spawn, busy, options, most):
    recorder = spawn(SONDE, "record", "-F", 4000, "-e", "cpu-clock:u", "--switch-output",
                     *options.split(), "sh", "-c", f"{busy} spin 60; echo; read x; " * 2 + "true")
    for _ in range(2):
        recorder.stdout.readline()
        recorder.send_signal(signal.SIGUSR2)
        assert 10 < next_summary(recorder).samples <= most * len(Path(
            "/proc/stat").read_text().split("\ncpu")[1:])
        print(file=recorder.stdin, flush=True)
    assert recorder.wait(timeout=60) == 0
    first, second, last = stamped()
    assert not times(first) & times(second) and info(last)["samples"] < 10
    for dump in first, second:
        stacks = folded(dump)
        assert share(stacks, lambda stack: (stack[0], stack[-1]) == ("busy", "inner")) > 0.7
        assert options.endswith("1") or share(stacks, lambda stack: "main" in stack) > 0.7
        assert perf_column("sym", dump).most_common(1)[0][0] == "inner"


def test_a_flight_recorder_dumps_the_latest_at_exit(busy, crowd):
    record("--overwrite", "-m", 1, "-F", 5000, "-e", "cpu-clock:u", "taskset", "-c",
           Path("/proc/self/stat").read_text().split()[38], "sh", "-c",
           f"{busy} spin 50; {crowd} 1 60")
    assert share(folded(), lambda stack: stack[-1] == "toil") > 0.8
    assert "inner" not in perf_column("sym") and not stamped()


def test_old_side_band_records_are_folded(program):
    """The program maps its own file far more often than the history has room for."""
    record("--overwrite", "-e", "cpu-clock:u", "-g", program("remapper.c"), 60000)
    assert info()["records"]["MMAP2"] < 50000
    assert share(folded(), lambda stack: stack[0] == "remapper" and "main" in stack) > 0.9


@pytest.mark.parametrize("when, pause_s", [("8K", 0), ("1s", 1.1)])
def test_switching_by_size_and_time(busy, when, pause_s):
    done = sonde("record", "-F", 4000, f"--switch-output={when}", "sh", "-c",
                 f"sleep {pause_s}; {busy} spin 150")
    files = stamped()
    assert len(files) >= 2 and not Path("perf.data").exists()
    assert [info(path)["samples"] for path in files] == [
        closing(line).samples for line in done.stderr.splitlines() if "wrote" in line]
    assert max(share(stacks, lambda stack: stack[-1] == "inner")
               for stacks in map(folded, files[1:]) if stacks) > 0.7


def test_the_example_records_itself():
    printed = run(BUILD / "examples" / "flight_recorder").stdout
    (dump,) = stamped("flight.data")
    assert f"{dump} has {info(dump)['samples']} samples" in printed
    assert share(folded(dump), lambda stack: "main" in stack and "serve" in stack) > 0.5
