"""What counting and sampling cost under emulation, against plain QEMU."""

from ..harness import ROOT, Bench, compare, run


def main(bench: Bench) -> None:
    source = ROOT / "bench" / "programs" / "sort_and_print.c"
    program = bench.prepared("sort-and-print-arm64", lambda path: run(
        "aarch64-linux-gnu-gcc", "-O2", "-static", source, "-o", path))
    jobs: dict[str, list[object]] = {
        "stat": ["stat"],
        "record -g": ["record", "-g", "-o", bench.folder / "emulated.data"],
    }
    commands = [[bench.sonde, *job, "--emulate", program] for job in jobs.values()]
    alone, *costs = compare(["qemu-aarch64", program], *commands, runs=3)
    for name, cost in zip(jobs, costs):
        bench.at_most(f"emulation: {name} against plain QEMU, CPU", cost.cpu_s, alone.cpu_s, 3)
