"""What the emulator cannot do is refused with the cause and a remedy, and nothing is written."""

import json
import os
import shutil
import struct
from pathlib import Path

import pytest

from support.commands import BUILD, SONDE, run, sonde
from support.guests import ARM64, emulated_counts


@pytest.fixture
def binary(program):
    return ARM64.build(program, "-static")


def refusal(*arguments, status=1, command=SONDE, **options):
    done = run(command, "record", "--emulate", *arguments, status=status, **options)
    assert not done.stdout and not Path("perf.data").exists()
    return done.stderr


def executable(name, contents):
    Path(name).write_bytes(contents)
    os.chmod(name, 0o755)
    return f"./{name}"


def only_here():
    return {**os.environ, "PATH": os.getcwd()}


def elf_header(order, machine, wide=True):
    identity = b"\x7fELF" + bytes([2 if wide else 1, 1 if order == "<" else 2, 1]) + bytes(9)
    return identity + struct.pack(f"{order}HHI", 2, machine, 1) + bytes(200)


@pytest.mark.parametrize("contents, words", [
    (b"#!/bin/sh\n", "a script; name the"),
    (b"", "not an ELF program"),
    (elf_header(">", 183), "big-endian Arm; build it little-endian"),
    (elf_header(">", 40, wide=False), "big-endian Arm"),
    (elf_header(">", 22, wide=False), "an ABI that sonde does not emulate"),
    (elf_header("<", 243), "does not emulate; build it for arm64"),
], ids=["script", "empty", "arm64-be", "arm-be", "s390", "riscv"])
def test_a_program_of_another_kind(contents, words):
    assert words in refusal(executable("other", contents))


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="this machine's programs are emulated")
def test_a_native_program():
    assert "for this machine; leave out --emulate" in refusal("true")


def test_a_missing_program():
    assert "No such file" in refusal("./missing")
    assert "no such command in PATH" in refusal("missing")


def test_a_missing_loader_and_a_sysroot_that_has_it(program):
    binary = ARM64.build(program, "-Wl,--dynamic-linker=/own/loader")
    assert "loader /own/loader is missing; name its root folder with --sysroot" in refusal(binary)
    assert "cannot use the sysroot" in refusal("--sysroot", "root", binary)
    Path("root/own").mkdir(parents=True)
    assert "loader /own/loader is not in root" in refusal("--sysroot", "root", binary)
    Path("root/own/loader").symlink_to(f"/usr/{ARM64.triple}/lib/ld-linux-aarch64.so.1")
    Path("root/lib").symlink_to(f"/usr/{ARM64.triple}/lib")
    assert emulated_counts("--sysroot", "root", binary, "deep")["instructions"] > 10000


def test_a_missing_qemu(binary):
    message = "qemu-aarch64 is not in PATH; install the package qemu-user"
    assert message in refusal(binary, env=only_here())
    checks = json.loads(sonde("doctor", "--json", env=only_here(), status=None).stdout)
    [check] = [check for check in checks if check["name"] == "emulator"]
    assert f"{check['cause']}; {check['remedy']}" == message


def test_a_qemu_without_plugins_is_passed_over(binary):
    executable("qemu-aarch64", b"#!/bin/sh\necho \"qemu: unknown option 'plugin'\" >&2; exit 1\n")
    assert "--enable-plugins" in refusal(binary, env=only_here())
    Path("qemu-aarch64-static").symlink_to(shutil.which(ARM64.qemu))
    assert emulated_counts(binary, "deep", env=only_here())["instructions"] > 10000


def test_a_qemu_that_rejects_the_plugin(binary):
    executable("qemu-aarch64", b"#!/bin/sh\n[ $3 = -version ] && echo qemu version 99.1.0\n")
    assert "QEMU 99.1 did not load" in refusal(binary, env=only_here())


def test_the_plugin_is_found_beside_the_command(binary):
    folder = Path("with,comma/bin")
    folder.mkdir(parents=True)
    command = shutil.copy(SONDE, folder / "copy")
    assert "is missing; build or install sonde whole" in refusal(binary, command=command)
    (folder / "sonde").mkdir()
    for plugin in (BUILD / "emulator/plugin").glob("*.so"):
        shutil.copy(plugin, folder / "sonde")
    run(command, "record", "--emulate", binary, "deep")


@pytest.mark.parametrize("options, status, words", [
    ("-a", 2, "leave out -p, -t, -a"),
    (f"-p {os.getpid()}", 2, "only a command that it starts"),
    ("--backend core", 2, "leave out --backend"),
    ("--emulate-cpus 65", 2, "at most 64"),
    ("--emulate-with colour=red", 2, "no setting 'colour=red'"),
    ("--call-graph dwarf", 1, "use -g"),
    ("-e cycles", 1, "use instructions or branches"),
    ("-e instructions:k", 1, "runs no kernel"),
    ("-d", 1, "leave out -d"),
    ("-k realtime", 1, "leave out -k"),
    ("-b", 1, "branch stacks"),
], ids=lambda value: str(value).split()[0])
def test_an_unsupported_option(binary, options, status, words):
    assert words in refusal(*options.split(), binary, status=status)


def test_options_of_the_emulator_need_it():
    for command in "record", "stat":
        assert "need --emulate" in sonde(command, "--sysroot", "/", "true", status=2).stderr


def test_nothing_stands_in_for_an_event_that_is_not_emulated(binary):
    counts = emulated_counts("-e", "cycles,task-clock,page-faults", binary, "deep")
    assert set(counts.values()) == {"<not supported>"}


def test_list_shows_the_emulated_events():
    listed = json.loads(sonde("list", "--emulate", "s390x", "--json", "hw").stdout)
    assert {event["EventName"] for event in listed} == {"instructions", "branches"}
    assert "emulates arm64" in sonde("list", "--emulate", "mips", status=2).stderr
