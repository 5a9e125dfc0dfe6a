"""Telling builds apart, and the symbols that recordings carry."""

import os
import random
import shutil
from pathlib import Path

import pytest

from support.commands import need, run
from support.symbolizer import BASE, Symbolizer, build_id, functions


@pytest.fixture
def builds(program, tmp_path):
    """A path that holds the first of two builds, the builds, and an address that is hot in both."""
    first, second = program("named.c"), program("named.c", "-DHOT=second_build")
    path = Path(shutil.copy(first, tmp_path / "app"))
    return path, first, second, BASE + functions(first)["first_build"][0]


def inode_of(path):
    status = path.stat()
    return status.st_ino, os.major(status.st_dev), os.minor(status.st_dev)


def replace(path, build):
    os.rename(shutil.copy(build, "new"), path)


@pytest.mark.parametrize("evidence", ["build ID", "inode"])
def test_replaced_binary_gives_no_names_and_one_notice(builds, evidence):
    path, first, second, address = builds
    known = {"build": build_id(first)} if evidence == "build ID" else {"inode": inode_of(path)}
    replace(path, second)
    with Symbolizer() as machine:
        machine.map(path, **known)
        assert [machine.name(address), machine.name(address + 1)] == [None, None]
        assert machine.source(address) == []
        assert machine.ask("state", address) == "mismatch"
    assert len(machine.notices) == 1
    assert str(path) in machine.notices[0] and "--symfs" in machine.notices[0]

    os.renames(shutil.copy(first, "old"), "kept/app")
    with Symbolizer(symfs="kept") as machine:
        machine.map(path, **known)
        assert machine.name(address) == "first_build"


def test_perfs_cache_supplies_a_replaced_binary(builds, tmp_path):
    path, first, second, address = builds
    build = build_id(first)
    os.renames(path, f".debug/.build-id/{build[:2]}/{build[2:]}/elf")
    replace(path, second)
    with Symbolizer(env={**os.environ, "HOME": str(tmp_path)}) as machine:
        machine.map(path, build=build)
        assert machine.name(address) == "first_build"
    assert not machine.notices


def test_two_builds_at_one_path_survive_in_the_recording(builds):
    path, first, second, address = builds
    inodes = [inode_of(path)]
    with Symbolizer(live=1) as machine:
        machine.map(path, inode=inodes[0])
        replace(path, second)
        machine.ask("mark", address)
        inodes.append(inode_of(path))
        machine.map(path, inode=inodes[1])
        machine.ask("mark", address + 1)
        path.unlink()
        assert machine.ask("save", "saved") == "0"
    with Symbolizer() as machine:
        assert machine.ask("load", "saved") == "0"
        for inode, name in zip(inodes, ["first_build", "second_build"]):
            machine.map(path, layout=first, inode=inode)
            assert machine.ask("symbol", address + 2) == f"{name}\t2"
            assert machine.ask("state", address) == "ok"
    assert not machine.notices


@pytest.mark.parametrize("change", ["overwrite", "truncate"])
def test_binary_changed_in_place_gives_no_names(builds, change):
    path, first, second, address = builds
    with Symbolizer(live=1) as machine:
        machine.map(path, build=build_id(first))
        path.write_bytes(second.read_bytes() if change == "overwrite" else b"")
        os.utime(path, (1, 1))
        assert machine.name(address) is None
    assert len(machine.notices) == 1


def test_touched_binary_keeps_its_names(builds):
    path, _, _, address = builds
    with Symbolizer(live=1) as machine:
        machine.map(path)
        os.utime(path, (1, 1))
        assert machine.name(address) == "first_build"


def test_unmarked_addresses_and_inlines_come_from_the_binary(builds):
    path, first, _, address = builds
    with Symbolizer(live=1) as machine:
        machine.map(path)
        machine.ask("mark", address)
        machine.ask("save", "saved")
    assert b"main" not in Path("saved").read_bytes()
    with Symbolizer() as machine:
        machine.ask("load", "saved")
        machine.map(path)
        assert machine.name(BASE + functions(first)["main"][0]) == "main"
        assert machine.source(address)[-1][0] == "first_build"


def test_debug_file_installed_after_the_recording_fills_the_gaps(builds):
    path, first, _, address = builds
    run(need("strip"), path)
    with Symbolizer(live=1) as machine:
        machine.map(path)
        machine.ask("mark", address)
        machine.ask("save", "saved")
    for name, state in [(None, "stripped"), ("first_build", "ok")]:
        with Symbolizer() as machine:
            machine.ask("load", "saved")
            machine.map(path)
            assert (machine.name(address), machine.ask("state", address)) == (name, state)
        shutil.copy(first, "app.debug")


def test_more_binaries_than_descriptors(builds, tmp_path):
    _, first, _, address = builds
    size = first.stat().st_size
    with Symbolizer(wrapper=[need("prlimit"), "--nofile=32"], live=1) as machine:
        for number in range(100):
            copy = shutil.copy(first, tmp_path / f"copy{number}")
            machine.ask("map", copy, BASE + number * size, size, 0)
        for number in range(100):
            assert machine.name(address + number * size) == "first_build"
            assert machine.source(address + number * size)[-1][0] == "first_build"


def test_vdso_is_used_only_on_its_kernel_or_from_the_recording():
    def names(machine, command="symbol"):
        machine.ask("map", "[vdso]", BASE, 0x4000, 0)
        return {machine.ask(command, BASE + at).split("\t")[0] for at in range(0, 0x4000, 4)}

    with Symbolizer(release=os.uname().release) as machine:
        here = names(machine)
        assert any("clock_gettime" in name for name in here)
        names(machine, "mark")
        machine.ask("save", "saved")
    with Symbolizer(release="2.6.32") as machine:
        assert names(machine) == {""}
    with Symbolizer(release="2.6.32") as machine:
        machine.ask("load", "saved")
        assert names(machine) == here


def test_corrupt_saved_symbols_do_no_harm(builds):
    path, first, _, address = builds
    with Symbolizer(live=1) as machine:
        machine.map(path)
        machine.ask("mark", address)
        machine.ask("save", "saved")
    whole, dice = Path("saved").read_bytes(), random.Random(1)
    with Symbolizer() as machine:
        for length in range(10, len(whole)):
            Path("cut").write_bytes(whole[:length])
            assert machine.ask("load", "cut") != "0"
        for _ in range(300):
            damaged = bytearray(whole)
            damaged[dice.randrange(len(whole))] = dice.choice([0, 255, dice.randrange(256)])
            Path("damaged").write_bytes(damaged)
            machine.ask("load", "damaged")
            machine.ask("map", path, BASE, first.stat().st_size, 0)
            machine.name(address)
