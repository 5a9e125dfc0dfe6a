"""`sonde record` on the real kernel, with perf as the reader."""

import os
import re
import resource
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from support.commands import SONDE, info, need, perf, run, sonde
from support.recording import (closing, limit, needs_root, perf_column, record,
                               record_tracepoints, sysctl, unprivileged)


@pytest.fixture
def endless(busy):
    """Starts recording a program that runs until its output is closed."""
    started = []

    def start(*options):
        process = subprocess.Popen([SONDE, "record", *options, busy, "forever"], text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        started.append(process)
        return process

    yield start
    for process in started:
        process.stdout.close()
        process.stderr.close()
        process.wait(timeout=60)


@pytest.mark.parametrize("options", ["", "-z", "-g", "-g -z9", "--call-graph fp",
                                     "--call-graph dwarf,4096", "-e cpu-clock -c 500000"])
def test_perf_reads_the_same_samples(busy, options):
    result = record(*options.split(), busy, "spin", 100)
    symbols = perf_column("sym")
    assert sum(symbols.values()) == result.samples == info()["samples"]
    assert symbols["inner"] > result.samples / 2 > 10


def test_call_graphs_are_stored_unwound(busy):
    result = record("-g", busy, "spin", 200)
    attributes = perf("evlist", "-v").stdout
    assert "CALLCHAIN" in attributes and "_USER" not in attributes
    script = perf("script", "--no-inline", "-F", "ip,sym").stdout
    whole = re.findall(r" inner\n.* outer\n.* main\n(?:.+\n)*.* _start\n", script)
    assert len(whole) > result.samples * 0.7
    assert result.complete_percent > 90


def test_perf_unwinds_stored_stacks(busy):
    result = record("--call-graph", "dwarf", busy, "spin", 100)
    script = perf("script", "--no-inline", "-F", "ip,sym").stdout
    assert len(re.findall(r" inner\n.* outer\n.* main\n", script)) > result.samples * 0.7


@needs_root
def test_perf_names_kernel_functions(busy):
    record("-e", "cpu-clock:k", "-F", 5000, busy, "faults", 10000)
    symbols = perf_column("sym")
    assert symbols["[unknown]"] < sum(symbols.values()) / 10
    assert "[kernel.kallsyms]" in perf("buildid-list").stdout


def test_the_header_has_the_build_id(busy):
    record(busy, "spin", 30)
    build_id = re.search(r"Build ID: (\w+)", run(need("readelf"), "-n", busy).stdout)[1]
    assert f"{build_id} {busy}" in perf("buildid-list").stdout


def test_children_are_followed(busy):
    record("-e", "cpu-clock", "sh", "-c", f"{busy} children 3 30; true")
    assert sum(count > 10 for count in perf_column("pid").values()) == 3
    assert perf_column("comm").most_common(1)[0][0] == "busy"


def test_200_threads_that_start_at_once(busy):
    result = record("-g", "-e", "cpu-clock", busy, "threads", 200, 5)
    assert info()["records"]["FORK"] == 200 or result.lost
    assert len(perf_column("tid")) >= 200 or result.lost


def test_a_period_is_kept(busy):
    assert 49 <= record("-e", "page-faults:u", "-c", 100, busy, "faults", 5000).samples + 1 <= 55


def test_terms_outrank_options(busy):
    record("-e", "faults/period=1000,name=rare/u,faults/name=often/u", "-c", 10, busy, "faults",
           5000)
    events = perf_column("event")
    assert 1 <= events["rare"] <= 5 and 480 <= events["often"] <= 530


def test_leader_sampling(busy):
    result = record("-e", "{cpu-clock,task-clock}:uS", busy, "spin", 50)
    events = perf_column("event")
    assert events["cpu-clock"] == events["task-clock"] == result.samples > 10


def test_breakpoint(busy):
    address = re.search(r"(\w+) B watched", run(need("nm"), busy).stdout)[1]
    done = sonde("record", "-e", f"mem:0x{address}/8:w:u", busy, "calls", 123,
                 status=None)
    if "no PMU" in done.stderr:
        pytest.skip("this machine has no breakpoint registers")
    assert closing(done.stderr).samples == 123


@needs_root
def test_perf_prints_tracepoint_fields():
    mounts = Path("/proc/mounts").read_text().count("tracefs")
    record_tracepoints("-e", "sched:sched_process_ex*", "/bin/true")
    script = perf("script").stdout
    assert "sched_process_exec: filename=/bin/true" in script
    assert "sched_process_exit: comm=true" in script
    assert Path("/proc/mounts").read_text().count("tracefs") == mounts


def test_kept_plus_lost_is_what_happened(busy):
    """The command stops the recorder while it works, so that the ring is sure to overflow."""
    address = re.search(r"(\w+) B watched", run(need("nm"), busy).stdout)[1]
    done = sonde("record", "-m", 1, "-e", f"dummy:u,mem:0x{address}/8:w:u", "sh", "-c",
                 f"kill -STOP $PPID; {busy} calls 2000; kill -CONT $PPID", status=None)
    if "no PMU" in done.stderr or "cannot count lost" in done.stderr:
        pytest.skip(done.stderr.strip())
    report = perf("report", "--stats").stdout.split("mem:")[1]
    counts = dict(re.findall(r"(\w+) events: +(\d+)", report))
    assert int(counts.get("SAMPLE", 0)) + int(counts["LOST_SAMPLES"]) == 2000
    assert closing(done.stderr).lost == info()["lost_samples"] >= int(counts["LOST_SAMPLES"])


@pytest.mark.parametrize("script, status", [("exit 7", 7), ("kill -USR1 $$", 128 + signal.SIGUSR1)])
def test_the_status_is_passed_on(script, status):
    assert sonde("record", "-q", "sh", "-c", script, status=status).stderr == ""
    assert info()["finished"]


def test_the_command_inherits_nothing_of_ours():
    script = "ls /proc/$$/fd; grep -E '^Sig(Blk|Ign)' /proc/self/status"
    assert sonde("record", "sh", "-c", script).stdout == run("sh", "-c", script).stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_finishes_the_file(endless, number):
    process = endless()
    pid = int(process.stdout.readline())
    process.send_signal(number)
    assert process.wait(timeout=60) == 128 + number
    assert closing(process.stderr.read()).samples == sum(perf_column("tid").values()) > 0
    assert not Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("options", [["-g"], ["-z"]])
def test_samples_survive_sigkill(endless, options):
    process = endless(*options)
    for _ in range(14):
        process.stdout.readline()
    process.kill()
    process.wait()
    assert info()["samples"] > 50 and not info()["finished"]


def test_a_size_limit_stops_cleanly(busy):
    done = sonde("record", "-F", 10000, busy, "spin", 60000, status=1,
                 preexec_fn=limit(resource.RLIMIT_FSIZE, 20000))
    assert "File too large" in done.stderr
    assert info()["samples"] > 100


def test_a_full_disk_is_an_error():
    assert "No space left" in sonde("record", "-o", "/dev/full", "true", status=1).stderr


def test_standard_output_carries_only_the_recording(busy):
    with open("piped", "wb") as out:
        done = sonde("record", "-o", "-", "sh", "-c", f"echo hello; {busy} spin 30", stdout=out)
    assert "hello" in done.stderr
    assert sum(perf_column("tid", "piped").values()) == closing(done.stderr).samples


def test_the_earlier_file_is_kept():
    Path("perf.data").write_text("earlier")
    record("true", umask=0)
    assert sorted(os.listdir()) == ["perf.data", "perf.data.old"]
    assert Path("perf.data.old").read_text() == "earlier"
    assert stat.S_IMODE(os.stat("perf.data").st_mode) == 0o600


@pytest.mark.parametrize("argv, status, message", [
    ("no-such-command", 1, "no such command in PATH"),
    ("./perf.data", 1, "Permission denied"),
    ("-o missing/out true", 1, "cannot create missing/out"),
    ("-o . true", 1, "Is a directory"),
    ("-e software/config=9999/ true", 1, "cannot open software/config=9999/"),
    ("-e cpu-clock --call-graph lbr true", 1, "keeps no record of branches"),
    ("-e faults,cpu-clok true", 2, "column 8 of 'faults,cpu-clok'; did you mean 'cpu-clock'?"),
    ("-F 9 -c 9 true", 2, "cannot both"),
    ("--call-graph dwarf,70000 true", 2, "at most 65528"),
    ("--call-graph sideways true", 2, "expected auto, fp"),
    ("-m 4X true", 2, "number of pages"),
    ("-z23 true", 2, "at most 22"),
    ("-j any,sideways true", 2, "expected kinds such as"),
    ("-e cpu-clock -b true", 1, "keeps no record of branches"),
    ("-k sundial true", 2, "expected monotonic"),
    ("-P --no-period true", 2, "cannot both"),
    ("--max-overhead 0 true", 2, "above 0"),
    ("--switch-output=5 true", 2, "expected signal, a size"),
    ("--switch-output -o /dev/null true", 1, "needs a regular file"),
    ("--overwrite -o missing/out true", 1, "cannot create missing/out"),
    ("-p 2147483647", 1, "no process 2147483647"),
    ("-g", 2, "name a command"),
])
def test_a_failure_to_start_changes_nothing(argv, status, message):
    Path("perf.data").write_text("earlier")
    assert message in sonde("record", *argv.split(), status=status).stderr
    assert os.listdir() == ["perf.data"] and Path("perf.data").read_text() == "earlier"


def test_a_named_event_is_not_swapped():
    done = sonde("record", "-e", "cycles:u", "true", status=None)
    if done.returncode:
        assert "no hardware counter" in done.stderr and not os.listdir()
    else:
        assert perf("evlist").stdout.split() == ["cycles:u"]


def test_too_few_descriptors():
    done = sonde("record", "-e", ",".join(["faults:u"] * 40), "true", status=1,
                 preexec_fn=limit(resource.RLIMIT_NOFILE, 32))
    assert "all 32 file descriptors" in done.stderr and "ulimit -n" in done.stderr


@pytest.mark.skipif(sysctl("perf_event_paranoid") != 2, reason="perf_event_paranoid is not 2")
class TestUnprivileged:
    def test_user_stacks_are_recorded(self, busy):
        with unprivileged(busy) as (folder, options):
            done = run("./sonde", "record", "-g", "./busy", "spin", 200, **options)
            assert "only user space is measured: kernel.perf_event_paranoid is 2" in done.stderr
            assert closing(done.stderr).complete_percent > 90
            assert perf_column("sym", folder / "perf.data").most_common(1)[0][0] == "inner"
            assert all(name.endswith(":u") for name in perf_column("event", folder / "perf.data"))

    @pytest.mark.parametrize("event", ["cpu-clock:k", "context-switches"])
    def test_kernel_events_are_refused(self, event):
        with unprivileged() as (_, options):
            done = run("./sonde", "record", "-e", event, "true", status=1, **options)
        assert "forbids watching the kernel" in done.stderr

    def test_low_memlock_limit(self, busy):
        with unprivileged(busy) as (_, options):
            done = run("./sonde", "record", "-g", "./busy", "spin", 100, **options,
                       preexec_fn=limit(resource.RLIMIT_MEMLOCK, 64 * 1024))
        assert re.search(r"using rings of \d+ KiB.*ulimit -l is 64 KiB", done.stderr)
        assert closing(done.stderr).samples > 20
