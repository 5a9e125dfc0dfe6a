"""Names in real recordings, ours and perf's."""

import ctypes
import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from support.commands import PROGRAMS, folded, need, perf, run, share, sonde

BUSY_MS = 120
IN_OPEN = 0x20


def record(recorder, *argv):
    if recorder == "perf":
        return perf("record", "-N", "--no-bpf-event", "-e", "cpu-clock:u", "-F", "999",
                    "-o", "perf.data", *argv)
    return sonde("record", "-e", "cpu-clock:u", *argv)


def leaves():
    """How many samples each function has, and the warnings."""
    done = sonde("script", "-G", "--no-inline", "-F", "ip,sym")
    return Counter(line.split(None, 1)[1].strip() for line in done.stdout.splitlines()), done.stderr


@pytest.fixture
def app(program):
    """./app is the first build and ./next the second, with the same layout."""
    shutil.copy(program("named.c", "-DHOT=second_build"), "next")
    return Path(shutil.copy(program("named.c"), "app")).resolve()


def test_our_names_survive_a_rebuild(app):
    record("sonde", "-g", app, BUSY_MS)
    assert share(folded(), lambda stack: stack[-3:] == ("first_build", "middle", "innermost")) > 0.2
    os.rename("next", app)
    assert share(folded(), lambda stack: stack[-2:] == ("main", "first_build")) > 0.8
    app.unlink()
    assert share(folded(), lambda stack: stack[-2:] == ("main", "first_build")) > 0.8


def test_perfs_recording_of_a_binary_replaced_afterwards(app):
    record("perf", app, BUSY_MS)
    assert leaves()[0].most_common(1)[0][0] == "first_build"
    os.rename("next", app)
    names, warnings = leaves()
    assert names.most_common(1)[0][0] == "[unknown]" and not names["second_build"]
    assert warnings.count(f"{app} is not the build that was recorded") == 1


@pytest.mark.parametrize("recorder", ["sonde", "perf"])
@pytest.mark.parametrize("command", ["mv", "cp"])
def test_binary_replaced_while_recording(app, recorder, command):
    if (recorder, command) == ("perf", "cp"):
        options = ["--buildid-mmap"]  # or nothing in the recording shows the change
    else:
        options = []
    record(recorder, *options, "sh", "-c", f"./app {BUSY_MS}; {command} next app; ./app {BUSY_MS}")
    done = sonde("script", "-G", "--no-inline", "-F", "pid,ip,sym")
    by_process = {}
    for pid, name in re.findall(r"^ *(\d+) +\w+ (\w+_build|\[unknown\])", done.stdout, re.M):
        by_process.setdefault(pid, Counter())[name] += 1
    first, second = (names.most_common(1)[0][0] for names in by_process.values()
                     if sum(names.values()) > BUSY_MS / 4)
    assert second == "second_build"
    assert first == "first_build" or (first == "[unknown]" and str(app) in done.stderr)


def test_names_agree_with_perfs():
    record("perf", need("g++"), "-O2", "-S", PROGRAMS / "inlined.cc")
    theirs = perf("script", "-i", "perf.data", "-F", "ip,sym").stdout.splitlines()
    ours = sonde("script", "--no-inline", "-F", "ip,sym").stdout.splitlines()
    assert len(ours) == len(theirs)
    # perf 6.1 numbers PLT entries wrongly where they are not in the order of their relocations.
    named = [(a.split(), b.split()) for a, b in zip(ours, theirs)
             if "[unknown]" not in a and "@plt" not in a]
    assert len(named) > len(ours) / 4
    assert [pair for pair in named if pair[0] != pair[1]] == []


def test_rust_v0_closures_and_inlines():
    rustc = shutil.which("rustc") or shutil.which("rustc", path=Path.home() / ".cargo" / "bin")
    if not rustc:
        pytest.skip("rustc is not installed")
    run(rustc, "-O", "-g", "-Csymbol-mangling-version=v0", PROGRAMS / "closures.rs")
    record("sonde", "-g", "./closures")
    stacks = folded()
    closure = "closures::outer::<u32>::{closure#0}::{closure#0}"
    closure_type = closure.replace("::<", "<")
    assert share(stacks, lambda stack: f"closures::apply::<{closure_type}>" in stack) > 0.8
    assert share(stacks, lambda stack: closure in stack and "closures::scramble" in stack) > 0.2
    assert not [name for stack in stacks for name in stack if name.startswith(("_R", "_ZN"))]


@pytest.mark.parametrize("option", ["--perf-basic-prof", "--perf-prof"])
def test_nodes_names_survive_the_removal_of_its_files(option):
    Path("spin.js").write_text("""
        function spinning(n) { let s = 0; while (n--) s = (s * 31 + n) | 0; return s }
        for (let i = 0; i < 1000; i++) spinning(200000)
        console.log(process.pid)""")
    pid = int(record("sonde", "-g", need("node"), option, "spin.js").stdout)
    Path(f"/tmp/perf-{pid}.map" if option == "--perf-basic-prof" else f"jit-{pid}.dump").unlink()
    stacks = folded("perf.data", "--no-inline")
    assert share(stacks, lambda stack: any("spin.js" in name for name in stack[-1:])) > 0.3
    assert any("spinning" in stack[-1] for stack in stacks)


def count_opens(path, action):
    """The kernel merges like events in a row, so watching the folder too keeps them apart."""
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        assert libc.inotify_add_watch(events.fileno(), bytes(path), IN_OPEN) > 0
        assert libc.inotify_add_watch(events.fileno(), bytes(path.parent), IN_OPEN) > 0
        action()
        return events.read(1 << 20).count(path.name.encode() + b"\0")


def test_inlines_of_a_parallel_build_take_one_reading_of_each_binary(app):
    """Starting addr2line, or reading the DWARF again for each process, is what would take time."""
    jobs = 24
    Path("Makefile").write_text(f"all: {' '.join(f'job{n}' for n in range(jobs))}\n"
                                "job%:\n\t./app 25\n")
    record("sonde", "-g", need("make"), "-sj2")

    def check_inlines():
        printed = sonde("script", "-F", "pid,ip,sym", env={**os.environ, "PATH": os.devnull}).stdout
        inlined = re.findall(r"^ *(\d+) *\n.* innermost \(inlined\)\n.* middle \(inlined\)\n"
                             r".* first_build", printed, re.M)
        assert len(set(inlined)) == jobs

    assert count_opens(app, check_inlines) == 1
