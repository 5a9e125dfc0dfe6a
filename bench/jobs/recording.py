"""What recording costs: its start and end, and the slowing of a real job."""

import re

from ..harness import Bench, compare, run
from ..workloads import compile_templates, parallel_build


def main(bench: Bench) -> None:
    output = bench.folder / "recorded.data"
    ours, peer = compare([bench.sonde, "record", "-o", output, "true"],
                         [*bench.perf, "record", "--no-bpf-event", "-o", output, "true"], runs=9)
    bench.at_least("record true, wall time", ours.wall_s, peer.wall_s, 5)

    for name, job in ("g++", compile_templates()), ("make -j2", parallel_build()):
        recorded, alone = compare([bench.sonde, "record", "-g", "-o", output, *job], job, runs=9)
        bench.at_most(f"record -g of {name} against the job alone, wall time", recorded.wall_s,
                      alone.wall_s, 1.05)
        summary = run(bench.sonde, "report", "-i", output, "--no-children", "-g", "none")
        complete = float(re.findall(r"([\d.]+)% complete", summary)[0])
        bench.show(f"record -g of {name}, complete stacks", f"{complete}%", "", "", ">= 98%",
                   complete >= 98)

    script = [bench.sonde, "script", "-i", output]
    with_inlines, without = compare(script, [*script, "--no-inline"], runs=9)
    bench.at_most("script of make -j2, with inlines against without", with_inlines.cpu_s,
                  without.cpu_s, 2)
