"""The examples that no other test runs."""

import re

from support.commands import BUILD, need, run, sonde

EXAMPLES = BUILD / "examples"


def test_last_faults_come_newest_first():
    *pages, totals = run(EXAMPLES / "last_faults").stdout.splitlines()
    assert pages == ["page 4999", "page 4998", "page 4997"]
    held, counted = map(int, re.findall(r"\d+", totals))
    assert held < 100 and counted >= 5000


def test_poll_samples_takes_bursts_at_each_period():
    periods = re.findall(r"(\d+) ns", run(EXAMPLES / "poll_samples").stdout)
    assert periods == [f"{ms}000000" for ms in (1, 1, 2, 2, 3, 3)]


def test_hottest_stack(by_perf):
    output = run(EXAMPLES / "hottest_stack", by_perf("dwarf")).stdout
    frames = re.findall(r"^(.*), at", output, re.M)
    assert frames[:2] == ["spin (inlined)", "work"]


def arm_program(program):
    need("qemu-aarch64")
    return program("linked.c", "-static", compiler="aarch64-linux-gnu-gcc")


def test_read_aux(program):
    output = run(EXAMPLES / "read_aux", arm_program(program)).stdout
    size, pieces = map(int, re.findall(r"\d+", output))
    assert size > 200 and size % 16 == 0 and pieces > 0


def test_raw_trace_starts_with_a_sync(program):
    sonde("record", "--emulate", "-e", "cs_etm//u", arm_program(program))
    assert run(EXAMPLES / "raw_trace", text=False).stdout.startswith(bytes(11) + b"\x80")
