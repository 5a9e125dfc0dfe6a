"""Running sonde, perf and other programs from tests."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("SONDE_BUILD", "build")
SONDE = BUILD / "sonde"
PROGRAMS = ROOT / "tests" / "programs"
CORPUS = ROOT.parent / "shared" / "corpus"
SANITIZED = "sanitized" in BUILD.name


def run(*argv, status=0, timeout=120, **options):
    """Runs a program and checks its exit status, unless that is None."""
    if options.setdefault("text", True):
        options.setdefault("errors", "backslashreplace")
    options.setdefault("stdout", subprocess.PIPE)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([str(word) for word in argv], stderr=subprocess.PIPE, timeout=timeout,
                          **options)
    assert status is None or done.returncode == status, f"{argv}: {done.returncode}\n{done.stderr}"
    return done


def need(program):
    """Skips the test unless a program is installed."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return program


def corpus(name):
    """The path of a corpus file. Skips the test when it is absent."""
    if not (CORPUS / name).exists():
        pytest.skip("the corpus is not beside this checkout")
    return CORPUS / name


def sonde(*argv, **options):
    return run(SONDE, *argv, **options)


def capped(*argv, memory_bytes=4 << 30, **options):
    """Runs sonde with 10 s of CPU time. Sanitizers need more time, and all the address space."""
    caps = ["--cpu=100"] if SANITIZED else ["--cpu=10", f"--as={memory_bytes}"]
    return run(need("prlimit"), "--core=0", *caps, SONDE, *argv, **options)


def perf(*argv, **options):
    """Runs perf without its configuration, and with its build-ID cache in the test's folder."""
    options.setdefault("env", {**os.environ, "PERF_CONFIG": os.devnull})
    return run(need("perf"), "--buildid-dir", Path.cwd() / "buildids", *argv, **options)


def info(recording="perf.data"):
    return json.loads(sonde("info", "-i", recording, "--json").stdout)


def folded(recording="perf.data", *options):
    """A recording's weights, keyed by (comm, root, ..., leaf)."""
    lines = sonde("export", "-i", recording, "--format", "folded", *options).stdout.splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines)
    return {tuple(stack.split(";")): int(weight) for stack, weight in pairs}


def share(stacks, matches):
    """The part of the weight in folded stacks for which a function is true."""
    return sum(weight for stack, weight in stacks.items() if matches(stack)) / sum(stacks.values())
