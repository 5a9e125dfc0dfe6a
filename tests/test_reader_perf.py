"""Reading what perf records on this machine, compared with what perf makes of it."""

import sys

import pytest

from support.commands import info, perf
from support.listing import samples

# The shell works too, because with the modifier S its children are not followed.
WORK = ["sh", "-c", "for i in 1 2 3; do head -c 8M /dev/zero | md5sum & done >/dev/null; "
        "while [ $i -lt 5000 ]; do i=$((i + 1)); done; wait"]
QUICK = ["--no-bpf-event", "--no-buildid", "-q", "-F", "5000"]


def record(*options, work=WORK, **redirection):
    done = perf("record", *QUICK, *options, "--", *work, status=None, **redirection)
    if done.returncode:
        pytest.skip(f"perf cannot record here: {done.stderr.strip()[:80]}")


def as_perf_reads():
    printed = perf("script", "-i", "perf.data", "--ns", "-G", "-F", "tid,time,period,ip").stdout
    rows = (line.replace(":", "").replace(".", "").split() for line in printed.splitlines())
    return [(int(time), int(tid), int(period), int(ip, 16)) for tid, time, period, ip in rows]


def check_against_perf():
    ours = [(sample.time, sample.tid, sample.period, sample.ip) for sample in samples()]
    assert ours and sorted(ours) == sorted(as_perf_reads())
    assert info()["finished"]


@pytest.mark.parametrize("options", [
    "-e cpu-clock:u -g -m 8",
    "-e cpu-clock:u -g -z",
    "-e cpu-clock:u --threads",
    "-e cpu-clock:u --threads -z",
    "-e {cpu-clock,page-faults}:uS",
    "-e cpu-clock:u,page-faults:u -d -W -R --sample-cpu --data-page-size --code-page-size "
    "--transaction --call-graph dwarf,512",
    "-e cpu-clock:u --overwrite -m 4",
])
def test_same_samples_as_perf(options):
    record(*options.split(), "-o", "perf.data")
    check_against_perf()


def test_pipe():
    with open("perf.data", "wb") as out:
        record("-e", "cpu-clock:u", "-o", "-", stdout=out)
    check_against_perf()
    assert (info()["format"], info()["events"][0]["name"]) == ("pipe", "cpu-clock:u")


@pytest.mark.parametrize("options", [[], ["-z"]])
def test_killed_perf(options):
    # The workload waits for samples to reach the file, then kills its parent, which is perf.
    killer = ("import os, time\nparent, end = os.getppid(), time.time() + 20\n"
              "while os.path.getsize('perf.data') < 20000 and time.time() < end: pass\n"
              "if os.readlink(f'/proc/{parent}/exe').count('perf'): os.kill(parent, 9)")
    done = perf("record", *QUICK, "-e", "cpu-clock:u", "-m", "2", "-o", "perf.data", *options,
                "--", sys.executable, "-c", killer, status=None)
    if done.returncode != -9:
        pytest.skip("perf cannot record here")
    described = info()
    assert described["samples"] > 100 and not described["finished"]
