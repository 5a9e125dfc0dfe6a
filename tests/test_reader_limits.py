"""The limits on what a recording may claim."""

import os
import resource
import struct
from array import array
from pathlib import Path

import pytest

from support import perfdata as pd
from support.commands import SONDE, info, need, run, sonde
from support.perfdata import Event, Recording

GIB = 1 << 30


def refusal(path="perf.data"):
    done = sonde("info", "-i", path, status=1)
    assert done.stderr.count("\n") == 1 and "offset" in done.stderr
    return done.stderr


def write_events(count, pipe):
    recording = Recording()
    recording.events = [Event(ids=[number + 1]) for number in range(count)]
    recording.features.clear()
    attr = recording.attr(recording.events[0])
    if pipe:
        data = recording.words([pd.MAGIC, 16]) + recording.encode(pd.ATTR, attr) * count
    else:
        slots = (attr + bytes(16)) * count
        data = recording.words([pd.MAGIC, 104, len(attr) + 16, 104, len(slots), 104 + len(slots),
                                8, *[0] * 6]) + slots + recording.encode(pd.FINISHED_ROUND, b"")
    Path("perf.data").write_bytes(data)


@pytest.mark.parametrize("pipe", [False, True])
def test_events(pipe):
    write_events(65536, pipe)
    assert len(info()["events"]) == 65536
    write_events(65537, pipe)
    assert ("too many" if pipe else "65537 events") in refusal()


def test_event_ids():
    Recording(Event(ids=array("Q", range(1, (4 << 20) + 2)))).write()
    assert "more than 4194304 IDs" in refusal()


def test_feature_size():
    recording = Recording()
    recording.sample()
    data = bytearray(recording.file_bytes())
    table = recording.data_offset + len(recording.records[0])
    struct.pack_into("<Q", data, table + 8, GIB + 1)
    Path("perf.data").write_bytes(data)
    os.truncate("perf.data", 2 * GIB)
    assert "limit of 1 GiB" in sonde("info", status=None).stderr


def test_trace_size():
    recording = Recording()
    recording.add(pd.AUXTRACE, recording.pack("3Q4I", GIB + 8, 0, 0, 0, 0, 0, 0))
    done = sonde("info", "-i", "-", input=recording.pipe_bytes(), text=False, status=1)
    assert b"limit of 1 GiB" in done.stderr


def test_growth_of_compressed_records():
    # Blocks that repeat one byte make records of an unknown type, each 0x4040 bytes long.
    block = (7 * 0x4040 << 3 | 2).to_bytes(3, "little") + b"\x40"
    recording = Recording()
    recording.compress()
    recording.add(pd.COMPRESSED, pd.zstd_blocks(b"", first=True) + block * 4000)
    recording.write()
    assert "grow more than 8192 times" in refusal()


def test_files_in_a_directory():
    recording = Recording()
    recording.features[24] = recording.words([1])  # DIR_FORMAT, version 1
    recording.end_round()
    os.mkdir("perf.data")
    recording.write("perf.data/data")
    Path("perf.data/data.0").touch()
    for number in range(1, 8192):
        os.link("perf.data/data.0", f"perf.data/data.{number}")
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 9000:
        pytest.skip("the limit on open files is too low")
    command = (need("prlimit"), "--nofile=9000:", SONDE, "info")
    run(*command)
    Path("perf.data/data.8192").touch()
    assert "more than 8192 files" in run(*command, status=1).stderr
