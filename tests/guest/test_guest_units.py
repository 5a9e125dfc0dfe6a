"""Runs the cmocka programs of units.txt in the guest, and reports each of their cases."""

import functools
import re

import pytest

from support.commands import ROOT

NAMES = re.findall(r"^\w+", (ROOT / "tests/guest/units.txt").read_text(), re.MULTILINE)
ARGUMENTS = {"conformance": [" kernel", " core"]}
CASES = [(name + argument, case)
         for name in NAMES for argument in ARGUMENTS.get(name, [""])
         for case in re.findall(r"^TEST\((\w+)\)", (ROOT / f"tests/unit/{name}.c").read_text(),
                                re.MULTILINE)]


@functools.lru_cache(maxsize=None)
def outcome(guest, command):
    return guest.run(command, status=None)


@pytest.mark.parametrize("command, case", CASES)
def test_unit(guest, command, case):
    done = outcome(guest, command)
    output = done.stdout + done.stderr
    skipped = re.search(rf"\] {case}\n(.*)\n\[  SKIPPED \] {case}\n", done.stdout)
    if skipped:
        pytest.skip(skipped[1])
    assert f"[       OK ] {case}\n" in done.stdout, output
    assert done.returncode == 0 or "[  FAILED  ]" in output, output
