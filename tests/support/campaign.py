"""Runs libFuzzer targets, each from its seeds and from what earlier runs found."""

import argparse
import contextlib
import math
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import seeds

RSS_LIMIT_MB = 2048
# Sanitizers and coverage make a target several times slower than the command.
TIMEOUT_S = 60


def prepare(target, folder):
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    if not any((folder / "corpus").iterdir()):
        with contextlib.chdir(folder):
            for number, seed in enumerate(seeds.BY_TARGET.get(target, list)()):
                Path("corpus", f"seed-{number}").write_bytes(seed)


def run_once(program, folder, seconds):
    """Returns the wait status, the CPU time and the number of inputs."""
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(
            [program, "corpus", f"-max_total_time={seconds}", f"-rss_limit_mb={RSS_LIMIT_MB}",
             f"-timeout={TIMEOUT_S}", "-print_final_stats=1"], cwd=folder, stdout=log, stderr=log)
    _, status, usage = os.wait4(process.pid, 0)
    inputs = re.findall(r"executed_units: (\d+)", (folder / "log").read_text(errors="replace"))
    return status, usage.ru_utime + usage.ru_stime, int(inputs[-1]) if inputs else 0


def fuzz(program, folder, seconds):
    """Returns whether nothing was found. libFuzzer goes by the wall clock, so on a busy machine it
    is started again until it has had its CPU time."""
    status = cpu_s = inputs = 0
    while not status and cpu_s < seconds:
        status, more_s, more = run_once(program, folder, math.ceil(seconds - cpu_s))
        cpu_s += more_s
        inputs += more
    print(f"{program.name:<14}{cpu_s:6.0f} s of CPU{inputs:>13,} inputs"
          f"  {f'FAILED: see {folder}/log' if status else 'ok'}", flush=True)
    return not status


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with libFuzzer")
    parser.add_argument("targets", nargs="*", help="the default is all of them")
    parser.add_argument("--seconds", type=int, default=600, help="of CPU time, for each target")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_intermixed_args()
    programs, runs = (arguments.build.resolve() / name for name in ("fuzz", "runs"))
    targets = arguments.targets or sorted(path.name for path in programs.iterdir()
                                          if path.is_file())
    for target in targets:
        prepare(target, runs / target)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = list(pool.map(lambda name: fuzz(programs / name, runs / name, arguments.seconds),
                              targets))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
