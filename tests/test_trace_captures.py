"""Captures from boards and models give what OpenCSD 1.8.0 gives."""

import csv
import gzip
import hashlib
import re

import pytest

from support.commands import corpus, sonde

# Their code contradicts their trace: see docs/trace-decoder.md.
CONTRADICTORY = ("juno_r1_1", "ete/ete_ip")


def decode(snapshot, buffer, *options):
    return sonde("decode", "-i", corpus(f"coresight/{snapshot}"), "--buffer", buffer,
                 *options).stdout


def digest(listing, source):
    runs = []
    for words in (line.split() for line in listing.splitlines() if line.startswith(f"{source} ")):
        if runs and runs[-1][1] == words[1]:
            runs[-1][1:] = words[2], runs[-1][2] + int(words[3])
        else:
            runs.append([words[1], words[2], int(words[3])])
    text = "".join(f"{int(start, 16):x} {int(end, 16):x} {count}\n" for start, end, count in runs)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def test_executed_ranges():
    with corpus("coresight/expected.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t")
                if int(row["instructions"]) < 1000000]
    assert rows
    for row in rows:
        trust = ["--trust-code"] * (row["snapshot"] in CONTRADICTORY)
        listing = decode(row["snapshot"], row["buffer"], "--format", "ranges", *trust)
        assert digest(listing, row["id"]) == row["digest"], row
        assert not trust or "does not match" in listing


@pytest.mark.parametrize("snapshot, buffer, field, theirs", [
    ("TC2", "ETB_0", r"timestamp .*value=0x(\w+)", r"TIMESTAMP : .*TS=0x(\w+)"),
    ("ete/ts_marker", "ETB_1", r"timestamp .*value=0x(\w+)", r"I_TIMESTAMP : .*= 0x(\w+)"),
    ("ete/maxspec78_commopt0", "ETB_1", r"cycles=(\d+)", r"I_CCNT.*Count=0x([1-9a-f]\w*)"),
])
def test_packet_fields(snapshot, buffer, field, theirs):
    reference = gzip.decompress(corpus(f"coresight/{snapshot}/{buffer}.listing.gz").read_bytes())
    expected = sorted(int(value, 16) for value in re.findall(theirs, reference.decode()))
    found = re.findall(field, decode(snapshot, buffer, "--format", "packets"))
    assert expected
    assert sorted(int(value, 16 if "0x" in field else 10) for value in found) == expected
