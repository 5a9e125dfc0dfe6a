"""What sampling with ptrace costs the program, at 999 Hz."""

from ..harness import Bench, compare
from ..workloads import compile_templates, parallel_build


def main(bench: Bench) -> None:
    record = [bench.sonde, "record", "--backend", "core", "-g", "-o", bench.folder / "timer.data"]
    for name, job in ("g++", compile_templates()), ("make -j2", parallel_build()):
        recorded, alone = compare([*record, *job], job, runs=9)
        bench.at_most(f"timer: record -g of {name} against the job alone, wall", recorded.wall_s,
                      alone.wall_s, 1.06)
