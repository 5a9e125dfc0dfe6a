"""Runs the jobs of bench/jobs, or those named, and fails if one misses its requirement."""

import argparse
import importlib
import os
import sys
from pathlib import Path

from .harness import ROOT, Bench


def main() -> int:
    jobs = sorted(path.stem for path in (ROOT / "bench" / "jobs").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(jobs))
    arguments = parser.parse_args()
    for unknown in set(arguments.jobs) - set(jobs):
        parser.error(f"there is no job '{unknown}'; choose from {', '.join(jobs)}")

    os.environ["PERF_CONFIG"] = os.devnull
    os.environ.pop("DEBUGINFOD_URLS", None)
    bench = Bench(arguments.build.resolve())
    bench.folder.mkdir(exist_ok=True)
    os.environ["XDG_CACHE_HOME"] = str(bench.folder)
    bench.show("Job (CPU time unless stated)", "sonde", "peer", "ratio", "required", True)
    for job in arguments.jobs or jobs:
        importlib.import_module(f"bench.jobs.{job}").main(bench)
    return 1 if bench.missed else 0


sys.exit(main())
