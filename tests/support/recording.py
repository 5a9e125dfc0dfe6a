"""Running `sonde record`, also with fewer rights, and asking perf what it wrote."""

import contextlib
import os
import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

from support.commands import SONDE, perf, sonde

NOBODY = 65534

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


class Closing(NamedTuple):
    """The figures of the line with which `sonde record` ends."""

    samples: int
    complete_percent: float
    lost: int
    throttled_ms: int


def closing(messages):
    found = re.search(r"wrote (\d+) samples? to .* \([\d.]+ [kM]B\)(?:, ([\d.]+)% complete stacks)?"
                      r", (\d+) lost, (\d+) ms throttled", messages)
    assert found, messages
    return Closing(int(found[1]), float(found[2] or 0), int(found[3]), int(found[4]))


def record(*argv, **options):
    return closing(sonde("record", *argv, **options).stderr)


def perf_column(field, recording="perf.data"):
    """How often perf finds each value of a sample's field."""
    fields = "ip,sym" if field == "sym" else field
    lines = perf("script", "-f", "-i", recording, "-G", "-F", fields).stdout.splitlines()
    return Counter(line.split()[-1].rstrip(":") for line in lines if line.strip())


def sysctl(name):
    return int(Path("/proc/sys/kernel", name).read_text())


paranoid_2 = pytest.mark.skipif(sysctl("perf_event_paranoid") != 2,
                                reason="needs kernel.perf_event_paranoid=2")


def limit(which, value):
    """A preexec_fn that sets a resource limit."""
    return lambda: resource.setrlimit(which, (value, value))


@contextlib.contextmanager
def unprivileged(*programs):
    """Yields a folder with copies of sonde and the programs, and the options with which run()
    starts them there as a user without privileges."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        for program in (SONDE, *programs):
            os.chmod(shutil.copy(program, name), 0o755)
        identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        yield Path(name), {"cwd": name, **(identity if os.geteuid() == 0 else {})}


def record_tracepoints(*argv):
    done = sonde("record", *argv, status=None)
    if "tracefs" in done.stderr or "unknown tracepoint" in done.stderr:
        pytest.skip(done.stderr.strip())
    return closing(done.stderr)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited for a minute"
        time.sleep(0.002)


@pytest.fixture
def busy(program):
    return program("busy.c", "-pthread", "-no-pie", "-fomit-frame-pointer")


@pytest.fixture
def crowd(program):
    return program("crowd.c", "-pthread")


@pytest.fixture
def spawn():
    """Starts programs with pipes, and ends those that still run after the test."""
    with contextlib.ExitStack() as stack:
        def start(*argv, **options):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = stack.enter_context(
                subprocess.Popen([str(word) for word in argv], text=True, **pipes, **options))
            stack.callback(process.kill)
            return process

        yield start
