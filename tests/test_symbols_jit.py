"""Perf maps and jitdumps."""

import os
from pathlib import Path

import pytest

from support.jit import MAP, PID, jitdump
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
