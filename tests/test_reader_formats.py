"""The forms that perf.data takes, from synthetic files and from the corpus."""

import csv
import gzip
import json
import random
import subprocess
from pathlib import Path

import pytest

from support import perfdata as pd
from support.commands import corpus, info, perf, run, sonde
from support.listing import LIST_SAMPLES, parse_samples, samples
from support.perfdata import Event, Recording


def simple(**options):
    recording = Recording(Event("my-event", pd.DEFAULT_FIELDS | pd.CALLCHAIN), **options)
    recording.comm(7, "app")
    for index in range(50):
        recording.sample(pid=7, ip=index, period=index, callchain=[pd.CONTEXT_USER, index])
    return recording


def check_simple(found):
    assert [(s.tid, s.ip, s.period, s.callchain) for s in found] == [
        (7, index, index, [pd.CONTEXT_USER, index]) for index in range(50)]


def piped(data):
    return parse_samples(run(LIST_SAMPLES, "-", input=data, text=False).stdout.decode())


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("pipe", [False, True])
@pytest.mark.parametrize("compression", [None, pd.COMPRESSED, pd.COMPRESSED2])
def test_containers(big_endian, pipe, compression):
    recording = simple(big_endian=big_endian)
    if compression:
        recording.compress(compression, step=333)
    check_simple(samples(recording.write(pipe=pipe)))
    described = info()
    assert described["arch"] == ("s390x" if big_endian else "x86_64")
    assert described["events"][0]["name"] == "my-event"
    assert (described["finished"], described["compressed"]) == (True, bool(compression))


@pytest.mark.parametrize("big_endian", [False, True])
def test_perf_reads_what_the_builder_makes(big_endian):
    printed = perf("script", "-i", simple(big_endian=big_endian).write(), "-G", "-F", "period")
    assert list(map(int, printed.stdout.split())) == list(range(50))


@pytest.mark.parametrize("wrap", [bytes, gzip.compress,
                                  lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:])])
@pytest.mark.parametrize("pipe", [False, True])
def test_gzip_and_standard_input(wrap, pipe):
    data = wrap(simple().pipe_bytes() if pipe else simple().file_bytes())
    Path("perf.data").write_bytes(data)
    check_simple(samples())
    check_simple(piped(data))


@pytest.mark.parametrize("big_endian", [False, True])
def test_version_1_magic(big_endian):
    Path("perf.data").write_bytes(b"PERFFILE" + simple(big_endian=big_endian).file_bytes()[8:])
    check_simple(samples())


def test_feature_bits_of_a_32_bit_big_endian_writer():
    Path("perf.data").write_bytes(simple(big_endian=True, arch="ppc").file_bytes(long_bits=32))
    assert info()["arch"] == "ppc"


@pytest.mark.parametrize("attr_size", [64, 96, 136, 200])
def test_attribute_sizes(attr_size):
    check_simple(samples(simple(attr_size=attr_size).write()))


def test_unknown_records_and_features_are_counted():
    recording = simple()
    for kind in (40, 200, 200, 1 << 20):
        recording.add(kind, b"odd")
    recording.sample(sample_id=100)
    recording.features[177] = b"vendor"
    described = info(recording.write())
    assert (described["samples"], described["unknown_records"]) == (51, 4)
    assert described["unknown_features"] == 1
    assert described["records"]["UNKNOWN_200"] == 2


@pytest.mark.parametrize("size", [0, 64, 300_000])
def test_trace_after_auxtrace_is_skipped(size):
    recording = simple()
    recording.auxtrace(b"\x09" * size)
    recording.records.insert(20, recording.records.pop())
    check_simple(samples(recording.write()))
    check_simple(piped(recording.pipe_bytes()))


def test_messages_of_perf_in_a_pipe():
    Path("perf.data").write_bytes(simple().pipe_bytes() + b"[ perf record: Woken up 1 times ]\n")
    assert (info()["samples"], info()["finished"]) == (50, True)


def test_events_with_different_fields():
    recording = Recording(Event("a"), Event("b", pd.IDENTIFIER | pd.TIME | pd.ADDR, period=77))
    recording.sample(event=1, time=30)
    recording.sample(event=0, time=20, period=5)
    recording.sample(event=0, time=25, sample_id=999)
    assert [(s.time, s.event, s.period) for s in samples(recording.write())] == [
        (20, 0, 5), (30, 1, 77)]
    assert (info()["samples"], info()["orphan_samples"]) == (3, 1)


def test_group_reads_give_a_sample_for_each_counter_that_moved():
    shape = {"fields": pd.DEFAULT_FIELDS | pd.READ, "read_format": pd.FORMAT_GROUP | pd.FORMAT_ID}
    recording = Recording(Event("a", **shape), Event("b", **shape))
    for first, second in (10, 1), (25, 1), (30, 9):
        recording.sample(values=[2, first, 100, second, 101])
    assert [(s.event, s.period) for s in samples(recording.write())] == [
        (0, 10), (1, 1), (0, 15), (0, 5), (1, 8)]
    assert info()["samples"] == 3


@pytest.mark.parametrize("big_endian", [False, True])
def test_deferred_call_chains(big_endian):
    recording = Recording(big_endian=big_endian)
    for tid, cookie, ip in (1, 50, 1), (2, 60, 2), (1, 50, 3), (3, 70, 4), (4, 80, 5):
        recording.sample(tid=tid, ip=ip,
                         callchain=[pd.CONTEXT_KERNEL, ip, pd.CONTEXT_USER_DEFERRED, cookie])
    recording.sideband(pd.CALLCHAIN_DEFERRED, recording.words([50, 2, 0xa, 0xb]), tid=1)
    recording.sideband(pd.CALLCHAIN_DEFERRED, recording.words([61, 1, 0xc]), tid=2)
    recording.task(pd.EXIT, 1, 1, tid=3)
    user = [pd.CONTEXT_USER, 0xa, 0xb]
    assert [s.callchain[1:] for s in samples(recording.write())] == [
        [1, *user], [3, *user], [2], [4], [5]]
    assert info()["records"]["CALLCHAIN_DEFERRED"] == 2


@pytest.mark.parametrize("rounds", [False, True])
def test_time_order_is_stable(rounds):
    recording, chance, written = Recording(), random.Random(1), []
    for start in range(100, 2000, 100):
        for _ in range(3):
            for time in sorted(chance.randrange(start - 90, start + 100) for _ in range(40)):
                recording.sample(time=time, ip=len(written))
                written.append((time, len(written)))
        if rounds:
            recording.end_round()
    assert [(s.time, s.ip) for s in samples(recording.write())] == sorted(written)


def test_backward_rings_are_sorted():
    recording = Recording()
    for time in range(500, 0, -1):
        recording.sample(time=time)
    assert [s.time for s in samples(recording.write())] == list(range(1, 501))


def test_without_times_on_other_records_the_order_is_that_of_the_file():
    recording = Recording(Event(flags=0))
    for time in 3, 1, 2:
        recording.sample(time=time)
    assert [s.time for s in samples(recording.write())] == [3, 1, 2]


def large_without_rounds(copies):
    """Each copy of 100 samples has the same times, and 6 MB."""
    recording = Recording(Event(fields=pd.DEFAULT_FIELDS | pd.STACK_USER))
    for time in range(1, 101):
        recording.sample(time=time, stack=bytes(60_000))
    recording.records *= copies
    return recording.write()


def test_what_does_not_stay_in_memory_is_read_again():
    times = [s.time for s in samples(large_without_rounds(4))]
    assert times == sorted(list(range(1, 101)) * 4)


def test_a_file_that_shrinks_while_it_is_read():
    recording = Recording()
    recording.sample(callchain=range(2**60, 2**60 + 100))
    recording.records *= 8000
    with subprocess.Popen([LIST_SAMPLES, recording.write()], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        Path("perf.data").write_bytes(b"")
        assert "cut short" in process.communicate()[1]
    assert process.returncode == 0


def test_corpus():
    folder = corpus("perfdata")
    for row in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        done = sonde("info", "--json", "-i", folder / row["file"])
        described = json.loads(done.stdout)
        assert (row["file"], described["samples"], done.stderr) == (
            row["file"], int(row["samples"]), "")
        assert row["period_sum"] in ("", str(described["period_sum"]))


def test_stacks_that_hiperf_keeps_in_a_table():
    found = samples(corpus("perfdata/hiperf/fp.compress.data"))
    assert found and all(sample.callchain[1] == sample.ip for sample in found)
