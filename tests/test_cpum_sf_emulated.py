"""Recording s390x programs with the model of the sampling facility."""

from collections import Counter, defaultdict

import pytest

from support.commands import BUILD, folded, info, run, sonde
from support.cpum_sf import listed_by_perf, listed_by_sonde
from support.guests import S390X


@pytest.fixture
def shares(program):
    return S390X.build(program, "-static", "-pthread", source="shares.c")


def record(*arguments, **options):
    return sonde("record", "--emulate", *arguments, **options)


def script(fields):
    return [line.split() for line in sonde("script", "--ns", "-F", fields).stdout.splitlines()]


def test_samples_are_every_nth_instruction_of_qemus_log(shares):
    expected = S390X.single_steps(shares, 4000)[10007 - 1::10007]
    assert len(expected) > 8
    for event in ("rb0000", "rbd000"):
        record("-e", event, "-c", 10007, shares, 4000)
        assert [int(ip, 16) for ip, in script("ip")] == expected


@pytest.mark.parametrize("options", [[], ["--emulate-with", "machine=2827"], ["-m", "8,1"], ["-z"]],
                         ids=["default", "old", "small", "zstd"])
def test_the_profile_is_right_and_perf_lists_the_same_entries(shares, options):
    record("-e", "rbd000", "-c", 20000, *options, "--", shares, 1000000)
    stacks = folded()
    for name, sixths in (("once", 1), ("twice", 2), ("thrice", 3)):
        assert stacks["shares", name] / sum(stacks.values()) == pytest.approx(sixths / 6, abs=.003)
    listed = listed_by_sonde()
    assert listed == listed_by_perf()
    valid = [entry[0] for entry in listed if len(entry) == 8 and not entry[-1]]
    assert valid == [int(ip, 16) for ip, in script("ip")]
    assert (info()["lost_samples"], info()["period_sum"]) == (0, 20000 * len(valid))


@pytest.mark.parametrize("event", ["cycles", "SF_CYCLES_BASIC_DIAG"])
@pytest.mark.parametrize("cpus", [1, 4])
def test_threads_and_children_keep_their_own_samples(shares, event, cpus):
    record("-e", event, "-c", 20000, "--emulate-cpus", cpus, shares, 1000000, "together")
    samples, owners = script("pid,tid,time,ip,sym"), defaultdict(Counter)
    for owner, _, _, name in samples:
        owners[name][tuple(owner.split("/"))] += 1
    (main, once), = owners["once"].items()
    (thread, twice), = owners["twice"].items()
    (child, thrice), = owners["thrice"].items()
    assert main[0] == main[1] == thread[0] != thread[1] and main[0] != child[0] == child[1]
    assert (twice, thrice) == pytest.approx((2 * once, 3 * once), rel=.1)
    times = [float(time.rstrip(":")) for _, time, _, _ in samples]
    assert times == sorted(times)


@pytest.mark.parametrize("event", ["rb0000", "rbd000"])
@pytest.mark.parametrize("rate, interval", [(("-F", 3000), 333000), (("-c", 5), 10000)])
def test_weights_are_the_interval_that_was_loaded(shares, event, rate, interval):
    record("-e", event, *rate, shares, 50000)
    assert {int(period) for period, in script("period")} == {interval}


@pytest.mark.parametrize("name, per_block",
                         [("SF_CYCLES_BASIC", 126), ("SF_CYCLES_BASIC_DIAG", 28)])
def test_full_blocks_counts_the_last_one_as_lost(shares, name, per_block):
    record("-e", f"cpum_sf/{name}/", "-c", 50000, shares, 500000)
    everything = len(script("ip"))
    record("-e", f"cpum_sf/{name},full_blocks/", "-c", 50000, shares, 500000)
    assert info()["lost_samples"] == everything % per_block > 0
    assert len(script("ip")) == everything - everything % per_block


def test_throttling_lengthens_the_interval(shares):
    record("-e", "rb0000", "-c", 10000, shares, 1000000)
    assert info()["records"]["THROTTLE"] >= 1
    assert [*dict.fromkeys(period for period, in script("period"))][:2] == ["10000", "11000"]


def test_refusals_say_why(shares):
    assert "2964" in record("-e", "rbd000", "--emulate-with", "machine=7", shares, 1,
                            status=2).stderr
    assert "without -g" in record("-e", "rb0000", "-g", shares, 1, status=1).stderr


@pytest.mark.parametrize("mode, first, second, before, after", [
    ("period", 20000, 50000, 20000, 50000), ("period", 50000, 15000, 50000, 15000),
    ("frequency", 50000, 20000, 20000, 50000), ("frequency", 20000, 62500, 50000, 16000)])
def test_a_change_in_the_sigio_handler_takes_effect(shares, mode, first, second, before, after):
    *lines, signals = run(BUILD / "tests" / "unit" / "retune_emulated", mode, first, second, shares,
                          1000000).stdout.splitlines()
    times, periods = zip(*(map(int, line.split()) for line in lines))
    change = periods.index(after)
    spacings = [later - earlier for earlier, later in zip(times, times[1:])]
    assert set(periods[:change]) == {before} and set(periods[change:]) == {after}
    assert set(spacings[:change - 1]) <= {before} and set(spacings[change:]) == {after}
    assert after <= spacings[change - 1] < before + after
    assert len(times) - change > 300 and 0 < int(signals) <= len(times)
