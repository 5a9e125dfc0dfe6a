"""CoreSight's sinks, paths, options and address filters, on a made-up board."""

import json
import shutil

import pytest

from support import etm
from support.board import ETE, ETM3, ETM4, SINKS, Board, Machine
from support.commands import need, run

CS_ETM = ("-e", "cs_etm//u")


@pytest.fixture
def symbols(program):
    """The file offsets of the symbols in ./traced."""
    traced = etm.Program(program)
    shutil.copy(traced.path, "traced")
    return {name: address - etm.BASE for name, address in traced.symbols.items()}


def kernel_filter(board, text):
    board.sonde("record", *CS_ETM, "--filter", text, "--per-thread", "true")
    return " ".join(board.calls("filter")[0][2:])


def doctor(board, *options):
    board.environment["FAKE_LOCKABLE"] = "0"  # or it would wait for samples
    return board.sonde("doctor", *options, status=None).stdout


def test_sink_is_chosen_by_the_kernels_number():
    board = Board()
    board.sonde("record", "-e", "cs_etm/@tmc_etf0/u", "true")
    assert [event.config2 for event in board.events()] == [SINKS["tmc_etf0"]] * 2


def test_cpus_without_a_path_are_left_out():
    board = Board([ETM4, ETM4, None, ETM4], unwired=[1])
    assert "what runs on CPU 1-2 is not traced" in board.sonde("record", *CS_ETM, "true").stderr
    assert [event.cpu for event in board.events()] == [0, 3]
    assert [event.cpu for event in board.events(tracing=False)] == [0, 1, 2, 3]
    refusal = board.sonde("record", "-e", "cs_etm/@tmc_etr1/u", "true", status=1).stderr
    assert "a path to tmc_etr1" in refusal and "sonde doctor" in refusal


def test_sinks_of_a_cpu_and_kernels_that_show_no_connections():
    board = Board([ETE, ETE, ETE], unwired=[0, 1, 2])
    board.put(f"{board.pmu}/sinks/trbe1", "0x77")
    shutil.rmtree(board.root / "sys/devices/etm2/connections")
    board.sonde("record", *CS_ETM, "true")
    assert [event.cpu for event in board.events()] == [1, 2]


def test_list_and_doctor_show_sources_sinks_and_paths():
    board = Board([ETM4, ETM4, ETM3, None], unwired=[1])
    lines = ["ETMv4 on CPU 0-1; ETMv3 on CPU 2; no source on CPU 3; no path to a sink from CPU 1",
             "sink tmc_etf0, for CPU 0,2", "sink tmc_etr0, for CPU 0,2",
             "sink tmc_etr1, which no CPU reaches"]
    listed = json.loads(board.sonde("list", "--json", "cs_etm").stdout)
    assert [event["EventName"] for event in listed] == [
        "cs_etm//", *(f"cs_etm/@{sink}/" for sink in SINKS)]
    assert [event["BriefDescription"] for event in listed] == [
        f"CoreSight trace: {line}" for line in lines]
    checks = json.loads(doctor(board, "--json"))
    (trace,) = (check for check in checks if check["name"] == "trace")
    assert trace["works"] and trace["details"].split("\n") == lines


def test_doctor_says_when_nothing_reaches_a_sink():
    assert ("no   CoreSight trace\n       ETMv4 on CPU 0; no path to a sink from CPU 0\n"
            in doctor(Board([ETM4], unwired=[0])))


@pytest.mark.parametrize("options, words", [
    (["-e", "cs_etm/@etr/u"], ["no sink 'etr'", "tmc_etf0, tmc_etr0, tmc_etr1"]),
    (["-e", "cs_etm/retstack/u"], ["ETMv3 of CPU 1", "leave out the term 'retstack'"]),
    (["-e", "cs_etm/contextid/u"], ["ETMv3 of CPU 1", "leave out the term 'contextid'"]),
    (["-e", "cs_etm/contextid2/u"], ["ETMv4 of CPU 0", "leave out the term 'contextid2'"]),
    ([*CS_ETM, *CS_ETM], ["one of them at a time"]),
    ([*CS_ETM, "-k", "mono"], ["-k does not work with cs_etm"]),
    ([*CS_ETM, "--overwrite"], ["use -S"]),
    ([*CS_ETM, "--max-overhead", "5"], ["--max-overhead does not work"]),
    ([*CS_ETM, "--switch-output=1M"], ["after a time"]),
    ([*CS_ETM, "-S1M", "-m", ",64K"], ["larger than the AUX area"]),
    ([*CS_ETM, "-Sx"], ["e64K"]),
    (["-e", "cpu-clock", "-S"], ["add -e cs_etm//"]),
])
def test_what_cannot_be_done_says_what_to_do(options, words):
    message = Board([ETM4, ETM3]).sonde("record", *options, "true", status=2).stderr
    assert all(word in message for word in words), message


def test_machine_without_coresight_is_told_of_the_emulator():
    machine = Machine("x86_64", 1, "cpu")
    assert "--emulate" in machine.sonde("record", *CS_ETM, "true", status=2).stderr
    assert "--emulate" in doctor(machine)


def test_filters_become_offsets_in_files(symbols, tmp_path):
    board, path = Board(), tmp_path.resolve() / "traced"
    main, outer, leaf = symbols["main"], symbols["outer"], symbols["leaf"]
    for text, expected in {
        "filter main @ traced": f"filter {main:#x}/0x18@{path}",
        "filter main/leaf@./traced": f"filter {main:#x}/{leaf + 12 - main:#x}@{path}",
        "filter outer / 8 @ traced filter 0x40/16@traced":
            f"filter {outer:#x}/0x8@{path},filter 0x40/0x10@{path}",
        "filter * @ traced": f"filter 0x0/{path.stat().st_size:#x}@{path}",
        "start main@traced, stop leaf #g @traced": f"start {main:#x}@{path},stop {leaf:#x}@{path}",
    }.items():
        assert kernel_filter(board, text) == expected


def test_filters_on_the_kernel_and_on_names_that_repeat():
    board = Board()
    board.put("proc/kallsyms", "ffff1000 t twice\nffff1040 T once\nffff1100 T twice\n"
                               "ffff1180 t last\t[module]")
    assert kernel_filter(board, "filter once") == "filter 0xffff1040/0xc0"
    assert kernel_filter(board, "filter twice #1") == "filter 0xffff1000/0x40"
    assert kernel_filter(board, "filter twice#g") == "filter 0xffff1100/0x80"
    assert "2 symbols named 'twice'" in board.sonde(
        "record", *CS_ETM, "--filter", "filter twice", "true", status=2).stderr


def test_thumb_function_starts_at_an_even_offset():
    run(need("arm-linux-gnueabihf-gcc"), "-mthumb", "-nostdlib", "-shared", "-xc", "-", "-o", "lib",
        input="int f(int x) { return x + 1; }")
    lines = run("readelf", "-s", "lib").stdout.splitlines()
    address, size = next(line.split()[1:3] for line in lines if line.endswith(" f"))
    assert int(address, 16) % 2
    assert kernel_filter(Board([ETM3], arch="armv7l"), "filter f @ lib").startswith(
        f"filter {int(address, 16) - 1:#x}/{int(size):#x}@")


@pytest.mark.parametrize("text, words", [
    ("fd == 1", "is not an address filter"),
    ("filter", "is not an address filter"),
    ("filter 12x/4", "is not an address filter"),
    ("filter main @", "is not an address filter"),
    ("filter main", "filter main @ ./program"),
    ("filter mian @ traced", "has no symbol 'mian'"),
    ("filter main #2 @ traced", "has no such symbol"),
    ("filter main @ absent", "cannot find absent"),
    ("filter main @ machine/calls", "is not an ELF file"),
    ("filter 0x40 @ traced", "needs a size"),
    ("filter leaf / main @ traced", "an end after its start"),
    ("start main / 4 @ traced", "no size"),
    ("filter main @ traced, stop leaf @ traced", "cannot mix"),
    ("tracestop leaf @ traced", "in place of 'tracestop'"),
    ("filter 16/16 " * 9, "at most 8"),
    ("filter main @ traced", "needs a process"),
])
def test_bad_filters(symbols, text, words):
    assert words in Board().sonde("record", *CS_ETM, "--filter", text, "-a", "true",
                                  status=2).stderr
