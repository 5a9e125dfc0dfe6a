"""Reading recordings: report and script against perf's, on files that perf recorded."""

import sys
from pathlib import Path

from ..harness import Bench, compare, measure, run
from ..workloads import compile_templates, maze, sample_count

PERIOD_NS = 50_000
SECONDS = 6
LEAST_SAMPLES = 100_000
LEAST_DWARF_SAMPLES = 39_000
# Ten times the samples may take this much longer for each sample, as they outgrow the caches.
LINEAR_SLACK = 2

FLAT = ["report", "--stdio", "--no-children", "-g", "none"]
GRAPH = ["report", "--stdio"]


def recording(bench: Bench, name: str, least: int, *arguments: object) -> tuple[Path, int]:
    path = bench.prepared(name, lambda path: run(
        *bench.perf, "record", "--no-bpf-event", "-e", "cpu-clock", "-o", path, *arguments))
    samples = sample_count(bench, path)
    if samples < least:
        sys.exit(f"{path} has {samples} samples, fewer than {least}; is the machine throttling?")
    return path, samples


def maze_recording(bench: Bench, name: str, scale: int, *options: str) -> tuple[Path, int]:
    return recording(bench, name, LEAST_SAMPLES * scale, "-c", PERIOD_NS, *options, maze(bench),
                     SECONDS * scale)


def against_perf(bench: Bench, job: str, path: Path, arguments: list[str], times: float) -> None:
    ours, peer = compare([bench.sonde, *arguments, "-i", path],
                         [*bench.perf, *arguments, "-i", path])
    bench.at_least(job, ours.cpu_s, peer.cpu_s, times)


def main(bench: Bench) -> None:
    plain, plain_samples = maze_recording(bench, "plain.data", 1)
    stacks, samples = maze_recording(bench, "stacks.data", 1, "-g")
    against_perf(bench, f"flat report, {plain_samples:,} samples", plain, GRAPH, 3)
    against_perf(bench, f"flat report, {samples:,} samples with stacks", stacks, FLAT, 3)
    ours, peer = compare(["env", "XDG_CACHE_HOME=/dev/null", bench.sonde, *GRAPH, "-i", plain],
                         [*bench.perf, *GRAPH, "-i", plain])
    bench.note("flat report without the cache of kernel names", ours.cpu_s, peer.cpu_s)
    against_perf(bench, "script", stacks, ["script"], 5)

    [ours] = compare([bench.sonde, *GRAPH, "-i", stacks])
    peer = measure([*bench.perf, *GRAPH, "-i", stacks])
    bench.at_least("report with call graphs", ours.cpu_s, peer.cpu_s, 50)
    bench.at_least("report with call graphs, memory", ours.peak_mb, peer.peak_mb, 20, "MB")

    large, large_samples = maze_recording(bench, "large.data", 10, "-g")
    for job, arguments in ("flat report", FLAT), ("script", ["script"]), ("call graphs", GRAPH):
        many, few = compare([bench.sonde, *arguments, "-i", large],
                            [bench.sonde, *arguments, "-i", stacks], runs=3)
        bench.at_most(f"{job}, a sample of {large_samples:,} against {samples:,}",
                      many.cpu_s / large_samples * 1e6, few.cpu_s / samples * 1e6, LINEAR_SLACK,
                      "us")

    dwarf, dwarf_samples = recording(bench, "dwarf.data", LEAST_DWARF_SAMPLES, "-F", 4000, "-m",
                                     4096, "--call-graph", "dwarf", *compile_templates(3))
    ours, peer = compare([bench.sonde, "script", "-i", dwarf],
                         [*bench.perf, "script", "--no-inline", "-i", dwarf], runs=3)
    bench.at_least(f"script, {dwarf_samples:,} DWARF samples, perf without inlines", ours.cpu_s,
                   peer.cpu_s, 4)
