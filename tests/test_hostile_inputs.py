"""Small files that ask for much work, paths that name no file, and readers that leave early."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import code, etm, seeds
from support import perfdata as pd
from support.commands import SANITIZED, SONDE, capped, folded, need, run, sonde
from support.jit import MAP, PID

DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
NON_FILES = {"fifo": os.mkfifo, "device": lambda path: os.symlink("/dev/zero", path)}


def jit_recording(*addresses):
    recording = pd.Recording()
    recording.mmap(PID, 0x1000, 1 << 20, "//anon")
    recording.mmap(PID, 1 << 30, 0x1000, f"/jit-{PID}.dump")
    for address in addresses:
        recording.sample(pid=PID, ip=address, callchain=[pd.CONTEXT_USER, address])
    return recording.write()


def shown_names(*names):
    Path(MAP).write_text("".join(f"{0x1000 + at:x} 1 {name}\n" for at, name in enumerate(names)))
    jit_recording(*range(0x1000, 0x1000 + len(names)))
    return capped("script", "--symfs", ".", "-F", "ip,sym").stdout.split()[1::2]


@pytest.mark.skipif(SANITIZED, reason="the sanitizer needs memory of its own")
@pytest.mark.parametrize("limit", ["--as", "--data"])
def test_a_limit_on_memory_is_not_spent_on_an_empty_heap(limit):
    """The map is read into a block of 128 MiB."""
    with open(MAP, "wb") as sparse:
        sparse.seek(70 << 20)
        sparse.write(b"\n1000 1 last\n")
    jit_recording(0x1000)
    done = run(need("prlimit"), f"{limit}={170 << 20}", SONDE, "script", "--symfs", ".",
               "-F", "ip,sym")
    assert done.stdout.split() == ["1000", "last"] and not done.stderr


def doubling_type(levels):
    """A<A<...>, A<...>>, in which each level refers back to the one inside it."""
    references = "".join(f"S{digit}_E" for digit in DIGITS[1:levels + 1])
    return "1AI" + "S0_I" * levels + "iiE" + references


@pytest.mark.parametrize("name", [
    f"_Z1fI{doubling_type(35)}Ev", f"_Z1fIDp{doubling_type(35)}Ev",
    "_ZN1Acv" + "T_I" * 40 + "i" + "E" * 41 + "v", "_RNvMINvC1a1bFGzzzzzzzzz_EuEu1c",
    "_Z1fI" + "J" * 8000, "_RINvC1a1b" + "R" * 8000,
], ids=["output", "pack", "conversion", "binder", "nested-c++", "nested-rust"])
def test_a_name_without_end_stays_mangled(name):
    assert shown_names(name, "_ZN1a1bEv") == [name, "a::b"]


def test_sound_names_that_look_alike_are_demangled():
    long_name = "_a" * 20
    assert shown_names("_RNvC3app7CFGNode", f"_ZN4span40{long_name}Ev") == [
        "app::CFGNode", f"span::{long_name}"]


def test_deep_stacks():
    recording = pd.Recording()
    recording.sample(callchain=[pd.CONTEXT_USER, *range(1, 8000)])
    recording.write()
    refusal = capped("report", status=1, stdout=subprocess.DEVNULL).stderr
    assert "too large" in refusal and "--max-stack" in refusal
    assert "100.00%" in capped("report", "--max-stack", 100).stdout
    capped("report", "--html", "page.html")
    assert Path("page.html").stat().st_size < 1 << 20


def test_events_of_a_profile():
    def write(count):
        recording = pd.Recording(*(pd.Event(f"e{n}") for n in range(count)), attr_size=64)
        recording.sample()
        return recording.write(f"{count}.data")

    assert "event 'e0'" in capped("report", "-i", write(8192)).stdout
    assert "more than 8192 events" in capped("report", "-i", write(8193), status=1).stderr
    assert "e0" in capped("script", "-i", "8193.data").stdout


@pytest.mark.parametrize("kind", NON_FILES)
def test_jit_files_that_are_no_files(kind):
    NON_FILES[kind](MAP)
    NON_FILES[kind](f"jit-{PID}.dump")
    report = capped("report", "--symfs", ".", "-i", jit_recording(0x1000)).stdout
    assert "write a perf map" in report


@pytest.mark.parametrize("kind", NON_FILES)
@pytest.mark.parametrize("victim", ["app", "app.debug", "five.c"])
def test_parts_of_a_program_that_are_no_files(kind, victim, tmp_path):
    shutil.copy(seeds.PROGRAMS / "five.c", ".")
    run(need("gcc"), "-g", "five.c", "-o", "app")
    recording = code.running(tmp_path / "app")
    recording.sample(ip=code.BASE + min(code.instructions("app", "main")))
    run("objcopy", "--only-keep-debug", "app", "app.debug")
    run("objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app")
    os.unlink(victim)
    NON_FILES[kind](victim)
    recording.write()
    assert ("main" in capped("report", "--sort", "sym,srcline").stdout) == (victim == "five.c")
    capped("report", "--html", "page.html")
    assert capped("annotate", "--stdio", status=None).returncode in (0, 1)


def test_a_page_does_not_quote_a_file_that_is_no_source(tmp_path):
    Path("secret").write_text("the password\n" * 9)
    Path("app.c").write_text(f'#line 1 "/usr/include/../..{tmp_path}/secret"\nint main() {{}}\n')
    run(need("gcc"), "-g", "app.c", "-o", "app")
    recording = code.running(tmp_path / "app")
    recording.sample(ip=code.BASE + min(code.instructions("app", "main")))
    page = sonde("report", "--html", "-", "-i", recording.write()).stdout
    assert "/secret" in page and "the password" not in page


@pytest.mark.parametrize("kind", NON_FILES)
@pytest.mark.parametrize("victim",
                         ["snapshot.ini", "core.ini", "trace.ini", "trace.bin", "code.bin"])
def test_parts_of_a_snapshot_that_are_no_files(kind, victim):
    folder = next(seeds.snapshots())
    (folder / victim).unlink()
    NON_FILES[kind](folder / victim)
    done = capped("decode", "-i", folder, status=0 if victim == "code.bin" else 1)
    assert victim in done.stderr + done.stdout


@pytest.mark.parametrize("command", [
    "--help", "list sw", "version", "info", "info --json", "report", "report --html -",
    "script", "annotate --stdio", "export", "export --format pprof -o -",
    "diff perf.data perf.data", "decode -i bare-0", "decode -i bare-0 --format packets"])
@pytest.mark.parametrize("ignored", [False, True], ids=["signalled", "signal-ignored"])
def test_a_closed_pipe_is_no_news(command, ignored, program):
    binary = program("five.c", "-g0")
    recording = code.running(binary)
    recording.sample(ip=code.BASE + min(code.instructions(binary, "main")))
    recording.write()
    if "decode" in command:
        next(seeds.snapshots())
    reader, writer = os.pipe()
    os.close(reader)
    # Python ignores SIGPIPE, and passes that on unless it restores the signals.
    done = sonde(*command.split(), stdout=writer, restore_signals=not ignored, status=None)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0 if ignored else -13, "")
    with open("/dev/full", "w") as full:
        assert "No space left" in sonde(*command.split(), stdout=full, status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_perf_map_saved_on_windows(encoding):
    Path(MAP).write_text("1000 10 größe\r\n2000 10 second\r\n", encoding=encoding)
    stacks = folded(jit_recording(0x1000, 0x2000), "--symfs", ".")
    assert {stack[-1] for stack in stacks} == {"größe", "second"}


@pytest.mark.parametrize("file, old, new, status, cause", [
    ("snapshot", "=etm.ini", "=", 1, "device1 names no file"),
    ("etm", "=etm_0", "=", 1, "has no name"),
    ("etm", "=etm_0", "=other", 0, "source 'other' is skipped")])
def test_slips_in_a_snapshot_are_named(program, file, old, new, status, cause):
    path = etm.write_snapshot("snap", etm.Program(program), b"") / f"{file}.ini"
    path.write_text(path.read_text().replace(old, new))
    assert cause in sonde("decode", "-i", "snap", status=status).stderr


def test_a_record_whose_trailer_names_another_process(program):
    recording = etm.TraceRecording(etm.Program(program))
    body = recording.pack("II3Q24xII", 5, etm.PID, 0x1000, 0x1000, 0, 5, 2) + pd.padded("/other")
    recording.sideband(pd.MMAP2, body, pd.MISC_USER, pid=etm.PID)
    listing = sonde("script", "--show-mmap-events", "-i", recording.write()).stdout
    assert listing.splitlines()[-1].split()[0] == f":{etm.PID}"
