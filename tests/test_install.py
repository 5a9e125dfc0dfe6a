"""What `make install` puts under a prefix, used with nothing from the source tree."""

import os
import re
import shlex
import subprocess

import pytest

from support.commands import BUILD, ROOT, SANITIZED, need, run

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not installed")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", root)
    [command] = root.glob("**/bin/sonde")
    return command.parents[1]


def flags(prefix, *arguments):
    [folder] = prefix.glob("**/pkgconfig")
    return shlex.split(run("pkg-config", f"--define-variable=prefix={prefix}", *arguments,
                           env={**os.environ, "PKG_CONFIG_LIBDIR": str(folder)}).stdout)


def commands(prefix):
    return re.findall(r"^  (\w+) ", run(prefix / "bin/sonde", "--help").stdout, re.M)


def test_the_command_records_and_reports(prefix, program):
    run(prefix / "bin/sonde", "record", "-g", program("callers.c", "-pthread"))
    assert "heavy" in run(prefix / "bin/sonde", "report").stdout


def test_the_command_finds_its_plugin_for_qemu(prefix, program):
    need("qemu-aarch64")
    binary = program("linked.c", "-static", compiler="aarch64-linux-gnu-gcc")
    run(prefix / "bin/sonde", "record", "--emulate", "-e", "instructions", "-c", "100", binary)
    assert "__libc_setup_tls" in run(prefix / "bin/sonde", "report").stdout


@pytest.mark.parametrize("library, example", [("sonde-events", "count_region.c"),
                                              ("sonde", "list_samples.c")])
def test_an_example_builds_with_pkg_config_alone(prefix, library, example, by_perf):
    source = ROOT / "examples" / example
    argument = by_perf("flat") if library == "sonde" else "task-clock"
    [shared] = prefix.glob(f"**/lib{library}.so")
    run("gcc", source, "-o", "shared", *flags(prefix, "--cflags", "--libs", library))
    static = flags(prefix, "--cflags", "--libs", "--static", library)
    run("gcc", source, "-o", "static",
        *(f"-l:lib{library}.a" if word == f"-l{library}" else word for word in static))
    assert run("./shared", argument, env={"LD_LIBRARY_PATH": str(shared.parent)}).stdout
    assert run("./static", argument).stdout


def test_static_libraries_define_only_public_names(prefix):
    for archive in prefix.glob("**/libsonde*.a"):
        listing = run("nm", "-g", "--defined-only", archive).stdout
        names = re.findall(r"^\w+ \w (\S+)", listing, re.M)
        assert names and all(name.startswith("sonde_") for name in names)


@pytest.mark.parametrize("compiler, language", [("gcc", "-std=c11"), ("g++", "-std=c++11")])
def test_each_header_compiles_alone(prefix, compiler, language):
    headers = list(prefix.glob("include/sonde/*.h"))
    assert len(headers) == len(list(ROOT.glob("include/sonde/*.h")))
    for header in headers:
        run(compiler, language, "-x", language[5:-2], "-D_POSIX_C_SOURCE=200809L", "-Wall",
            "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", "-I", prefix / "include", "-",
            input=f"#include <sonde/{header.name}>\n")


def test_each_command_has_an_example_and_a_man_page_with_its_options(prefix):
    for command in commands(prefix):
        help_text = run(prefix / "bin/sonde", command, "--help").stdout
        assert re.search(rf"Example:\n  .*sonde {command}", help_text)
        page = (prefix / f"share/man/man1/sonde-{command}.1").read_text().replace("\\-", "-")
        assert page.count(".TP") == len(re.findall(r"^ {2,6}-", help_text, re.M))


def test_bash_completes_commands_options_and_events(prefix):
    def complete(*words):
        script = (f"source {prefix}/share/bash-completion/completions/sonde; COMP_WORDS=(\"$@\"); "
                  'COMP_CWORD=$(($# - 1)); _sonde "$1" "${@: -1}" "${@: -2:1}"; '
                  "echo ${COMPREPLY[@]}")
        return run("bash", "-c", script, "bash", prefix / "bin/sonde", *words).stdout.split()

    assert complete("re") == ["record", "report"]
    assert complete("record", "--call") == ["--call-graph"]
    assert "cpu-clock" in complete("stat", "-e", "cpu-")


def test_zsh_completes_commands_and_options(prefix):
    [script] = prefix.glob("share/zsh/*/_sonde")

    def choices(*words):
        return subprocess.check_output(
            [need("zsh"), "-fc",
             '_describe() { print -l -- ${(P)2} }; words=("$@"); CURRENT=$#; '
             f"PREFIX=$words[-1]; source {script}", "zsh", prefix / "bin/sonde", *words], text=True)

    assert [line.split(":")[0] for line in choices("").splitlines()] == commands(prefix)
    assert "--sort:comm, pid" in choices("report", "--")
