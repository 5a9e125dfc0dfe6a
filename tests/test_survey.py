"""`sonde list` shows what exists, and `sonde doctor` names the real obstacle."""

import json
import os
import re
import resource

import pytest

from support.commands import BUILD, SANITIZED, SONDE, perf, run, sonde
from support.recording import limit, needs_root, paranoid_2, sysctl, unprivileged


def listed(*selection, program=SONDE, **options):
    output = run(program, "list", "--json", *selection, **options).stdout
    return {event["EventName"]: event for event in json.loads(output)}


def checks(*prefix, program=SONDE, **options):
    output = run(*prefix, program, "doctor", "--json", **options).stdout
    return {check["name"]: check for check in json.loads(output)}


def test_software_events_are_those_of_perf():
    def names(text):
        return {frozenset(line.split(" OR ")) for line in re.findall(r"  (\S.*?) +\[Soft", text)}

    ours = names(sonde("list", "sw").stdout)
    assert len(ours) >= 9 and ours <= names(perf("list", "sw").stdout)


def test_categories_and_patterns_select():
    assert list(listed("tool")) == ["duration_time", "user_time", "system_time"]
    assert list(listed("M??OR-faults")) == ["minor-faults", "major-faults"]
    assert "task-clock" in listed("ask-clo") and listed("no-such-thing") == {}


def test_hardware_events_are_listed_only_if_they_count():
    counted = "<not" not in sonde("stat", "-e", "cycles", "true").stderr
    assert ("cycles" in listed("hw")) == counted == checks()["hardware"]["works"]


@needs_root
def test_listed_tracepoints_open():
    names = list(listed("sched:sched_sw*"))
    assert "sched:sched_switch" in names and "sched:enable" not in listed("sched:*")
    assert "<not" not in sonde("stat", "-e", ",".join(names), "true").stderr


@paranoid_2
def test_list_marks_what_is_not_permitted():
    with unprivileged() as (folder, options):
        events = listed("sw", program=folder / "sonde", **options)
    assert events["context-switches"]["Access"] == "not permitted"
    assert events["page-faults"]["Access"] == "user space only"


def test_list_shows_what_the_core_offers_under_seccomp(program):
    names = run(program("deny.c"), "perf_event_open", SONDE, "list", "sw", "hw").stdout.split()
    assert "cpu-clock" in names and "cycles" not in names and "bpf-output" not in names


def test_nothing_is_promised_when_ptrace_is_denied_too(program):
    env = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}  # the leak check needs ptrace itself
    denied = (program("deny.c"), "perf_event_open,ptrace", SONDE)
    listed = run(*denied, "list", "cpu-clock", env=env)
    assert "(not permitted)" in listed.stdout and "seccomp" in listed.stderr
    refused = run(*denied, "record", "true", status=1, env=env)
    assert "denies perf_event_open" in refused.stderr
    assert "its own timer" not in listed.stderr + refused.stderr


@needs_root
def test_doctor_finds_root_unhindered():
    found = checks()
    assert all(found[name]["works"] for name in ("counting", "sampling", "rings", "kernel",
                                                 "tracepoints"))
    assert "through the kernel" in sonde("doctor").stdout


@paranoid_2
def test_doctor_names_the_limits_of_a_user():
    with unprivileged() as (folder, options):
        found = checks(program=folder / "sonde", preexec_fn=limit(resource.RLIMIT_MEMLOCK, 0),
                       **options)
        refusal = run(folder / "sonde", "record", "-e", "cs", "true", status=1, **options).stderr
    assert found["counting"]["works"]
    assert found["kernel"]["obstacle"] == found["whole-cpus"]["obstacle"] == "paranoid"
    assert found["tracepoints"]["obstacle"] in ("tracefs", "paranoid")
    assert found["kernel-names"]["obstacle"] in ("paranoid", "kptr-restrict")
    assert found["rings"]["obstacle"] == "memlock" or sysctl("perf_event_mlock_kb") > 516
    assert f"{found['kernel']['cause']}; {found['kernel']['remedy']}" in refusal


def test_doctor_names_seccomp(program):
    found = checks(program("deny.c"), "perf_event_open", status=None)
    assert found["counting"]["obstacle"] == found["sampling"]["obstacle"] == "seccomp"
    assert found["timer"]["works"] == checks()["timer"]["works"]
    # The leak checker needs ptrace itself.
    quiet = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"} if SANITIZED else None
    found = checks(program("deny.c"), "perf_event_open,ptrace", status=1, env=quiet)
    assert found["timer"]["obstacle"] in ("seccomp", "ptrace-scope")


def test_vendor_names_come_from_libpfm():
    """The encodings are those of Intel's tables for Skylake."""
    if "libpfm.so.4" not in run("/sbin/ldconfig", "-p").stdout or os.uname().machine != "x86_64":
        pytest.skip("needs libpfm4 on x86-64")
    skylake = {"env": {**os.environ, "LIBPFM_FORCE_PMU": "skl"}}
    lines = run(BUILD / "examples" / "event_attributes",
                "L2_RQSTS.MISS,l2_rqsts:miss:u,skl::INST_RETIRED:ANY_P:c=2", **skylake).stdout
    assert re.findall(r" config=(\w+)", lines) == ["0x3f24", "0x3f24", "0x20000c0"]
    assert re.findall(r"exclude_kernel=(\w+)", lines) == ["0", "0x1", "0"]
    assert "'L2_RQSTS.MISS'" in sonde("stat", "-e", "L2_RQST.MISS", "true", status=2,
                                      **skylake).stderr
