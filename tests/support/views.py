"""Recordings to look at, and parsers for the text of reports."""

import contextlib
import re

import pytest

from .commands import perf

FRAME_POINTERS = ("-O1", "-fno-omit-frame-pointer", "-fno-plt", "-pthread")
MODES = {
    "flat": ["-e", "cpu-clock", "--sample-cpu"],
    "fp": ["-e", "cpu-clock", "-g"],
    "dwarf": ["-e", "cpu-clock:u", "--call-graph", "dwarf,4096", "-F", "999"],
    "two": ["-e", "cpu-clock,page-faults", "-d"],
    "group": ["-e", "{cpu-clock,page-faults}:S", "--no-inherit"],
}


@pytest.fixture(scope="session")
def by_perf(program, tmp_path_factory):
    """Returns perf's recording of callers.c in one of the modes above."""
    folder = tmp_path_factory.mktemp("by_perf")

    def recording(mode):
        path = folder / f"{mode}.data"
        if not path.exists():
            with contextlib.chdir(folder):
                perf("record", "--no-bpf-event", "-N", "-o", path, *MODES[mode],
                     program("callers.c", *FRAME_POINTERS))
        return path

    return recording


def rows(report):
    """The cells of each row of a report's tables."""
    return [tuple(re.split(r"\s{2,}", line.strip()))
            for line in report.splitlines() if re.match(r" {2,6}\d+\.\d\d%  ", line)]


def graph_under(report, symbol):
    """The lines that follow the first row of a function, up to the next row."""
    after = re.split(rf"%  .*\] {symbol} *\n", report, maxsplit=1)[1]
    graph = re.split(r"^(?:#| {2,6}\d+\.\d\d%  )", after, maxsplit=1, flags=re.M)[0]
    # Code without a name has its offset in our graphs, and its address in perf's.
    return re.sub(r"0x[0-9a-f]*([0-9a-f]{3})", r"\1", graph).rstrip().splitlines()


def summary(report):
    """The trust summary, as text by topic."""
    head = report.split("#\n", 1)[0]
    return {topic: " ".join(text.replace("#", "").split())
            for topic, text in re.findall(r"^# (\w+) +(.*(?:\n#  .*)*)", head, re.M)}
