"""The emulated formatter against OpenCSD, and manual control through the public API."""

import collections
import os
import random
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import etm, journey
from support.commands import BUILD, need, run

SINKS = ("tmc_etr0", "tmc_etr1", "tmc_etr2")
BARE = {"PATH": os.environ["PATH"]}


@pytest.mark.parametrize("sink", SINKS)
def test_opencsd_takes_the_frames_apart(program, sink):
    chance, runs, sent = random.Random(sink), bytearray(), collections.defaultdict(bytes)
    for _ in range(1500):
        # The snapshot decodes the ID of CPU 0, so that stays silent.
        cpu, data = chance.randint(1, 3), chance.randbytes(chance.choice((1, 2, 3, 14, 15, 255)))
        runs += bytes((cpu, len(data))) + data
        sent[0x10 + 2 * cpu] += data
    frames = run(BUILD / "tests/unit/format_frames", sink, input=bytes(runs), text=False).stdout
    etm.write_snapshot("snapshot", etm.Program(program), frames)

    listing = run(need("trc_pkt_lister"), "-ss_dir", "snapshot", "-o_raw_unpacked",
                  "-logstdout").stdout
    seen = collections.defaultdict(bytes)
    for source, data in re.findall(r"ID_DATA\[0x(\w+)\];((?: \w\w)+)", listing):
        seen[int(source, 16)] += bytes.fromhex(data)
    assert not any(seen.pop(0, b""))
    assert seen == sent
    assert len(frames) < 1.12 * sum(map(len, sent.values()))


def manual_trace(sink, *command, **options):
    return run(BUILD / "examples/manual_trace", sink, "frames", *command, **options)


def test_a_source_under_manual_control_traces_the_whole_program(program):
    binary = journey.build(program, "arm64", "-static")
    expected = journey.single_steps("arm64", binary, env=BARE)
    for sink in SINKS:
        assert re.search(r"trace ID 0x10\n\d+ bytes\n", manual_trace(sink, binary, env=BARE).stdout)
        etm.write_snapshot(sink, SimpleNamespace(path=binary), Path("frames").read_bytes())
        journey.assert_same(journey.decoded_addresses("-i", sink), expected)


def test_manual_control_names_a_sink_that_does_not_exist(program):
    journey.qemu("arm64")
    done = manual_trace("tmc_etf9", journey.build(program, "arm64", "-static"), status=1)
    assert done.stderr == "there is no sink named 'tmc_etf9'\n"


def test_an_event_that_cannot_start_says_why(program):
    journey.qemu("arm64")
    done = run(BUILD / "tests/unit/contend_source", journey.build(program, "arm64", "-static"))
    assert "trace is missing: etm0: it is under manual control" in done.stdout
