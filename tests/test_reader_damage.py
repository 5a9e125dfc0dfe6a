"""Recordings that are missing, foreign, cut short or corrupt."""

import gzip
import itertools
import json
import random
import struct
from pathlib import Path

import pytest

from support import perfdata as pd
from support.commands import sonde
from support.perfdata import Event, Recording


def varied():
    fields = pd.DEFAULT_FIELDS | pd.CALLCHAIN | pd.RAW | pd.BRANCH_STACK | pd.STACK_USER
    recording = Recording(Event("a", fields), Event("b"))
    recording.build_id("/bin/app", "ab" * 20)
    recording.comm(1, "app")
    recording.mmap(1, 0x1000, 0x1000, "/bin/app")
    for index in range(12):
        recording.sample(event=index % 2, callchain=[1, 2], branches=[(1, 2, 3)], stack=bytes(16))
    recording.lost(3)
    recording.end_round()
    return recording


def read(data, status=0):
    Path("perf.data").write_bytes(data)
    return sonde("info", "--json", status=status)


def refusal(done):
    assert done.stdout == "" and done.stderr.count("\n") == 1
    return done.stderr


def test_missing_file_and_empty_directory():
    assert "cannot open perf.data" in refusal(sonde("info", status=1))
    assert "not a recording" in refusal(sonde("info", "-i", ".", status=1))


@pytest.mark.parametrize("data, cause", [
    (b"", "offset 0: it is empty"),
    (b"\x7fELF" + bytes(200), "offset 0: not a perf.data recording"),
    (gzip.compress(bytes(1 << 20)), "offset 0: not a perf.data recording"),
    (b"\x1f\x8b" + bytes(200), "bad gzip data"),
    (b"PERFILE2", "offset 8: the file ends inside its header"),
    (varied().file_bytes()[:60], "offset 60: the file ends inside its header"),
], ids=range(6))
def test_foreign_files(data, cause):
    assert cause in refusal(read(data, status=1))


@pytest.mark.parametrize("offset, value, cause", [
    (8, 2**60, "offset 8: the header claims"),
    (16, 0, "offset 16: an event's attributes"),
    (24, 2**63, "ends before its list of events"),
    (32, 2**62, "offset 24: the header claims"),
    (40, 0, "offset 40: the records overlap"),
    (248, 2**64 - 1, "IDs lie past the end"),
    (256, 2**40, "IDs"),
])
def test_false_claims_in_the_header(offset, value, cause):
    data = bytearray(varied().file_bytes())
    struct.pack_into("<Q", data, offset, value)
    assert cause in refusal(read(data, status=1))


@pytest.mark.parametrize("damaged, cause", [
    (struct.pack("<IHH", pd.SAMPLE, 0, 0), "a record claims to have 0 bytes"),
    (struct.pack("<IHH", pd.SAMPLE, 0, 60000), "a record runs past the end"),
    (struct.pack("<IHH7Q", pd.SAMPLE, 0, 64, 100, 0, 0, 0, 0, 0, 2**61), "a sample's fields"),
    (struct.pack("<IHH", pd.MMAP2, 0, 8), "the fields of a MMAP2 record"),
    (struct.pack("<IHH8x", pd.COMPRESSED, 0, 16), "bad zstd data"),
    (struct.pack("<IHHQ", pd.COMPRESSED2, 0, 16, 2**63), "compressed data is longer"),
], ids=range(6))
def test_corrupt_records_are_located(damaged, cause):
    recording = varied()
    recording.records.insert(2, damaged)
    data = recording.file_bytes()
    offset = recording.data_offset + sum(map(len, recording.records[:2]))
    assert f"perf.data: offset {offset}: {cause}" in refusal(read(data, status=1))


def whole_samples(records, size):
    ends = itertools.accumulate(map(len, records))
    return sum(end <= size and record[0] == pd.SAMPLE for end, record in zip(ends, records))


def cut_short(data):
    done = read(data)
    described = json.loads(done.stdout)
    assert not described["finished"] and "cut short" in done.stderr
    return described["samples"]


def test_a_cut_anywhere_keeps_every_whole_record():
    recording = varied()
    data = recording.file_bytes()
    for size in [*range(recording.data_offset, len(data), 37), len(data) - 1]:
        assert cut_short(data[:size]) == whole_samples(recording.records,
                                                       size - recording.data_offset)


def test_a_cut_inside_a_compressed_record():
    recording = varied()
    plain = recording.records
    recording.compress(step=200)
    data = recording.file_bytes()
    for whole in range(1, len(recording.records)):
        size = recording.data_offset + sum(map(len, recording.records[:whole])) + 5
        assert cut_short(data[:size]) == whole_samples(plain, 200 * whole)


def test_a_cut_pipe_or_gzip_wrapper():
    assert cut_short(varied().pipe_bytes()[:-3]) == 12
    assert cut_short(gzip.compress(varied().file_bytes())[:-6]) == 12


@pytest.mark.parametrize("tail", [b"", bytes(4096), b"\x09\0\0\0\0\0\x50\0"], ids=len)
def test_a_killed_perf_leaves_the_size_zero(tail):
    recording = varied()
    data = bytearray(recording.file_bytes())
    struct.pack_into("<Q", data, 48, 0)
    end = recording.data_offset + sum(map(len, recording.records))
    assert cut_short(data[:end] + tail) == 12


def test_a_finished_file_may_have_no_records():
    done = read(Recording().file_bytes())
    assert (json.loads(done.stdout)["finished"], done.stderr) == (True, "")


def test_a_damaged_feature_costs_only_itself():
    recording = varied()
    recording.features[pd.FEATURE_COMMAND_LINE] = struct.pack("<II", 2**32 - 1, 2**32 - 1)
    done = read(recording.file_bytes())
    assert json.loads(done.stdout)["samples"] == 12 and "damaged" in done.stderr


@pytest.mark.parametrize("form", [Recording.file_bytes, Recording.pipe_bytes])
def test_seeded_corruption(form):
    chance, original, statuses = random.Random(2), form(varied()), set()
    for _ in range(100):
        data = bytearray(original)
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(data) - 4)
            data[at:at + 4] = chance.choice([bytes(4), b"\xff" * 4, chance.randbytes(4)])
        done = read(data, status=None)
        statuses.add(done.returncode)
        assert "offset" in done.stderr if done.returncode else json.loads(done.stdout)
    assert statuses == {0, 1}
