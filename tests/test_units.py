"""Runs the cmocka programs of tests/unit, and reports each of their cases."""

import functools
import os
import re

import pytest

from support.commands import BUILD, ROOT, run

CASES = [(source.stem, case)
         for source in sorted((ROOT / "tests" / "unit").glob("test_*.c"))
         for case in re.findall(r"^TEST\((\w+)\)", source.read_text(), re.MULTILINE)]


@functools.lru_cache(maxsize=None)
def outcome(name):
    return run(BUILD / "tests" / "unit" / name, status=None,
               env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "STDOUT"})


@pytest.mark.parametrize("name, case", CASES)
def test_unit(name, case):
    done = outcome(name)
    output = done.stdout + done.stderr
    skipped = re.search(rf"\] {case}\n(.*)\n\[  SKIPPED \] {case}\n", done.stdout)
    if skipped:
        pytest.skip(skipped[1])
    assert f"[       OK ] {case}\n" in done.stdout, output
    # A leak or a crash after the last case fails the program without failing any case.
    assert done.returncode == 0 or "[  FAILED  ]" in output, output
