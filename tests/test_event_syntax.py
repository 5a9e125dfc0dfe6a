"""Event names mean what they mean to perf."""

import re

import pytest

from support.commands import BUILD, perf, run

PERF_NAMES = {"config1": "{ bp_addr, config1 }", "config2": "{ bp_len, config2 }"}


@pytest.mark.parametrize("event", [
    "cycles", "instructions:k", "branches:uh", "ref-cycles:ppI", "cs:D", "cache-misses:Ge",
    "L1-dcache-load-misses", "LLC-prefetches:u", "dTLB-store-misses", "branch-load-misses",
    "l1i-miss", "r1a8", "software/config=2,config1=0x30/u", "mem:0x1000", "mem:0x1000:x",
    "mem:4096/2:w:u", "{faults:k,cs}:u",
])
def test_attributes_equal_those_of_perf(event):
    line = run(BUILD / "examples" / "event_attributes", event).stdout.splitlines()[0]
    ours = {name: int(value, 0) for name, value in (pair.split("=") for pair in line.split())}
    first_attempt = perf("stat", "-vv", "-e", event, "true", status=None).stderr.split(
        "perf_event_attr:")[1].split("-----")[0]
    theirs = dict(re.findall(r"^  (\w+|\{.*\}) +(\w+)", first_attempt, re.M))
    assert ours == {name: int(theirs.get(PERF_NAMES.get(name, name), "0"), 0) for name in ours}
