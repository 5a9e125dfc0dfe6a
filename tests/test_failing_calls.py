"""Each allocation and each write fails in turn. The result is an error that keeps the old output,
the right output, or a warning that a binary could not be read in full."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

from support import code, etm, seeds
from support import perfdata as pd
from support.commands import SANITIZED, SONDE, run
from support.jit import MAP, PID, jitdump

OLD = b"the old output"
INPUT = "-i ../perf.data --symfs .."
COMMANDS = {
    "report": f"report {INPUT}",
    "spilled report": f"report {INPUT}",
    "script": f"script {INPUT}",
    "info": "info -i ../compressed.data",
    "export": f"export {INPUT} --format pprof -o out",
    "spilled svg": f"export {INPUT} --format svg -o out",
    "html": f"report {INPUT} --html out",
    "diff": "diff --symfs .. ../perf.data ../perf.data",
    "decode": "decode -i ../bare-0 --format ranges --jobs 1",
    "trace": "export -i ../trace.data --jobs 1 -o out",
    "record": "record -g -e faults/period=20/u -m 32 -o out true",
}


class Outcome(NamedTuple):
    status: int
    messages: str
    files: dict
    counts: dict  # empty if the command did not reach its end


def write_inputs(binary):
    recording = code.running(binary)
    recording.mmap(PID, 0x1000, 0x10000, "//anon")
    recording.mmap(PID, 0x100000, 0x1000, f"/jit-{PID}.dump")
    address = code.BASE + min(code.instructions(binary, "main"))
    recording.sample(ip=address, callchain=[pd.CONTEXT_USER, address, address + 9])
    recording.sample(pid=PID, ip=0x3000, callchain=[pd.CONTEXT_USER, 0x3000, 0x5004])
    recording.write()
    recording.compress()
    recording.write("compressed.data")
    shutil.copy(binary, ".")
    Path(MAP).write_text("5000 100 _ZN3jit4codeEv\n")
    Path(f"jit-{PID}.dump").write_bytes(jitdump("<"))


@pytest.fixture
def attempt(program, name):
    if SANITIZED and name == "record":
        pytest.skip("AddressSanitizer aborts when an allocation fails as it starts a thread")
    # Without DWARF, because libdw 0.188 itself crashes when some of its allocations fail.
    write_inputs(program("five.c", "-g0"))
    if name == "decode":
        next(seeds.snapshots())
    if name == "trace":
        traced = etm.Program(lambda *words, **options: program(*words, "-g0", **options))
        trace = etm.Trace(traced).start().go("E E stub leaf after_call E")
        etm.TraceRecording(traced).trace(trace).write("trace.data")
    environment = {**os.environ, "LD_PRELOAD": str(program("failing.c", "-shared", "-fPIC")),
                   "FAIL_REPORT": "counts", "XDG_CACHE_HOME": os.devnull}
    if name.startswith("spilled"):
        environment.update(SONDE_STACK_BYTES="1", TMPDIR=".")
    environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"

    def start(kind, number):
        folder = Path(f"{kind}-{number}")
        folder.mkdir()
        (folder / "out").write_bytes(OLD)
        with open(folder / "stdout", "w") as stdout:
            done = run(SONDE, *COMMANDS[name].split(), status=None, cwd=folder, stdout=stdout,
                       env={**environment, f"FAIL_{kind}": str(number)})
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        counts = zip(("ALLOCATION", "WRITE", "left"), map(int, files.pop("counts", b"").split()))
        return Outcome(done.returncode, done.stderr, files, dict(counts))

    return start


def fault_of_view(outcome, right):
    if not outcome.status:
        warned = "memory ran short" in outcome.messages
        return outcome.files != right.files and not warned and "another result"
    if outcome.files.keys() != right.files.keys() or outcome.files["out"] != OLD:
        return "the old output is gone, or a draft is left"


def fault_of_recorder(outcome, folder):
    """A recorder that fails keeps what it has, and the old file becomes out.old."""
    if OLD not in outcome.files.values():
        return "the old output is gone"
    if outcome.files["out"] != OLD or not outcome.status:
        read = run(SONDE, "info", "--json", "-i", folder / "out", status=None)
        if read.returncode or not (outcome.status or '"finished": true' in read.stdout):
            return f"a bad recording: {read.stderr}"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_call_fails_in_turn(attempt, name):
    right = attempt("NOTHING", 0)
    assert right.status == 0 and right.counts["ALLOCATION"], right.messages

    def fault(call):
        outcome = attempt(*call)
        cause = "memory|start a thread" if call[0] == "ALLOCATION" else "No space left"
        if outcome.status not in (0, 1):
            return f"status {outcome.status}: {outcome.messages}"
        if outcome.status and not re.search(cause, outcome.messages):
            return f"another cause: {outcome.messages}"
        # The sanitizer has allocators of its own, and then looks for leaks itself.
        if not SANITIZED and outcome.counts["left"] > right.counts["left"]:
            return "a leak"
        if name == "record":
            return fault_of_recorder(outcome, Path("%s-%d" % call))
        return fault_of_view(outcome, right)

    calls = [(kind, number + 1) for kind in ("ALLOCATION", "WRITE")
             for number in range(right.counts[kind])]
    with ThreadPoolExecutor(2) as pool:
        faults = [f"{call}: {found}" for call, found in zip(calls, pool.map(fault, calls)) if found]
    assert not faults, "\n".join(faults)
