"""Runs the cases of tests/unit/conformance.c against the kernel and against the core."""

import functools
import os
import re

import pytest

from support.commands import BUILD, ROOT, run

CASES = re.findall(r"^TEST\((\w+)\)", (ROOT / "tests/unit/conformance.c").read_text(), re.MULTILINE)
EXIT_SKIPPED = 77


@functools.lru_cache(maxsize=None)
def outcome(backend):
    return run(BUILD / "tests" / "unit" / "conformance", backend, status=None,
               env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "STDOUT"})


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("backend", ["kernel", "core"])
def test_conformance(backend, case):
    done = outcome(backend)
    if done.returncode == EXIT_SKIPPED:
        pytest.skip("the kernel refuses perf_event_open, or is older than Linux 6.0")
    output = done.stdout + done.stderr
    assert f"[       OK ] {case}\n" in done.stdout, output
    assert done.returncode == 0 or "[  FAILED  ]" in output, output
