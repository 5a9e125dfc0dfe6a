"""Timing whole process trees, and comparing the results with what is required."""

import ctypes
import math
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Sequence

ROOT = Path(__file__).resolve().parents[1]
PR_SET_CHILD_SUBREAPER = 36
RESET_PEAK_MEMORY = "5"

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_mb: float


def run(*command: object) -> str:
    """Runs a preparing step, and returns its output."""
    done = subprocess.run([str(word) for word in command], stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def measure(command: Command) -> Cost:
    """Runs a command with its output thrown away. Counts every process that it starts."""
    # Orphans come to us, so that a process which nobody waited for is counted too.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    # A child's peak memory starts at ours, which this brings down to what we hold now.
    Path("/proc/self/clear_refs").write_text(RESET_PEAK_MEMORY)
    words = [str(word) for word in command]
    silence = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in range(3)]
    started = time.perf_counter()
    child = os.posix_spawnp(words[0], words, os.environ, file_actions=silence)
    cpu_s = wall_s = peak_mb = 0.0
    while True:
        try:
            pid, status, usage = os.wait4(-1, 0)
        except ChildProcessError:
            return Cost(cpu_s, wall_s, peak_mb)
        cpu_s += usage.ru_utime + usage.ru_stime
        peak_mb = max(peak_mb, usage.ru_maxrss / 1024)
        if pid == child:
            wall_s = time.perf_counter() - started
            if status:
                sys.exit(f"{' '.join(words)} ended with {os.waitstatus_to_exitcode(status)}")


def compare(*commands: Command, runs: int = 5) -> list[Cost]:
    """The median cost of each command. They take turns, so that drift hits all alike."""
    rounds = [[measure(command) for command in commands] for _ in range(runs)]
    return [Cost(statistics.median(cost.cpu_s for cost in costs),
                 statistics.median(cost.wall_s for cost in costs),
                 statistics.median(cost.peak_mb for cost in costs)) for costs in zip(*rounds)]


@dataclass
class Bench:
    build: Path
    missed: list[str] = field(default_factory=list)

    @property
    def sonde(self) -> Path:
        return self.build / "sonde"

    @property
    def folder(self) -> Path:
        return self.build / "bench-data"

    @property
    def perf(self) -> list[object]:
        return ["perf", "--buildid-dir", self.folder / "buildids"]

    def prepared(self, name: str, make: Callable[[Path], object]) -> Path:
        """An input that is made once and kept in the build folder."""
        path, mark = self.folder / name, self.folder / f"{name}.ready"
        if not mark.exists():
            print(f"(making {name})", file=sys.stderr, flush=True)
            make(path)
            mark.touch()
        return path

    def show(self, job: str, ours: str, peer: str, result: str, required: str, met: bool) -> None:
        print(f"{job:<58}{ours:>12}{peer:>12}{result:>10}{required:>11}  {'' if met else 'MISSED'}"
              .rstrip(), flush=True)
        if not met:
            self.missed.append(job)

    def note(self, job: str, ours: float, peer: float, unit: str = "s") -> None:
        """Shows a ratio of which nothing is required."""
        self.show(job, f"{ours:.5g} {unit}", f"{peer:.5g} {unit}", f"{peer / ours:.1f}x", "", True)

    def at_least(self, job: str, ours: float, peer: float, times: float, unit: str = "s") -> None:
        """Requires that the peer costs so many times as much."""
        self.show(job, f"{ours:.5g} {unit}", f"{peer:.5g} {unit}", f"{peer / ours:.1f}x",
                  f">= {times:g}x", peer / ours >= times)

    def at_most(self, job: str, ours: float, base: float, times: float, unit: str = "s") -> None:
        """Requires that sonde costs no more than so many times a baseline."""
        self.show(job, f"{ours:.5g} {unit}", f"{base:.5g} {unit}", f"{ours / base:.3f}x",
                  f"<= {times:g}x", ours / base <= times)

    def slows_at_most(self, job: str, watched: Command, alone: Command, percent: float,
                      pairs: int) -> None:
        """Requires that a job's wall time grows by no more than a few percent. One run can vary by
        more than that, so this takes the median of many pairs, and shows its standard error."""
        times = []
        for number in range(pairs):
            step = 1 if number % 2 else -1
            times.append([measure(command).wall_s for command in (watched, alone)[::step]][::step])
        changes = [100 * (watched_s / alone_s - 1) for watched_s, alone_s in times]
        change = statistics.median(changes)
        error = statistics.stdev(changes) * math.sqrt(math.pi / 2 / pairs)
        watched_s, alone_s = map(statistics.median, zip(*times))
        self.show(job, f"{watched_s:.5g} s", f"{alone_s:.5g} s", f"{change:.1f}±{error:.1f}%",
                  f"< {percent:g}%", change < percent)
