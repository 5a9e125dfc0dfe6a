"""Recording AUX areas through the kernel's interface, with tests/support/board.py as the kernel."""

import os
import random
import re
import shutil
import signal
import struct
from pathlib import Path

import pytest

from support import etm
from support.board import AUX_TAIL, ETE, ETM3, ETM4, PTM, SINKS, Board, Machine, file_records
from support.commands import info, need, perf, run, sonde
from support.perfdata import AUXTRACE, AUXTRACE_INFO, CPU, IDENTIFIER, TIME
from support.recording import wait_until

CS_ETM = ("-e", "cs_etm//u")
TIMESTAMP, CONTEXT_EL1 = 1 << 28, 1 << 14
DISABLED, MMAP, CONTEXT_SWITCH = 1, 1 << 8, 1 << 26
BRANCHES = ("script", "--itrace=b", "-F", "comm,tid,ip,addr,dso")


@pytest.fixture(scope="module")
def traced(program):
    return etm.Program(program)


@pytest.fixture(scope="session")
def decoding_perf():
    if "libopencsd" not in run("ldd", shutil.which(need("perf"))).stdout:
        pytest.skip("this perf cannot decode CoreSight trace")


def noise(size, seed=1):
    return random.Random(seed).randbytes(size)


def chunks(path="perf.data"):
    """The offset and the bytes of each AUXTRACE record."""
    return [(struct.unpack_from("Q", body, 8)[0], trace)
            for _, kind, body, trace in file_records(path) if kind == AUXTRACE]


def metadata():
    """What perf makes of AUXTRACE_INFO: the header, and then each source."""
    text = perf("report", "-D", status=None).stdout.split("PERF_RECORD_AUXTRACE_INFO")[1]
    parts = re.split(r"(?=\tMagic number)", text.split("\n\n0")[0])
    return [{name.strip(): int(value, 16) for name, value in
             re.findall(r"^\t([\w /]+?)\s+([0-9a-f]+)$", part, re.MULTILINE)} for part in parts]


def taken(script):
    """The branches, without the marks for where trace begins and ends."""
    return [line for line in script.stdout.splitlines() if " 0 ([unknown])" not in line]


def play(session, traced, cpus):
    """Each CPU in turn calls leaf()."""
    session.launch(traced.path, etm.BASE)
    for turn, cpu in enumerate(cpus):
        trace = etm.Trace(traced).start(tid=session.tid).timestamp(1000 * turn + 1000)
        trace.go("E E leaf after_call N after_outer N").timestamp(1000 * turn + 1500)
        with session.records(session.tracers.get(cpu) or session.tracers[-1]) as made:
            made.sideband(etm.ITRACE_START, made.pack("II", session.tid, session.tid),
                          pid=session.tid, cpu=cpu)
        session.trace(etm.frames((0x10 + 2 * cpu, trace.data)), cpu)


@pytest.mark.parametrize("options", [[], ["--per-thread"], ["-z"], ["--per-thread", "-z"], ["-a"]])
def test_perf_decodes_the_branches_that_sonde_does(traced, decoding_perf, options):
    with Board().record(*CS_ETM, *options) as session:
        play(session, traced, [0, 1, 0])
    ours = taken(sonde(*BRANCHES))
    assert sum(f"{traced.symbols['leaf']:x} " in line for line in ours) == 3
    assert all(line.split()[:2] == ["traced", str(session.tid)] for line in ours)
    assert taken(perf(*BRANCHES)) == ours
    assert info()["trace_bytes"] == sum(len(trace) for _, trace in chunks()) > 0


def test_pipe_holds_the_trace(traced, decoding_perf):
    with open("piped", "wb") as out, Board().record(*CS_ETM, "-o", "-", stdout=out) as session:
        play(session, traced, [0])
    for reader in (sonde, perf):
        done = reader(*BRANCHES, "-i", "-", input=Path("piped").read_bytes(), text=False)
        assert f"{traced.symbols['leaf']:x} " in done.stdout.decode()


def test_trace_survives_sigkill(traced, decoding_perf):
    with Board().record(*CS_ETM) as session:
        play(session, traced, [0])
        wait_until(lambda: sonde("info", "--json", status=None).stdout.count('"AUXTRACE":'))
        session.status = -signal.SIGKILL
        session.process.kill()
    assert not info()["finished"]
    for reader in (sonde, perf):
        assert f"{traced.symbols['leaf']:x} " in reader(*BRANCHES).stdout


def test_binaries_without_samples_are_identified(traced):
    with Board().record(*CS_ETM) as session:
        play(session, traced, [0])
    build_id = re.search(r"Build ID: (\w+)", run("readelf", "-n", traced.path).stdout)[1]
    assert f"{build_id} {traced.path}" in perf("buildid-list").stdout


def test_vdso_is_stored_without_a_sample():
    with Board(arch=os.uname().machine).record(*CS_ETM) as session:
        session.launch("[vdso]", 0x7FFF00000000)
    assert b"\x7fELF" in Path("perf.data").read_bytes()


def test_attached_threads_are_tracked_during_a_delay(spawn):
    board, process = Board(), spawn("cat")
    (board.root / "proc").symlink_to("/proc")
    with board.record(*CS_ETM, "--per-thread", "-p", str(process.pid), "-D", "600000") as session:
        session.trace(b"", flags=etm.TRUNCATED)
        wait_until(lambda: '"AUX":' in sonde("info", "--json", status=None).stdout)
    assert session.tid == process.pid and session.switches(-1) == ["disable"]
    assert not session.trackers[-1].flags & DISABLED


def test_area_that_wraps_is_stored_whole_and_after_its_records():
    data = noise(6 * 1600)
    with Board().record(*CS_ETM, "-m", ",4K") as session:
        for at in range(0, len(data), 1600):
            session.trace(data[at:at + 1600])
    assert b"".join(trace for _, trace in chunks()) == data
    stored = 0
    for offset, trace in chunks():
        assert offset == stored and len(trace) % 1600 == 0
        stored += len(trace)
    assert [kind for _, kind, _, _ in file_records() if kind in (etm.AUX, AUXTRACE)][-1] == AUXTRACE
    assert "wrote 9.6 kB of trace to perf.data, truncated 0 times" in session.messages


def test_event_is_turned_on_again_after_it_ran_out_of_room():
    with Board().record(*CS_ETM, "-m", ",4K") as session:
        session.trace(noise(64), flags=etm.TRUNCATED)
        wait_until(lambda: session.switches() == ["enable"])
        assert session.word(session.tracers[0], AUX_TAIL) == 64
        session.trace(noise(4096), announce=False)
        wait_until(lambda: session.switches() == ["enable"] * 2)
        session.trace(b"", flags=etm.TRUNCATED)
    assert session.switches()[-1] == "disable"
    assert session.switches(cpu=1) == ["disable"]
    assert "truncated 2 times" in session.messages and "-m ,SIZE" in session.messages
    assert info()["trace_truncations"] == 2
    assert "truncated 2 times" in sonde("info").stdout


def snapshot(session):
    before = len(session.switches())
    session.process.send_signal(signal.SIGUSR2)
    wait_until(lambda: session.switches()[before:] == ["disable", "enable"])


@pytest.mark.parametrize("option, last", [("-S", False), ("-Se", True)])
def test_snapshots_hold_the_newest_trace_once(option, last):
    data, board = noise(12000), Board()
    with board.record(*CS_ETM, option, "-m", ",4K") as session:
        for start, end in ((0, 10000), (10000, 10800), (10800, 10800)):
            session.trace(data[start:end], flags=etm.OVERWRITE)
            snapshot(session)
        session.trace(data[10800:], flags=etm.OVERWRITE)
    assert [words[2:] for words in board.calls("aux")] == [["4096", "1"]] * 2
    assert chunks() == [(5904, data[5904:10000]), (10000, data[10000:10800]),
                        *[(10800, data[10800:])] * last]


def test_snapshot_is_cut_to_whole_frames_and_taken_at_exit_if_never_asked_for():
    data = noise(4800)
    with Board().record(*CS_ETM, "-S1000") as session:
        session.trace(data, flags=etm.OVERWRITE)
    assert chunks() == [(4800 - 1008, data[-1008:])]


def test_each_switched_file_describes_its_trace(traced):
    with Board().record(*CS_ETM, "-Se", "--switch-output") as session:
        session.launch(traced.path, etm.BASE)
        with session.records(session.tracers[0]) as made:
            made.sideband(etm.HARDWARE_ID, made.words([0x33]), pid=session.tid)
        trace = etm.Trace(traced).start(tid=session.tid).go("E E leaf after_call")
        data = etm.frames((0x33, trace.data))
        session.trace(data, flags=etm.OVERWRITE)
        snapshot(session)
        wait_until(lambda: list(Path().glob("perf.data.2*")))
        session.trace(data, flags=etm.OVERWRITE)
    files = sorted(Path().glob("perf.data.2*"))
    assert len(files) == 2
    for path in files:
        assert f"{traced.symbols['leaf']:x} " in sonde(*BRANCHES, "-i", path).stdout


def test_cpus_get_timestamps_context_ids_and_a_tracker():
    board = Board()
    board.sonde("record", *CS_ETM, "true")
    assert [event.cpu for event in board.events()] == [0, 1]
    for event in board.events():
        assert (event.config, event.period) == (TIMESTAMP | CONTEXT_EL1, 1)
        assert event.fields & (TIME | CPU | IDENTIFIER) == TIME | CPU | IDENTIFIER
        assert event.aux_watermark == 1 << 20 and not event.flags & MMAP
    assert [event.flags & (MMAP | CONTEXT_SWITCH) for event in board.events(tracing=False)] == [
        MMAP | CONTEXT_SWITCH] * 2
    assert [words[2:] for words in board.calls("aux")] == [[str(4 << 20), "0"]] * 2


def test_thread_gets_neither_and_one_ring():
    board = Board()
    board.sonde("record", *CS_ETM, "--per-thread", "true")
    (event,), (tracker,) = board.events(), board.events(tracing=False)
    assert (event.cpu, event.config, event.fields & (TIME | CPU)) == (-1, 0, 0)
    assert board.calls("output") == [["output", str(tracker.fd), str(event.fd)]]


def test_terms_are_placed_by_the_formats(decoding_perf):
    moved = {"timestamp": "config:4-7", "contextid": "config:3", "contextid1": "config:2",
             "contextid2": "config:3", "retstack": "config:40", "sinkid": "config2:32-63"}
    board = Board([ETE], formats=moved)
    board.sonde("record", "-e", "cs_etm/retstack,@tmc_etr0/u", "true")
    assert board.events()[0][4:6] == (1 << 40 | 1 << 4 | 1 << 3, SINKS["tmc_etr0"] << 32)
    assert metadata()[1]["TRCCONFIGR"] == 1 << 15 | 1 << 12 | 1 << 11 | 1 << 7
    board.sonde("record", "-e", "cs_etm/timestamp=0,contextid=0/u", "true")
    assert board.events()[0].config == 0


def test_perf_reads_the_registers_of_each_kind_of_source(decoding_perf):
    board = Board([ETM4, ETE, ETM3, PTM])
    board.put("sys/devices/etm1/ts_source", 1)
    notices = board.sonde("record", "-e", "cs_etm/cycacc/u", "true").stderr
    assert "the source of CPU 2 cannot trace context IDs" in notices
    header, etm4, ete, *old = metadata()
    assert (header["Header version"], header["PMU type/num cpus"]) == (1, 8 << 32 | 4)
    assert etm4 == {"Magic number": 0x4040404040404040, "CPU": 0, "NR_TRC_PARAMS": 7,
                    "TRCCONFIGR": 0x810, "TRCTRACEIDR": 0x10, "TRCIDR0": etm.IDR0,
                    "TRCIDR1": etm.IDR1, "TRCIDR2": etm.IDR2, "TRCIDR8": 0, "TRCAUTHSTATUS": 0xCC}
    assert (ete["Magic number"], ete["NR_TRC_PARAMS"], ete["TRCDEVARCH"]) == (
        0x5050505050505050, 9, ETE["mgmt/trcdevarch"])
    assert old == [{"Magic number": 0x3030303030303030, "CPU": cpu, "NR_TRC_PARAMS": 4,
                    "ETMCR": TIMESTAMP | 1 << 12, "ETMTRACEIDR": 0x10 + 2 * cpu,
                    "ETMCCER": source["mgmt/etmccer"], "ETMIDR": source["mgmt/etmidr"]}
                   for cpu, source in ((2, ETM3), (3, PTM))]


def test_version_two_only_where_a_cpu_has_no_fixed_id():
    board = Board([None] * 47 + [ETM4] * 2)
    for cpus, version in (("47", 1), ("47-48", 2)):
        board.sonde("record", *CS_ETM, "-C", cpus, "-m", "1,1", "true")
        (body,) = (body for _, kind, body, _ in file_records() if kind == AUXTRACE_INFO)
        assert struct.unpack_from("Q", body, 8) == (version,)


def test_time_conversion_is_stored_where_the_kernel_offers_it():
    board = Board()
    board.sonde("record", *CS_ETM, "true")
    assert "TIME_CONV" not in info()["records"]
    board.environment["FAKE_TIME_ZERO"] = "4242"
    board.sonde("record", *CS_ETM, "true")
    assert re.search(r"Time Zero +4242\n", perf("report", "-D", status=None).stdout)


def test_areas_shrink_to_what_can_be_locked():
    board = Board()
    board.environment["FAKE_LOCKABLE"] = str(3 << 20)
    assert "using trace areas of 1024 KiB" in board.sonde("record", *CS_ETM, "true").stderr
    assert [words[2] for words in board.calls("aux")] == [str(1 << 20)] * 2


def test_samples_are_recorded_beside_trace():
    board = Board()
    board.sonde("record", "-e", "cpu-clock:u", *CS_ETM, "-g", "true")
    assert [words[1] for words in board.calls("aux")] == [str(e.fd) for e in board.events()]
    assert [event["period"] for event in info()["events"]] == [0, 1]


def test_s390_blocks_are_listed_by_perf():
    machine = Machine("s390x", 2, "cpum_sf")
    machine.put(f"{machine.pmu}/format/event", "config:0-63")
    machine.put(f"{machine.pmu}/events/SF_CYCLES_BASIC_DIAG", "event=0xbd000")
    machine.put("proc/sysinfo", "Manufacturer:  IBM\nType:  2964\nModel:  701   NC9\nPlant: 02")
    entries = b"".join(struct.pack(">4Q", 1 << 48, 0x5000 + 2 * n, 0, 0)
                       + struct.pack(">H", 0x8001).ljust(112, b"\0") for n in range(28))
    with machine.record("-e", "SF_CYCLES_BASIC_DIAG", "-c", "20000") as session:
        session.trace(entries + struct.pack(">Q", 1 << 63).ljust(64, b"\0"))
    assert {event.period for event in machine.events()} == {20000}
    assert "cpuid : IBM,2964,701,NC9" in perf("report", "--header-only").stdout
    listed = re.findall(r"Basic .* IA:(\w+)", perf("report", "-D", status=None).stdout)
    assert [int(address, 16) for address in listed] == [0x5000 + 2 * n for n in range(28)]

    machine.sonde("record", "-e", "rbd000", "true")
    assert len(machine.calls("aux")) == 2
    assert "-S does not work" in machine.sonde("record", "-e", "rbd000", "-S", "true",
                                               status=2).stderr
    machine.sonde("record", "-e", "rb0000", "true")
    assert not machine.calls("aux")
