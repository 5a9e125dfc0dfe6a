"""Hardware events on QEMU's PMU. It has seven counters, and an instruction takes four cycles."""

import json

import pytest

from support.commands import info, share
from support.guest import counts, stacks

# With one CPU busy: the emulated counters also advance while the other one runs.
STAT = "taskset 1 sonde stat -j"


def test_cycles_and_instructions_are_counted(guest):
    counted = counts(guest.run(f"{STAT} -e task-clock,{{cycles,instructions}} callers"))
    assert counted["cycles"] == pytest.approx(counted["task-clock"] * 1e6, rel=0.05)
    assert counted["instructions"] == pytest.approx(counted["cycles"] / 4, rel=0.05)


def test_multiplexed_counts_are_scaled(guest):
    done = guest.run(f"{STAT} -e task-clock{',cycles' * 14} callers")
    clock, *rows = (json.loads(line) for line in done.stderr.splitlines())
    assert len(rows) == 14
    for row in rows:
        assert row["source"] == "scaled" and 30 < row["pcnt-running"] < 70
        assert float(row["counter-value"]) == pytest.approx(float(clock["counter-value"]) * 1e6,
                                                            rel=0.05)


def test_a_group_that_cannot_fit_is_not_shown_as_counted(guest):
    done = guest.run(f"{STAT} -e {{cycles{',instructions' * 8}}} busy calls 1", status=None)
    assert "<not " in done.stderr and "warning" in done.stderr


def test_the_default_event_is_cycles(guest):
    guest.record("--all-user callers")
    assert info()["events"][0]["name"].startswith("cycles")
    assert share(stacks(), lambda stack: "work" in stack) > 0.9


def test_a_sampled_group_reads_its_members(guest):
    guest.record("-e {cycles,instructions}:Su -c 1000000 busy spin 100", before="taskset 1")
    cycles, instructions = info()["events"][:2]
    assert cycles["samples"] == pytest.approx(100, rel=0.2)
    assert instructions["period_sum"] == pytest.approx(cycles["period_sum"] / 4, rel=0.05)


@pytest.mark.parametrize("access", [0, 1])
@pytest.mark.parametrize("events", ["cycles,instructions", "{cycles,instructions}"])
def test_counters_are_read_in_user_space_where_allowed(guest, access, events):
    done = guest.run(f"sysctl -q kernel.perf_user_access={access}; own_counters {events}")
    (calls,), *rows = ([int(word) for word in line.split()] for line in done.stdout.splitlines())
    assert calls < 10 if access else calls > 200
    for (change, last, stopped), expected in zip(rows, [400_000, 100_000], strict=True):
        assert expected <= change < 1.2 * expected
        assert last <= stopped < 1.1 * last
