"""The options of `sonde record` mean what they do in perf, which reads the attributes back."""

import os
import time

import pytest

from support.commands import info, perf, sonde
from support.recording import needs_root, perf_column, record, record_tracepoints


@pytest.mark.parametrize("options, present, absent", [
    ("-d -W -s -T --sample-cpu --switch-events -k monotonic",
     "ADDR DATA_SRC WEIGHT TIME CPU mmap_data inherit_stat context_switch use_clockid", ""),
    ("--no-period -i --all-user", "exclude_kernel", "PERIOD inherit"),
    ("-c 1000000 -P --per-thread", "PERIOD mmap2", "inherit"),
    ("--aio=4 --affinity=cpu --mmap-flush 16K -m 64,16", "inherit", "ADDR"),
    ("--aio --affinity=node --no-bpf-event -N -B --buildid-mmap", "build_id", "CPU"),
])
def test_attributes(busy, options, present, absent):
    record("-e", "cpu-clock", *options.split(), busy, "spin", 30)
    words = set(perf("evlist", "-v").stdout.replace("|", " ").replace(",", " ")
                .replace(":", " ").split())
    assert set(present.split()) <= words and not set(absent.split()) & words
    assert perf_column("sym").most_common(1)[0][0] == "inner"


def test_no_inherit_leaves_out_children(busy):
    assert record("-i", "-e", "cpu-clock:u", busy, "children", 2, 50).samples < 10


def test_switches_and_counts_of_threads_are_stored(busy):
    record("-s", "--switch-events", "-e", "cpu-clock", busy, "threads", 3, 2)
    assert {"SWITCH", "READ"} <= set(info()["records"])


def test_times_come_from_the_chosen_clock(busy):
    before = time.time_ns()
    record("-k", "CLOCK_REALTIME", "-e", "cpu-clock", busy, "spin", 10)
    assert before < info()["first_time_ns"] < time.time_ns()


def test_a_delay_keeps_the_names(busy):
    assert record("-D", 60000, busy, "spin", 20).samples == 0
    record("-D", 20, busy, "spin", 200)
    assert perf_column("sym").most_common(1)[0][0] == "inner"


@needs_root
def test_all_kernel(busy):
    record("--all-kernel", "-e", "cpu-clock", "-F", 5000, busy, "faults", 5000)
    assert set(sonde("script", "-F", "ip,dso").stdout.split()[1::2]) == {"([kernel.kallsyms])"}


@needs_root
def test_a_filter_applies_to_the_event_before_it():
    event = "syscalls:sys_enter_write"
    record_tracepoints("-e", event, "--filter", "count == 7", "-e", event, "dd", "if=/dev/zero",
                       f"of={os.devnull}", "bs=7", "count=5", "status=progress")
    filtered, unfiltered = (event["samples"] for event in info()["events"])
    assert filtered == 5 < unfiltered
