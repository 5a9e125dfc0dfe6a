"""Reporting a recording of 2 GB. SCALE_MB sets another size."""

import os
import random
import struct
import sys
from array import array
from pathlib import Path

from ..harness import Bench, Cost, measure, run
from ..workloads import DEPTH, maze

DEFAULT_MB = 2048
MEMORY_MB = 500
SMALLER = 8
LINEAR_SLACK = 1.25

SAMPLE, FINISHED_ROUND = 9, 68
IP, TID, TIME, IDENTIFIER = 1, 2, 4, 1 << 16
FEATURES_OFFSET, HEADER_BYTES = 72, 104


class Original:
    """A real recording, taken apart. Places within `samples` count words."""

    def __init__(self, path: Path) -> None:
        self.data = data = path.read_bytes()
        attrs, _, self.start, size = struct.unpack_from("4Q", data, 24)
        fields = struct.unpack_from("Q", data, attrs + 24)[0]
        time_word = 1 + (fields & (IDENTIFIER | IP | TID)).bit_count()
        self.end = self.start + size
        self.samples = array("Q")
        self.times: list[int] = []
        self.callers: list[int] = []  # of each deep sample, a frame in the middle of its stack
        self.setup = b""
        at = self.start
        while at < self.end:
            kind, _, size = struct.unpack_from("IHH", data, at)
            if kind == SAMPLE and size > DEPTH * 8:
                self.times.append(len(self.samples) + time_word)
                self.samples.frombytes(data[at:at + size])
                self.callers.append(len(self.samples) - DEPTH // 2)
            elif kind != SAMPLE and not self.times:
                self.setup += data[at:at + size]
            at += size

    def repeat(self, path: Path, size_mb: int, distinct: bool) -> int:
        """Writes the samples again and again with later times, and returns how many."""
        samples, chance = array("Q", self.samples), random.Random(1)
        span_ns = samples[self.times[-1]] - samples[self.times[0]] + 1
        rounds = (size_mb << 20) // (8 * len(samples)) + 1
        with open(path, "wb") as file:
            file.write(self.data[:self.start] + self.setup)
            for _ in range(rounds):
                for at in self.times:
                    samples[at] += span_ns
                if distinct:
                    for at, other in zip(self.callers, chance.choices(self.callers,
                                                                      k=len(self.callers))):
                        samples[at], samples[at + 1] = self.samples[other:other + 2]
                file.write(samples.tobytes() + struct.pack("IHH", FINISHED_ROUND, 0, 8))
            end = file.tell()
            file.write(self.features_at(end))
            file.seek(48)
            file.write(struct.pack("Q", end - self.start))
        return rounds * len(self.times)

    def features_at(self, offset: int) -> bytearray:
        features = bytearray(self.data[self.end:])
        count = int.from_bytes(self.data[FEATURES_OFFSET:HEADER_BYTES], sys.byteorder).bit_count()
        for at in range(0, 16 * count, 16):
            old = struct.unpack_from("Q", features, at)[0]
            struct.pack_into("Q", features, at, old + (offset - self.end) * (old >= self.end))
        return features


def report_cost(bench: Bench, original: Original, size_mb: int, distinct: bool) -> tuple[Cost, int]:
    path = bench.folder / "scale.data"
    try:
        samples = original.repeat(path, size_mb, distinct)
        return measure([bench.sonde, "report", "--stdio", "-i", path]), samples
    finally:
        path.unlink(missing_ok=True)


def main(bench: Bench) -> None:
    size_mb = int(os.environ.get("SCALE_MB", DEFAULT_MB))
    original = Original(bench.prepared("scale-original.data", lambda path: run(
        bench.sonde, "record", "-e", "cpu-clock:u", "-c", 100_000, "--call-graph", "fp", "-o", path,
        maze(bench), 2)))
    for distinct in False, True:
        job = f"report of {size_mb} MB, {'all' if distinct else len(original.times)} stacks differ"
        (small, few), (large, many) = (report_cost(bench, original, size, distinct)
                                       for size in (size_mb // SMALLER, size_mb))
        growth = (large.cpu_s / many) / (small.cpu_s / few)
        bench.show(f"{job}, memory", f"{large.peak_mb:.0f} MB", "", "", f"< {MEMORY_MB} MB",
                   large.peak_mb < MEMORY_MB)
        bench.show(f"{job}, against 1/{SMALLER}", f"{large.cpu_s:.2f} s", f"{small.cpu_s:.2f} s",
                   f"{growth:.2f}x", f"<= {LINEAR_SLACK}x", growth <= LINEAR_SLACK)
