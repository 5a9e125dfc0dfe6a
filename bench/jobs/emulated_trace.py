"""Tracing under emulation against plain QEMU, and decoding that trace against OpenCSD."""

import json
import shutil
from pathlib import Path

from ..harness import ROOT, Bench, compare, measure, run
from . import trace

ARM64, ARM = "aarch64-linux-gnu", "arm-linux-gnueabihf"
TRACERS = [("etm4", ARM64, "qemu-aarch64"), ("etm3", ARM, "qemu-arm"), ("ptm", ARM, "qemu-arm")]
ROUNDS = 100
BILLION = 10**9


def workload(bench: Bench, triple: str) -> Path:
    return bench.prepared(f"library_calls-{triple}", lambda path: run(
        f"{triple}-gcc", "-O2", "-static", ROOT / "bench/programs/library_calls.c", "-o", path))


def recording(bench: Bench, path: Path, *options: object) -> list[object]:
    return [bench.sonde, "record", "--emulate", "-e", "cs_etm//u", "-o", path, *options]


def instructions(bench: Bench, path: Path) -> int:
    summary = json.loads(run(bench.sonde, "decode", "-i", path, "--json"))
    if summary["gaps"]:
        raise SystemExit(f"{path} has {summary['gaps']} gaps")
    return int(summary["instructions"])


def measure_tracing(bench: Bench) -> None:
    path = bench.folder / "emulated-trace.data"
    for name, triple, qemu in TRACERS:
        command = [workload(bench, triple), ROUNDS]
        traced = recording(bench, path, f"--emulate-with=source={name}", "--", *command)
        ours, plain = compare(traced, [qemu, *command], runs=trace.RUNS)
        instructions(bench, path)
        bench.at_most(f"tracing with {name} / plain QEMU", ours.cpu_s, plain.cpu_s, 3)
        bench.at_most(f"tracing with {name} / plain QEMU, wall time", ours.wall_s, plain.wall_s, 3)


def measure_decoding(bench: Bench) -> None:
    binary, path = workload(bench, ARM64), bench.folder / "emulated-billion.data"
    command = recording(bench, path, "--per-thread", "--", binary)
    run(*command, ROUNDS)
    run(*command, int(1.02 * BILLION * ROUNDS / instructions(bench, path)) + 1)
    if instructions(bench, path) < BILLION:
        raise SystemExit(f"{path} holds fewer than a billion instructions")

    report: list[object] = [bench.sonde, "report", "-i", path]
    bench.at_most("a billion emulated instructions, memory", measure(report).peak_mb,
                  trace.MEMORY_LIMIT_MB, 1, "MB")

    frames = bench.folder / "emulated-billion.frames"
    library = trace.peer_on(trace.build_peer(bench), path, frames, binary)
    iterator = [bench.build / "examples" / "count_instructions", path]
    exact, ranges = compare([*report, "--jobs", 1], iterator, runs=trace.RUNS)
    theirs = measure(library)
    bench.at_least("a billion emulated instructions, exact profile / OpenCSD", exact.cpu_s,
                   theirs.cpu_s, 40)
    bench.at_least("a billion emulated instructions, every range / OpenCSD", ranges.cpu_s,
                   theirs.cpu_s, 20)
    for large in (path, frames):
        large.unlink()


def main(bench: Bench) -> None:
    if not all(shutil.which(qemu) and shutil.which(f"{triple}-gcc") for _, triple, qemu in TRACERS):
        print("Skipping emulated trace: run tools/install-packages demo-trace.")
        return
    measure_tracing(bench)
    measure_decoding(bench)
