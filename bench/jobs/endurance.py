"""A long recording of a job that forks all the time. ENDURANCE_SECONDS sets its length."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

from ..harness import ROOT, Bench, run
from ..workloads import sample_count

DEFAULT_SECONDS = 600
FORKS_PER_BURST = 24
BURST_INTERVAL_S = 0.1
# The recorder keeps each distinct address of the samples, to save its symbol. At the lower rate
# there are next to none, so that what the forks themselves cost is seen.
FREQUENCIES_HZ = (4000, 5)
SAMPLE_BYTES = 400
SLACK_MB = 0.5


class Holdings(NamedTuple):
    descriptors: int
    own_mb: float


def holdings(pid: int) -> Holdings:
    """Own memory leaves out the rings and the mapped binaries, which are the kernel's pages."""
    own_kb = re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return Holdings(len(os.listdir(f"/proc/{pid}/fd")), int(own_kb) / 1024)


def watch(command: list[object], seconds: float) -> list[Holdings]:
    """Asks the job for bursts of forks, and looks at the recorder after each."""
    seen, end = [], time.monotonic() + seconds
    with subprocess.Popen([str(word) for word in command], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0) as recorder:
        assert recorder.stdin and recorder.stdout
        while recorder.stdout.readline() and time.monotonic() < end:
            time.sleep(BURST_INTERVAL_S)
            seen.append(holdings(recorder.pid))
            recorder.stdin.write(b"\n")
    if recorder.returncode:
        sys.exit(f"the recorder ended with {recorder.returncode}")
    return seen


def judge(bench: Bench, seen: list[Holdings], samples: int) -> None:
    """Compares the last fifth of a recording with the second. The first fills the caches."""
    fifth = len(seen) // 5
    early, late = (Holdings(median_high(one.descriptors for one in part),
                            median_high(one.own_mb for one in part))
                   for part in (seen[fifth:2 * fifth + 1], seen[-fifth:]))
    job = f"record -g, {len(seen) * FORKS_PER_BURST} forks, {samples} samples"
    growth_mb, allowed_mb = late.own_mb - early.own_mb, SLACK_MB + samples * SAMPLE_BYTES / 2**20
    bench.show(f"{job}, descriptors", str(late.descriptors), str(early.descriptors), "", "no more",
               late.descriptors <= early.descriptors)
    bench.show(f"{job}, own memory", f"{late.own_mb:.1f} MB", f"{early.own_mb:.1f} MB",
               f"{growth_mb:+.1f} MB", f"<= +{allowed_mb:.1f} MB", growth_mb <= allowed_mb)


def main(bench: Bench) -> None:
    seconds = float(os.environ.get("ENDURANCE_SECONDS", DEFAULT_SECONDS))
    crowd = bench.prepared("crowd", lambda path: run(
        "gcc", "-D_GNU_SOURCE", "-O2", "-pthread", ROOT / "tests/programs/crowd.c", "-o", path))

    def record(frequency_hz: int) -> tuple[list[Holdings], int]:
        output = bench.folder / f"endurance-{frequency_hz}.data"
        try:
            return (watch([bench.sonde, "record", "-g", "-q", "-F", frequency_hz, "-o", output,
                           "nice", crowd, "forks", FORKS_PER_BURST], seconds),
                    sample_count(bench, output))
        finally:
            output.unlink(missing_ok=True)

    with ThreadPoolExecutor() as pool:
        for seen, samples in pool.map(record, FREQUENCIES_HZ):
            judge(bench, seen, samples)
