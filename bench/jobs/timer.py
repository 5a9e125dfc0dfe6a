"""What sampling with ptrace costs the program, at 999 Hz."""

from ..harness import Bench
from ..workloads import compile_templates, parallel_build


def main(bench: Bench) -> None:
    record = [bench.sonde, "record", "--backend", "core", "-g", "-o", bench.folder / "timer.data"]
    for name, job in ("g++", compile_templates()), ("make -j2", parallel_build()):
        bench.slows_at_most(f"timer: record -g of {name} against the job alone, wall",
                            [*record, *job], job, 6, pairs=12)
