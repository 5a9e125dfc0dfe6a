"""What recording costs: its start and end, and the slowing of a real job."""

import json
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

from ..harness import Bench, Command, compare, run
from ..workloads import compile_templates, parallel_build


def own_cpu_s(command: Command) -> float:
    """The CPU time of all of a process's threads, without that of its children."""
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        # This is how clock_getcpuclockid() names a process's clock. It ticks in nanoseconds.
        return time.clock_gettime(~process.pid << 3 | 2)


def lost_samples(bench: Bench, recording: Path) -> int:
    return int(json.loads(run(bench.sonde, "info", "-i", recording, "--json"))["lost_samples"])


def compare_recorders(bench: Bench, output: Path) -> None:
    options: Command = ["-e", "cpu-clock", "-F", 4000, "--call-graph", "fp", "-o", output,
                        *compile_templates()]
    recorders: list[Command] = [[bench.sonde, "record"], [*bench.perf, "record", "--no-bpf-event"]]
    rounds = [[(own_cpu_s([*recorder, *options]), lost_samples(bench, output))
               for recorder in recorders] for _ in range(3)]
    (our_s, our_lost), (peer_s, peer_lost) = (
        [statistics.median(values) for values in zip(*runs)] for runs in zip(*rounds))
    bench.at_least("record --call-graph fp of g++, the recorder's own CPU", our_s, peer_s, 2)
    bench.show("record --call-graph fp of g++, lost samples", str(our_lost), str(peer_lost), "",
               "<= perf", our_lost <= peer_lost)


def main(bench: Bench) -> None:
    output = bench.folder / "recorded.data"
    ours, peer = compare([bench.sonde, "record", "-o", output, "true"],
                         [*bench.perf, "record", "--no-bpf-event", "-o", output, "true"], runs=9)
    bench.at_least("record true, wall time", ours.wall_s, peer.wall_s, 5)
    compare_recorders(bench, output)

    for name, job, pairs in ("g++", compile_templates(), 20), ("make -j2", parallel_build(), 50):
        bench.slows_at_most(f"record -g of {name} against the job alone, wall time",
                            [bench.sonde, "record", "-g", "-o", output, *job], job, 5, pairs)
        summary = run(bench.sonde, "report", "-i", output, "--no-children", "-g", "none")
        complete = float(re.findall(r"([\d.]+)% complete", summary)[0])
        bench.show(f"record -g of {name}, complete stacks", f"{complete}%", "", "", ">= 98%",
                   complete >= 98)

    script = [bench.sonde, "script", "-i", output]
    with_inlines, without = compare(script, [*script, "--no-inline"], runs=9)
    bench.at_most("script of make -j2, with inlines against without", with_inlines.cpu_s,
                  without.cpu_s, 2)
