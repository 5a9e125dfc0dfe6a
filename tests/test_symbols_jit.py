"""Perf maps and jitdumps."""

import os
import random
from pathlib import Path

import pytest

from support import perfdata as pd
from support.commands import capped
from support.jit import MAP, PID, header, jitdump, load
from support.symbolizer import Symbolizer


def jit_machine(dump=None, **options):
    machine = Symbolizer(symfs=".", pid=PID, **options)
    machine.ask("map", "//anon", 0x1000, 0x10000, 0x1000)
    if dump:
        machine.ask("map", dump, 0x100000, 0x1000, 0)
    return machine


def test_perf_map_as_runtimes_and_editors_write_it():
    Path(MAP).write_bytes(
        b"\xef\xbb\xbf1000 100 old name\r\n\n0x1040 0X10 JS:*new app.js:1\r\nnonsense\n2000\n"
        b"2000 10\n  3000\t10\tbell\x07\r4000 10 no newline")
    with jit_machine() as machine:
        assert [machine.name(at) for at in (0x1000, 0x1040, 0x1050, 0x1100, 0x2000, 0x3000,
                                            0x400f)] == [
            "old name", "JS:*new app.js:1", "old name", None, None, "bell\\x07", "no newline"]


def test_later_lines_win_after_the_map_is_gone():
    Path(MAP).write_text("1020 10 replaced\n")
    with jit_machine(live=1) as machine:
        with open(MAP, "a") as file:
            file.write("1000 100 wide\n1080 10 narrow\n")
        os.unlink(MAP)
        for address in (0x1020, 0x1080):
            machine.ask("mark", address)
        machine.ask("save", "saved")
    with Symbolizer(pid=PID) as machine:
        machine.ask("load", "saved")
        machine.ask("map", "//anon", 0x1000, 0x10000, 0)
        assert [machine.name(0x1020), machine.name(0x1080)] == ["wide", "narrow"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_map_of_another_user_is_ignored():
    Path(MAP).write_text("1000 100 planted\n")
    os.chown(MAP, 12345, -1)
    with jit_machine() as machine:
        assert machine.name(0x1000) is None
    assert len(machine.notices) == 1 and "another user" in machine.notices[0]


@pytest.mark.parametrize("order", "<>")
def test_jitdump_names_follow_time(order, tmp_path):
    dump = tmp_path / f"jit-{PID}.dump"
    dump.write_bytes(jitdump(order))
    expected = {(0x1000, 150): "early", (0x1000, 300): "late", (0x203f, 250): "early",
                (0x2040, 250): None, (0x4000, 600): None}
    with jit_machine(dump) as machine:
        assert {key: machine.name(*key) for key in expected} == expected
        assert machine.source(0x300f) == [("with_lines", "app.js:7")]
        assert machine.source(0x3010) == [("with_lines", "app.js:9")]
        for address, _ in expected:
            machine.ask("mark", address)
        machine.ask("save", "saved")
    dump.unlink()
    with Symbolizer(pid=PID) as machine:
        machine.ask("load", "saved")
        machine.ask("map", "//anon", 0x1000, 0x10000, 0)
        assert {key: machine.name(*key) for key in expected} == expected


def write_reused_code(chance, count, timed, nested):
    """Returns (start, end, time, name) for functions that overlap at random, in the order in which
    they are read: the map's, then the dump's, whose times are only roughly in order."""
    functions = []
    for number in range(count):
        start = 0x1010 + chance.randrange(300)
        size = chance.choice([0, 1, chance.randrange(20), chance.randrange(200)])
        if nested:
            size = max(0, 2 * (0x1110 - start) - chance.randrange(4))
        time = 100 + 2 * number + chance.randrange(-40, 40) if number >= count - timed else 0
        functions.append((start, start + size, time, f"f{number}"))
    Path(MAP).write_text("".join(f"{start:x} {end - start:x} {name}\n"
                                 for start, end, time, name in functions if not time))
    Path(f"jit-{PID}.dump").write_bytes(header() + b"".join(
        load("<", time, start, 1, name.encode(), end - start)
        for start, end, time, name in functions if time))
    return functions


@pytest.mark.parametrize("count, timed, nested", [(30, 25, False), (600, 0, False),
                                                  (600, 590, False), (600, 600, False),
                                                  (600, 600, True)])
def test_reused_code_space_has_the_latest_name_of_each_time(count, timed, nested, tmp_path):
    chance = random.Random(count + timed)
    functions = write_reused_code(chance, count, timed, nested)

    def name(address, time):
        there = [function for function in functions if function[0] <= address < function[1]]
        begun = [function for function in there if function[2] <= time]
        return (begun[-1:] or there or [[None]])[0][-1]

    expected = {(address, time): name(address, time) for address in range(0x1000, 0x1220)
                for time in (1, chance.randrange(60, 2 * count + 150), 1 << 40)}
    marked = {address for address, _ in expected if chance.random() < 0.3}
    with jit_machine(tmp_path / f"jit-{PID}.dump") as machine:
        assert {key: machine.name(*key) for key in expected} == expected
        for address in marked:
            machine.ask("mark", address)
        machine.ask("save", "saved")
    with Symbolizer(pid=PID) as machine:
        machine.ask("load", "saved")
        machine.ask("map", "//anon", 0x1000, 0x10000, 0)
        assert [key for key, name in expected.items()
                if key[0] in marked and machine.name(*key) != name] == []


def script_names():
    words = capped("script", "--symfs", ".", "-G", "-F", "ip,sym,srcline").stdout.split()
    return [word for word in words if word.startswith("fn")]


@pytest.mark.parametrize("timed", [False, True], ids=["map", "dump"])
def test_heavy_reuse_of_one_range(timed):
    """Looking at each symbol for each address would take ten billion steps."""
    start, symbols, addresses = 0x1000, 200_000, 50_000
    recording = pd.Recording()
    recording.mmap(PID, start, addresses, "//anon")
    if timed:
        recording.mmap(PID, 1 << 30, 0x1000, f"/jit-{PID}.dump")
        Path(f"jit-{PID}.dump").write_bytes(header() + b"".join(
            load("<", (2 << 30) + number, start, 1, b"fn%d" % number, addresses)
            for number in range(symbols)))
    else:
        Path(MAP).write_text("".join(f"{start:x} {addresses:x} fn{number}\n"
                                     for number in range(symbols)))
    for number in range(addresses):
        recording.sample(pid=PID, ip=start + number, time=(2 << 30) + number)
    recording.write()
    assert script_names() == [f"fn{number if timed else symbols - 1}"
                              for number in range(addresses)]


def test_deeply_nested_functions():
    """Each address lies just past the end of all the functions within its own."""
    start, symbols, addresses = 0x1000, 200_000, 50_000
    end = start + 2 * symbols
    recording = pd.Recording()
    recording.mmap(PID, start, end - start, "//anon")
    recording.mmap(PID, 1 << 30, 0x1000, f"/jit-{PID}.dump")
    Path(f"jit-{PID}.dump").write_bytes(header() + b"".join(
        load("<", 1 + number, start + number, 1, b"fn%d" % number, 2 * (symbols - number))
        for number in range(symbols)))
    for number in range(addresses):
        recording.sample(pid=PID, ip=end - 1 - number, time=(2 << 30) + number)
    recording.write()
    assert script_names() == [f"fn{number}" for number in range(addresses)]
