"""Kernel and module symbols."""

import os
from pathlib import Path

import pytest

from support.symbolizer import Symbolizer, functions

TEXT, MODULE = 0xffffffff81000000, 0xffffffffc0001000
KALLSYMS = """\
0000000000000000 A fixed_percpu_data
ffffffff81000000 T _text
ffffffff81000100 t __do_sys_read
ffffffff81000100 T __x64_sys_read
ffffffff81000200 t schedule
ffffffff81000300 D some_data
ffffffffc0001040 t pcm_write\t[snd_pcm]
ffffffffc0001000 t pcm_open\t[snd_pcm]
ffffffffc0009000 t other_open\t[other]
"""


def map_kernel(machine, text, build=""):
    machine.ask("kernel", "[kernel.kallsyms]_text", text, 0x4000000, text, build)


@pytest.fixture
def running():
    """The address of _text, and that of a function without aliases."""
    lines = [line.split() for line in Path("/proc/kallsyms").read_text().splitlines()]
    found = {words[2]: int(words[0], 16) for words in lines}
    if not found.get("_text"):
        pytest.skip("the kernel hides its addresses")
    return found["_text"], found["vfs_read"]


@pytest.mark.parametrize("shift", [0, 0x1e00000])
def test_kallsyms_is_moved_to_the_recorded_address(shift):
    Path("kallsyms").write_text(KALLSYMS)
    with Symbolizer(kallsyms="kallsyms") as machine:
        map_kernel(machine, TEXT + shift)
        assert [machine.name(TEXT + shift + at) for at in (0x100, 0x1ff, 0x2ff, 0x300)] == [
            "__x64_sys_read", "__x64_sys_read", "schedule", None]


@pytest.mark.parametrize("start, name", [(MODULE, "pcm_write"), (MODULE - 0x1000, None)])
def test_module_is_named_only_where_it_was_recorded(start, name):
    Path("kallsyms").write_text(KALLSYMS)
    with Symbolizer(kallsyms="kallsyms") as machine:
        machine.ask("kernel", "/lib/modules/6.1/snd-pcm.ko.xz", start, 0x4000, 0)
        machine.ask("kernel", "[kernel.kallsyms]_text", 0, 2**64 - 1, TEXT)
        assert machine.name(MODULE + 0x50) == name
        assert machine.name(TEXT + 0x200) == "schedule"


def test_hidden_addresses_give_no_names():
    Path("kallsyms").write_text("".join("0" * 16 + line[16:] for line in KALLSYMS.splitlines(True)))
    with Symbolizer(kallsyms="kallsyms") as machine:
        map_kernel(machine, TEXT)
        assert machine.name(TEXT + 0x200) is None
        assert machine.ask("state", TEXT) == "restricted"


def test_running_kernel_names_only_its_own_recordings(running):
    text, address = running
    for release, build, name in [(os.uname().release, "", "vfs_read"), ("2.6.32", "", None),
                                 (os.uname().release, "12" * 20, None)]:
        with Symbolizer(release=release) as machine:
            map_kernel(machine, text, build)
            assert machine.name(address + 1) == name


def test_kernel_names_travel_with_the_recording(running):
    text, address = running
    with Symbolizer(live=1) as machine:
        map_kernel(machine, text)
        machine.ask("mark", address + 1)
        machine.ask("save", "saved")
    with Symbolizer(release="2.6.32") as machine:
        machine.ask("load", "saved")
        map_kernel(machine, text)
        assert machine.ask("symbol", address + 1) == "vfs_read\t1"


def test_vmlinux_is_moved_to_the_recorded_address(program):
    vmlinux = program("named.c")
    linked = functions(vmlinux)
    address = TEXT + linked["first_build"][0]
    with Symbolizer(vmlinux=vmlinux) as machine:
        machine.ask("kernel", "[kernel.kallsyms]main", TEXT, 0x100000, TEXT + linked["main"][0])
        assert machine.ask("symbol", address + 3) == "first_build\t3"
        assert machine.source(address)[-1][0] == "first_build"
