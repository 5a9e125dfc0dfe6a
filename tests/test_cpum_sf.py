"""Decoding the s390 sampling facility's blocks, from files that the tests build."""

import gzip
import json
import random
from pathlib import Path

import pytest

from support.commands import BUILD, folded, info, run, sonde
from support.cpum_sf import (PAIRS, PERIOD, basic, block, listed_by_perf, listed_by_sonde,
                             new_recording)
from support.perfdata import EXIT, FORK, FREQ

both_orders = pytest.mark.parametrize("big_endian", [True, False], ids=["big", "little"])
START_NS = 2_000_000_000
BLOCK_NS = PAIRS * PERIOD


def script(fields, *options, **more):
    return [line.split() for line in sonde("script", "--ns", "-F", fields, *options,
                                           **more).stdout.splitlines()]


def summary():
    return json.loads(sonde("decode", "--json").stdout)


def filled(address, number, tid=10, **options):
    return block([basic(address + 2 * i, tid) for i in range(PAIRS)], START_NS + number * BLOCK_NS,
                 **options)


@both_orders
@pytest.mark.parametrize("machine, size, sizes", [
    (2097, 64, (0, 0)), (2818, 74, (0, 0)), (2827, 85, (0, 0)), (2965, 112, (0, 0)),
    (3931, 173, None)])
def test_entries_are_those_that_perf_lists(big_endian, machine, size, sizes):
    chance, count = random.Random(machine), 4032 // (32 + size)
    entries = [basic(chance.getrandbits(63), chance.getrandbits(22), chance.random() < .5,
                     chance.random() < .2, chance.random() < .2, chance.randrange(3),
                     chance.getrandbits(16), chance.getrandbits(64)) for _ in range(2 * count)]
    recording = new_recording(big_endian, machine)
    recording.auxtrace(block(entries[:count], START_NS, size, sizes=sizes)
                       + block(entries[count:], START_NS + 999, size, lost=7, sizes=sizes))
    recording.write()
    listed = listed_by_sonde()
    assert len(listed) == 4 * count + 2 and listed == listed_by_perf()
    assert [int(ip, 16) for ip, in script("ip")] == [
        entry[0] for entry in listed if len(entry) == 8 and not any(entry[-2:])]


@both_orders
def test_modes_and_what_is_no_sample(big_endian):
    recording = new_recording(big_endian)
    recording.auxtrace(block([
        basic(1), basic(2, user=False), basic(3, level=2), basic(4, level=2, user=False),
        basic(5, level=0), basic(6, level=0, guest=9), basic(7, level=0, asn=5, user=False),
        basic(8, guest=9, asn=5), basic(9, tid=0, user=False), basic(10, wait=True),
        basic(11, invalid=True)], START_NS))
    recording.write()
    assert script("misc,ip") == [[mode, str(n + 1)] for n, mode in enumerate("UKgGUgGUK")]
    assert script("comm,tid")[-2:] == [[":10", "10"], ["swapper", "0"]]
    totals = summary()
    assert (totals["samples"], totals["wait_entries"], totals["invalid_entries"]) == (9, 1, 18)


def late_blocks(big_endian):
    """Two CPUs, whose blocks reach the file rounds after their process has run another program."""
    recording = new_recording(big_endian)
    recording.comm(10, "before", time=START_NS - 9)
    recording.mmap(10, 0x1000, 0x1000, "/before", time=START_NS - 8)
    recording.task(FORK, 10, 10, tid=11, time=START_NS - 7)
    recording.comm(10, "after", is_exec=True, time=START_NS + 2 * BLOCK_NS + 1)
    recording.mmap(10, 0x1000, 0x1000, "/after", time=START_NS + 2 * BLOCK_NS + 2)
    recording.task(EXIT, 10, 1, time=START_NS + 9 * BLOCK_NS)
    for _ in range(3):
        recording.end_round()
    recording.auxtrace(filled(0x1000, 1) + filled(0x1100, 2), cpu=1)
    recording.auxtrace(filled(0x1200, 1, 11, extended=False) + filled(0x1300, 2, 11), cpu=0)
    recording.auxtrace(filled(0x1400, 3, lost=5), cpu=1)
    return recording


@both_orders
@pytest.mark.parametrize("form", ["file", "pipe", "gzip"])
def test_cpus_merge_in_time_order_with_the_other_records(big_endian, form):
    data = Path(late_blocks(big_endian).write(pipe=form == "pipe")).read_bytes()
    done = sonde("script", "-i", "-", "--ns", "-F", "comm,pid,tid,cpu,time,period,ip,dso",
                 input=gzip.compress(data) if form == "gzip" else data, text=False)
    expected = []
    for n in range(3 * PAIRS):
        for cpu, tid, first in ((0, 11, (0x1200, 0x1300)), (1, 10, (0x1000, 0x1100, 0x1400))):
            name = "before" if n < 2 * PAIRS else "after"
            if n // PAIRS < len(first):
                expected.append(f"{name} 10/{tid} [00{cpu}] 2.{(n + 1) * PERIOD:09}: {PERIOD} "
                                f"{first[n // PAIRS] + n % PAIRS * 2:x} (/{name})".split())
    assert [line.split() for line in done.stdout.decode().splitlines()] == expected
    assert b"5 samples were lost" in done.stderr


def test_views_weigh_filter_and_tell_of_loss():
    late_blocks(True).write()
    weights = {}
    for stack, weight in folded().items():
        weights[stack[0]] = weights.get(stack[0], 0) + weight
    assert weights == {"before": 4 * PAIRS * PERIOD, "after": PAIRS * PERIOD}
    report = sonde("report", "--sort", "dso").stdout
    assert "80.00%  before" in report and "Lost        5 samples" in report
    assert len(script("ip", "--cpu", "0")) == 2 * PAIRS
    assert len(script("ip", "--time", "0%-100%")) == 5 * PAIRS
    assert script("ip", "--no-itrace") == []
    found = info()
    assert (found["samples"], found["aux_samples"], found["lost_samples"]) == (0, 5 * PAIRS, 5)
    assert found["events"][0]["period_sum"] == 5 * PAIRS * PERIOD
    assert [(source["name"], source["samples"], source["lost_samples"])
            for source in summary()["sources"]] == [("cpu0", 2 * PAIRS, 0), ("cpu1", 3 * PAIRS, 5)]
    assert sonde("decode", "--buffer", "cpu0", "--format", "packets").stdout.count("trailer") == 2
    assert "no buffer" in sonde("decode", "--buffer", "cpu7", status=2).stderr
    assert "--format packets" in sonde("decode", "--format", "ranges", status=1).stderr


def test_a_sample_is_not_dated_before_the_mapping_of_its_code():
    recording = new_recording()
    recording.comm(10, "app", time=START_NS + BLOCK_NS - 9)
    recording.mmap(10, 0x1000, 0x1000, "/app", time=START_NS + BLOCK_NS - 5)
    recording.auxtrace(filled(0x1000, 1) + filled(0x1000, 2))
    recording.write()
    assert script("comm,ip,dso") == [["app", f"{0x1000 + n % PAIRS * 2:x}", "(/app)"]
                                     for n in range(2 * PAIRS)]


def test_blocks_without_a_time_a_diagnostic_entry_or_an_end():
    recording = new_recording(period=4000, flags=FREQ)
    recording.comm(10, "app", time=START_NS)
    recording.auxtrace(block([basic(1)], 5, base=False)
                       + block([basic(2)], START_NS + 1, diagnostic=0)
                       + block([basic(3)], START_NS + 2, full=False))
    recording.write()
    assert script("comm,time,period,ip") == [
        ["app", f"2.00000000{n}:", "250000", str(n + 1)] for n in range(3)]
    assert summary()["gaps"] == 0


@pytest.mark.parametrize("damaged, kept, cause", [
    (filled(0, 2)[:1000], 0, "cut short"),
    (filled(0, 2, sizes=(32, 5000)), 0, "impossible sizes"),
    (filled(0, 2, sizes=(0, 0)), 0, "machine type"),
    (bytes(3 * 144) + filled(0, 2)[3 * 144:], PAIRS - 3, "unknown format"),
], ids=["cut", "sizes", "old", "entries"])
def test_damage_is_a_counted_gap(damaged, kept, cause):
    recording = new_recording()
    for payload in (filled(0, 1), damaged, filled(0, 3)):
        recording.auxtrace(payload)
    recording.write()
    done = sonde("script", "-F", "ip")
    assert len(done.stdout.split()) == 2 * PAIRS + kept and cause in done.stderr
    assert cause in sonde("report").stdout
    assert cause in sonde("decode", "--format", "packets").stdout
    assert summary()["gaps"] == info()["aux_gaps"] == 1
    assert "complete" not in sonde("info").stdout


def test_random_damage_keeps_the_counts_in_step():
    chance, everything = random.Random(1), new_recording(machine=2827)
    for number in range(64):
        data = bytearray(filled(0, number) + filled(0, number + 1))
        for _ in range(number * 4):
            at = chance.choice((chance.randrange(len(data)), 4032 + chance.randrange(64)))
            data[at] = chance.choice((0, 0, 1, 32, 0x80, 0xff))
        Path(f"case{number}").write_bytes(bytes([chance.getrandbits(8)]) + data[number % 2:])
        everything.auxtrace(bytes(data), cpu=number % 5)
    run(BUILD / "fuzz" / "cpum_sf", *Path().glob("case*"))
    everything.write()
    assert len(script("ip")) == summary()["samples"] == info()["aux_samples"] > 0
