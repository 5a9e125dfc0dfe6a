"""`sonde decode`, on snapshots and on cs_etm recordings."""

import json
import random
import re

import pytest

from support import etm
from support.commands import BUILD, corpus, run, sonde

PATH = "E E leaf after_call N after_outer N"
RANGES = [("_start", 1), ("main", 2), ("outer", 2), ("leaf", 3), ("after_call", 1), (None, 1),
          ("after_outer", 1)]
TOTAL = sum(count for _, count in RANGES)
FULL_SYNC, HALF_SYNC = b"\xff\xff\xff\x7f", b"\xff\x7f"


@pytest.fixture(scope="module")
def traced(program):
    return etm.Program(program)


@pytest.fixture
def trace(traced):
    return etm.Trace(traced).start().go(PATH)


def summary(path, *options, **more):
    return json.loads(sonde("decode", "-i", path, "--json", *options, **more).stdout)


def totals(path, *options, **more):
    found = summary(path, *options, **more)
    return found["instructions"], found["gaps"]


def listing(path, form, *options):
    lines = sonde("decode", "-i", path, "--format", form, *options).stdout.splitlines()
    return [line for line in lines if not line.startswith("#")]


def through_port(data):
    parts = (data[at:at + 6] + HALF_SYNC + data[at + 6:at + 16] + FULL_SYNC * (at % 3)
             for at in range(0, len(data), 16))
    return b"junk!" + FULL_SYNC + b"".join(parts)


@pytest.mark.parametrize("layout", ["source_data", "coresight", "tpiu", "dstream_coresight"])
def test_ranges_of_each_layout(traced, trace, layout):
    data = etm.frames((0x10, trace.data[:21]), (0x20, bytes(999)), (0x10, trace.data[21:]))
    if layout == "source_data":
        data = bytes(trace.data)
    elif layout != "coresight":
        data = through_port(data)
    if layout == "dstream_coresight":
        data = b"".join(data[at:at + 504] + b"trailer!" for at in range(0, len(data), 504))[:-8]
    expected, end = [], 0
    for name, count in RANGES:
        start = traced.symbols.get(name, end)
        end = start + 4 * count
        expected.append(f"10 {start:x} {end:x} {count}")
    assert listing(etm.write_snapshot("snap", traced, data, layout), "ranges") == expected


def test_other_sources_are_named_and_a_barrier_is_a_gap(traced, trace):
    data = etm.frames((0x20, b"stm"), (0x10, trace.data))
    found = summary(etm.write_snapshot("snap", traced, data + FULL_SYNC * 4 + data))
    assert (found["instructions"], found["gaps"]) == (2 * TOTAL, 1)
    assert [(s["protocol"], s["decoded"], s["bytes"]) for s in found["sources"]][1] == (
        "STM", False, 6)


SPELLINGS = {
    "crlf and bom": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "upper case": lambda text: text.upper().encode(),
    "comments": lambda text: ("# top\n" + text.replace("\n", " ; why\n;more\n")).encode(),
    "indented": lambda text: text.replace("\n", "\n  ").replace("=", " = ").encode(),
    "commas": lambda text: re.sub(r"(=.*)", r"\1,", text).encode(),
    "backslashes": lambda text: text.replace("dumps/", ".\\dumps\\").encode(),
    "long lines": lambda text: text.replace("dumps/", "./" * 200 + "dumps/").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_ini_files_as_people_write_them(traced, trace, spelling):
    folder = etm.write_snapshot("snap", traced, etm.frames((0x10, trace.data)))
    for path in folder.glob("*.ini"):
        path.write_bytes(SPELLINGS[spelling](path.read_text()))
    assert totals(folder, "--buffer", "etb_0") == (TOTAL, 0)


def test_dumps_belong_to_their_space_and_mistakes_are_named(traced, trace):
    folder = etm.write_snapshot("snap", traced, etm.frames((0x10, trace.data)))
    assert "choose from ETB_0" in sonde("decode", "-i", folder, "--buffer", "x", status=2).stderr
    core = folder / "cpu.ini"
    core.write_text(core.read_text().replace("space=N", "space=S"))
    found = summary(folder)
    assert found["instructions"] == 0 and "[dump]" in found["problems"][0]["remedy"]
    (folder / "dumps" / "code.bin").unlink()
    assert "code.bin" in sonde("decode", "-i", folder).stderr
    listed = folder / "trace.ini"
    listed.write_text(listed.read_text().replace("name=ETB_0", "name=other"))
    assert "'other' is skipped" in sonde("decode", "-i", folder).stderr
    core.write_text("[device]\nname=cpu_0\nnonsense\n")
    assert "cpu.ini: line 3" in sonde("decode", "-i", folder, status=1).stderr


def test_instructions_packets_and_the_last_of_them(traced, trace):
    path = etm.TraceRecording(traced).trace(trace).write()
    lines = listing(path, "instructions")
    assert len(lines) == TOTAL
    assert lines[4].split() == ["10", f"{traced.symbols['outer'] + 4:x}", "blr", "x1", "outer+0x4",
                                f"({traced.path})"]
    packets = listing(path, "packets")
    assert bytes.fromhex("".join(line.rsplit("[", 1)[1][:-1] for line in packets)) == trace.data
    for form in ("instructions", "ranges", "packets"):
        assert listing(path, form, "--last", 4) == listing(path, form)[-4:]
    assert run(BUILD / "examples" / "count_instructions", path).stdout == f"{TOTAL}\n"


@pytest.mark.parametrize("options", [{"version": 0}, {"per_thread": True}, {"big_endian": True}])
@pytest.mark.parametrize("flags", [0, etm.RAW])
def test_kinds_of_recording(traced, trace, options, flags):
    recording = etm.TraceRecording(traced, **options)
    recording.trace(trace, flags=flags).trace(trace, flags=flags)
    assert totals(recording.write()) == (2 * TOTAL, 0)
    with open(recording.write("pipe.data", pipe=True), "rb") as piped:
        assert totals("-", input=piped.read(), text=False) == (2 * TOTAL, 0)


def test_hardware_ids_outrank_the_metadata(traced, trace):
    recording = etm.TraceRecording(traced, version=2)
    recording.sideband(etm.HARDWARE_ID, recording.words([1 << 56 | 5 << 8 | 0x10]), cpu=1)
    found = summary(recording.trace(trace, cpu=1, source=0x10).write())
    assert [source["instructions"] for source in found["sources"]] == [0, TOTAL]


def test_trace_goes_on_across_records_unless_some_was_lost(traced, trace):
    first, second = etm.Trace(traced).add(*trace.data[:40]), etm.Trace(traced).add(*trace.data[40:])
    assert totals(etm.TraceRecording(traced).trace(first).trace(second).write()) == (TOTAL, 0)
    recording = etm.TraceRecording(traced).trace(trace, flags=etm.TRUNCATED).trace(trace)
    assert totals(recording.write()) == (2 * TOTAL, 1)
    recording.announce(1 << 20, 64)
    assert totals(recording.write()) == (2 * TOTAL, 2)


def test_overlapping_snapshots_count_once(traced, trace):
    recording, data = etm.TraceRecording(traced, snapshots=True), etm.frames((0x10, trace.data))
    for end in (1, 2, 3):
        recording.announce(end * len(data), len(data), etm.OVERWRITE)
    recording.payload(2 * data, 0)
    recording.payload(2 * data, len(data))
    assert totals(recording.write()) == (3 * TOTAL, 0)


def test_a_missing_image_is_named(traced, trace):
    recording = etm.TraceRecording(traced)
    recording.launch(etm.PID, "other", "/absent/app")
    recording.sideband(etm.ITRACE_START, recording.pack("II", etm.PID, etm.PID), pid=etm.PID)
    path = recording.trace(trace).write()
    assert totals(path)[0] == 0
    for command in (["decode"], ["decode", "--format", "ranges"], ["report"], ["script"],
                    ["export"]):
        done = sonde(*command, "-i", path, status=None)
        assert re.search(r"/absent/app is missing.*--symfs", done.stdout + done.stderr, re.DOTALL)


def test_damage_never_crashes_or_hangs(traced, trace, tmp_path):
    whole, chance = etm.TraceRecording(traced).trace(trace).trace(trace, cpu=1), random.Random(4)
    contents = whole.file_bytes()
    for _ in range(40):
        damaged = bytearray(contents)
        for _ in range(3):
            damaged[chance.randrange(whole.data_offset, len(damaged))] = chance.randrange(256)
        (tmp_path / "perf.data").write_bytes(damaged)
        command = chance.choice(["decode", "report", "script"])
        assert sonde(command, status=None, timeout=30).returncode in (0, 1)


@pytest.mark.parametrize("name, instructions", [
    ("mix", 94_664_160), ("mix-percpu", 11_901_085), ("wide", 87_117_248)])
def test_totals_of_generated_recordings(name, instructions):
    folder = corpus("generated")
    assert totals(folder / f"{name}.data", "--symfs", folder) == (instructions, 0)


def test_simpleperf_names_what_it_traced():
    found = summary(corpus("perfdata/simpleperf/etm.perf_with_unformatted_trace.data"))
    assert "/data/local/tmp/etm_test_loop" in found["problems"][0]["cause"]


def test_fuzz_targets_run(tmp_path):
    chance = random.Random(5)
    for kind in range(8):
        (tmp_path / f"frames{kind}").write_bytes(bytes([kind]) + FULL_SYNC + chance.randbytes(3000))
    run(BUILD / "fuzz" / "frames", *tmp_path.glob("frames*"))
    (tmp_path / "ini").write_text("[trace]\nmetadata=snapshot.ini\n[trace_buffers]\nbuffers=b\n"
                                  "[b]\nname=b\nfile=snapshot.ini\n")
    run(BUILD / "fuzz" / "snapshot", "ini")


def test_report_sends_a_snapshot_to_decode(traced):
    folder = etm.write_snapshot("snap", traced, b"")
    assert "sonde decode" in sonde("report", "-i", folder, status=1).stderr
