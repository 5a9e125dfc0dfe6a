"""`record --emulate -e cs_etm`, from the program through the drivers to the decoder."""

import json
import os
import re
import signal
from collections import Counter

import pytest

from support import journey
from support.commands import folded, info, perf, sonde

# The same for both runs that are compared, because the loader walks it.
ENVIRONMENT = {name: os.environ[name] for name in
               ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS") if name in os.environ}
PTM = "--emulate --emulate-with source=ptm"
TRACERS = {"ETMv4": ("arm64", "--emulate"), "ETMv3": ("thumb", "--emulate"),
           "PTM": ("thumb", PTM)}
ALL = [*TRACERS.values(), ("arm", "--emulate"), ("arm", PTM)]


def record(isa, machine, *arguments, event="cs_etm//u", **options):
    journey.qemu(isa)
    return sonde("record", *machine.split(), "-e", event, *arguments, env=ENVIRONMENT, **options)


def summary():
    return json.loads(sonde("decode", "--json").stdout)


def counts(*keys):
    """Instructions by the values of some sort keys."""
    rows = sonde("report", "-q", "--no-children", "-g", "none", "-t", "|", "-F",
                 ",".join(["period", *keys]), "--sort", ",".join(keys)).stdout.splitlines()
    cells = [[cell.strip().removeprefix("[.] ") for cell in row.split("|")] for row in rows if row]
    return {tuple(rest): int(count) for count, *rest in cells}


def trace_and_log(isa, options, *command):
    record(isa, options, "--", *command)
    assert summary()["gaps"] == 0
    return journey.decoded_addresses(), journey.single_steps(isa, *command, env=ENVIRONMENT)


@pytest.mark.parametrize("isa, option", ALL)
def test_static_program_with_signals_is_traced_as_qemu_runs_it(program, isa, option):
    binary = journey.build(program, isa, "-static")
    journey.assert_same(*trace_and_log(isa, option, binary, "signals"))


@pytest.mark.parametrize("isa, option", [TRACERS["ETMv4"], TRACERS["PTM"], ("arm", "--emulate")])
def test_libraries_that_replace_each_other_are_traced_as_qemu_runs_them(program, isa, option):
    libraries = [journey.build(program, isa, "-shared", "-fPIC", f"-DLIBRARY={number}", level)
                 for number, level in ((1, "-O0"), (2, "-O1"))]
    binary = journey.build(program, isa)
    journey.assert_same(*trace_and_log(isa, option, binary, "dlopen", *libraries))


@pytest.mark.parametrize("isa, option", TRACERS.values())
def test_both_sides_of_a_fork_are_traced(program, isa, option):
    ours, theirs = trace_and_log(isa, option, journey.build(program, isa, "-static"), "fork")
    # Two processes write QEMU's log at once, so it has no order.
    assert Counter(ours) == Counter(theirs)
    spins = sorted(count for (_, name), count in counts("pid", "sym").items() if name == "spin")
    assert len(spins) == 2 and 2 * 300 + 1 in spins


def branches_by_sonde_and_perf():
    if re.search(r"opencsd: \[ OFF", perf("version", "--build-options").stdout):
        pytest.skip("this perf cannot decode CoreSight trace")
    script = ["script", "--itrace=b", "-F", "tid,ip,addr"]
    ours, theirs = ([line.split() for line in tool(*script).stdout.splitlines()]
                    for tool in (sonde, perf))
    assert len(ours) > 2000
    return ours, theirs


@pytest.mark.parametrize("tracer, terms, options", [
    ("ETMv4", "", "-m ,1"), ("ETMv4", "retstack,cycacc", "--per-thread"),
    ("ETMv4", "branch_broadcast", ""), ("ETMv3", "", ""), ("PTM", "", "-m ,1"),
    ("ETMv3", "cycacc", "--per-thread"), ("PTM", "cycacc", "--per-thread")])
def test_perf_decodes_the_same_branches(program, tracer, terms, options):
    isa, machine = TRACERS[tracer]
    record(isa, f"{machine} {options}", "--", journey.build(program, isa, "-static"), "signals",
           event=f"cs_etm/{terms}/u")
    assert {source["protocol"] for source in summary()["sources"]} == {tracer}
    journey.assert_same(*branches_by_sonde_and_perf())


def test_perf_finds_the_same_threads_in_a_shared_buffer(program):
    record("arm64", "--emulate", "--", journey.build(program, "arm64"), "threads", 40)
    # perf merges CPUs by time, and credits the end of a thread's trace to the thread after it.
    ours, theirs = (sorted((row for row in rows if row[-1] != "0"), key=lambda row: row[0])
                    for rows in branches_by_sonde_and_perf())
    assert len({words[0] for words in ours}) == 9
    journey.assert_same(ours, theirs)


@pytest.mark.parametrize("tracer, sink", [
    ("ETMv4", ""), ("ETMv4", "@tmc_etr1"), ("ETMv4", "@tmc_etr2"), ("ETMv3", ""), ("PTM", "")])
def test_eight_threads_on_four_cpus_share_a_buffer(program, tracer, sink):
    isa, option = TRACERS[tracer]
    turns = 80_000
    record(isa, option, "-m", ",256", "--", journey.build(program, isa), "threads", turns,
           event=f"cs_etm/{sink}/u")
    found = summary()
    assert found["gaps"] == 0 and found["bytes"] > 1 << 20
    assert len({source["id"] for source in found["sources"] if source["instructions"]}) == 4
    spins = sorted(count for (_, name), count in counts("pid", "sym").items() if name == "spin")
    assert spins[1:] == [turns * (2 * number + 1) for number in range(1, 9)]
    stacks = folded()
    assert any(stack[-2:] == ("take_turns", "spin") for stack in stacks)
    assert not any("[truncated]" in stack for stack in stacks)


def last_functions(count=20):
    lines = journey.listed("instructions", "--last", count)
    assert len(lines) == count
    names = [words[-2].split("+")[0] for words in lines]
    return [name for name, before in zip(names, [None, *names]) if name != before], lines[-1]


@pytest.mark.parametrize("isa, option", TRACERS.values())
def test_the_way_to_a_crash(program, isa, option):
    binary = journey.build(program, isa)
    done = record(isa, option, "--", binary, "fault", status=None)
    assert done.returncode in (128 + signal.SIGSEGV, -signal.SIGSEGV)
    names, last = last_functions()
    assert names[-4:] == ["doomed", "spin", "doomed", "faulty"] and last[2] == "str"
    assert re.search(r"exception: data-\w+ at \w+ in faulty\+",
                     sonde("decode", "--last", 1, "--format", "instructions").stdout)
    record(isa, option, "--", binary, "null", status=None)
    names, last = last_functions()
    assert names[-2:] == ["spin", "doomed"] and last[2] in ("blr", "blx")


def test_a_snapshot_keeps_the_end_of_each_kind_of_buffer_that_wrapped(program):
    command = ["--", journey.build(program, "arm64", "-static"), "wander", 200_000]
    record("arm64", "--emulate", "-m", ",16", *command)
    whole, end = summary(), journey.decoded_addresses("--last", 10_000)
    assert whole["gaps"] == 0 and whole["bytes"] > 1 << 20
    for sink in range(3):
        record("arm64", "--emulate", "-Se", "-m", ",16", *command, event=f"cs_etm/@tmc_etr{sink}/u")
        assert 48 << 10 < summary()["bytes"] <= 64 << 10
        journey.assert_same(journey.decoded_addresses("--last", 10_000), end)


@pytest.mark.parametrize("isa, option", TRACERS.values())
def test_filters_choose_what_is_traced(program, isa, option):
    binary = journey.build(program, isa)

    def traced(*options):
        record(isa, option, *options, "--", binary)
        assert summary()["gaps"] == 0
        return {name: count for (name,), count in counts("sym").items()}

    everything = traced()
    assert traced("--filter", f"filter visit @ {binary}, filter compare @ {binary}") == {
        name: everything[name] for name in ("visit", "compare")}
    between = traced("--filter", f"start corners @ {binary}, stop wander @ {binary}")
    assert between["corners"] == everything["corners"]
    assert not {"compare", "choose", "main"} & set(between)


def test_a_plain_recording_gives_an_exact_report(program):
    record("arm64", "--emulate", "--", journey.build(program, "arm64"))
    assert "emulat" in info()["backend"]
    report = sonde("report").stdout
    assert f"{summary()['instructions']} instructions, exactly" in report
    assert counts("sym")["corners",] == 1107
    assert any(stack[-3:] == ("main", "tour", "corners") for stack in folded())


def test_only_the_kernel_is_nothing(program):
    binary = journey.build(program, "arm64", "-static")
    record("arm64", "--emulate", "--", binary, event="cs_etm//k")
    assert "AUXTRACE" not in info()["records"] or summary()["instructions"] == 0


def test_ptm_is_refused_for_arm64(program):
    done = record("arm64", PTM, "--", journey.build(program, "arm64"), status=None)
    assert done.returncode and "has no trace source 'ptm'" in done.stderr
