"""A long recording of a job that forks all the time. ENDURANCE_SECONDS sets its length."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from ..harness import ROOT, Bench, run
from ..workloads import sample_count

DEFAULT_SECONDS = 600
FORKS_PER_BURST = 32
BURST_INTERVAL_S = 0.1
ALLOWED_GROWTH_MB = 2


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


def main(bench: Bench) -> None:
    seconds = float(os.environ.get("ENDURANCE_SECONDS", DEFAULT_SECONDS))
    crowd = bench.prepared("crowd", lambda path: run(
        "gcc", "-D_GNU_SOURCE", "-O2", "-pthread", ROOT / "tests/programs/crowd.c", "-o", path))
    output = bench.folder / "endurance.data"
    try:
        seen = watch([bench.sonde, "record", "-g", "-q", "-o", output, "nice", crowd, "forks",
                      FORKS_PER_BURST], seconds)
        samples = sample_count(bench, output)
    finally:
        output.unlink(missing_ok=True)
    fifth = max(1, len(seen) // 5)
    early, late = (Holdings(max(one.descriptors for one in part), max(one.own_mb for one in part))
                   for part in (seen[:fifth], seen[-fifth:]))
    print(f"{len(seen) * FORKS_PER_BURST} forks and {samples} samples in {seconds:g} s")
    bench.show("record -g of forks, descriptors: last fifth against first", str(late.descriptors),
               str(early.descriptors), "", "no more", late.descriptors <= early.descriptors)
    bench.show("record -g of forks, own memory: last fifth against first", f"{late.own_mb:.1f} MB",
               f"{early.own_mb:.1f} MB", f"{late.own_mb - early.own_mb:+.1f} MB",
               f"<= +{ALLOWED_GROWTH_MB} MB", late.own_mb - early.own_mb <= ALLOWED_GROWTH_MB)
