"""The programs that the jobs profile."""

import json
from pathlib import Path

from .harness import ROOT, Bench, run

FUNCTIONS = 2000
DEPTH = 30

MAZE = """
#include <stdlib.h>
#include <time.h>

typedef unsigned long step(unsigned long seed, int depth);
extern step *const steps[%(count)d];

#define STEP(n) \\
    __attribute__((noinline)) unsigned long step_##n(unsigned long seed, int depth) { \\
        seed = seed * 6364136223846793005UL + 2 * n + 1; \\
        if (depth) \\
            return steps[(seed >> 33) %% %(count)d](seed, depth - 1) + n; \\
        for (int i = 0; i < 2000; i++) \\
            seed = seed * 2862933555777941757UL + (seed >> 29); \\
        return seed; \\
    }
%(definitions)s
step *const steps[] = { %(names)s };

int main(int argc, char **argv) {
    unsigned long seed = 1;
    clock_t end = atof(argv[argc - 1]) * CLOCKS_PER_SEC;
    while (clock() < end)
        for (int i = 0; i < 1000; i++)
            seed = steps[seed %% %(count)d](seed, %(depth)d);
    return !seed;
}
"""


def maze(bench: Bench) -> Path:
    """A program with frame pointers in which hardly two stacks are alike. It runs for as many
    seconds of CPU time as its argument says."""
    def make(path: Path) -> None:
        source = path.with_suffix(".c")
        source.write_text(MAZE % {
            "count": FUNCTIONS, "depth": DEPTH - 1,
            "definitions": "\n".join(f"STEP({n})" for n in range(FUNCTIONS)),
            "names": ", ".join(f"step_{n}" for n in range(FUNCTIONS))})
        run("gcc", "-O1", "-g", "-fno-omit-frame-pointer", source, "-o", path)

    return bench.prepared("maze", make)


def compile_templates(times: int = 1) -> list[object]:
    """The command that runs g++ on template-heavy code."""
    sources = [ROOT / "bench" / "programs" / "templates.cc"] * times
    return ["sh", "-c", 'for source; do g++ -std=c++20 -O2 -c "$source" -o /dev/null; done', "sh",
            *sources]


def parallel_build() -> list[object]:
    """The command that runs `make -j2` on sonde's own sources, writing nothing."""
    return ["make", "-s", "-j2", "-f", ROOT / "bench" / "programs" / "build.mk", f"ROOT={ROOT}"]


def sample_count(bench: Bench, recording: Path) -> int:
    return int(json.loads(run(bench.sonde, "info", "-i", recording, "--json"))["samples"])
