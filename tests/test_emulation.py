"""What the emulator counts and samples is what QEMU executed."""

import os
import re
import resource
import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support.commands import BUILD, SONDE, folded, info, need, perf, run, sonde
from support.guests import ARM64, GUESTS, S390X, THUMB, emulated_counts

every_guest = pytest.mark.parametrize("guest", GUESTS, ids=str)
every_arch = pytest.mark.parametrize("guest", (ARM64, THUMB, S390X), ids=str)

ARM_CONDITION = "(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
BRANCHES = {
    "aarch64": r"(b|b\.\w+|bl|blr|br|ret|[ct]bn?z)\b",
    "arm": rf"(b|bl|blx|bx|cbn?z|tb[bh]){ARM_CONDITION}(\.[nw])?\s|(pop|ldm).*pc\}}"
           r"|(ldr|add|sub|mov)\S*\s+pc,",
    "s390x": r"(j\w*|b(?!p)\w*|cl?g?[ri][jb]\w*)\s",
}


def record(*arguments, **options):
    return sonde("record", "--emulate", *arguments, **options)


def assert_sampled(expected):
    """Goes one by one, as pytest takes minutes to describe how two long lists differ."""
    sampled = [int(word, 16) for word in sonde("script", "-F", "ip").stdout.split()]
    for index, (ours, theirs) in enumerate(zip(sampled, expected)):
        assert ours == theirs, f"sample {index}"
    assert len(sampled) == len(expected)


def callers_of(function, stacks):
    return {stack[stack.index("main") + 1:] for stack in stacks if stack[-1] == function}


@every_guest
def test_every_instruction_and_branch_is_that_of_qemus_log(program, guest):
    binary = guest.build(program, "-static")
    steps = guest.single_steps(binary, "work")
    done = record("-c", 1, "-m", 64, binary, "work", status=7)
    assert done.stdout == "63 0.33\n"
    assert_sampled(steps)

    listing = run(need(f"{guest.triple}-objdump"), "-d", "--no-show-raw-insn", binary).stdout
    pattern = rf"^ *(\w+):\t(?:{BRANCHES[guest.machine]})"
    is_branch = {int(found[1], 16) for found in re.finditer(pattern, listing, re.M)}
    branches = [address for address in steps if address in is_branch]
    record("-e", "branches", "-c", 3, binary, "work", status=7)
    assert_sampled(branches[2::3])
    assert emulated_counts(binary, "work", status=7) == {"instructions": len(steps),
                                                         "branches": len(branches)}


def test_arm_is_told_from_thumb_at_the_end_of_a_page(program):
    binary = THUMB.build(program, "-static", "-nostdlib", source="page_ends.S")
    record("-c", 1, binary)
    assert_sampled(THUMB.single_steps(binary))
    assert emulated_counts(binary)["branches"] == 2 * 10


@every_arch
@pytest.mark.parametrize("mode, status", [("crash", 128 + signal.SIGSEGV), ("trap", None)])
def test_a_fatal_signal_ends_just_before_the_instruction_that_failed(program, guest, mode, status):
    def allow_core_files():
        resource.setrlimit(resource.RLIMIT_CORE, (resource.getrlimit(resource.RLIMIT_CORE)[1],) * 2)

    guest.need_exact_faults()
    binary = guest.build(program, "-static")
    record("-c", 1, binary, mode, status=status, preexec_fn=allow_core_files)
    assert os.listdir() == ["perf.data"]
    assert_sampled(guest.single_steps(binary, mode)[:-1])


@every_arch
@pytest.mark.parametrize("mode, faults", [("recover", 3), ("generate", 0)])
def test_counts_survive_handled_faults_and_rewritten_code(program, guest, mode, faults):
    guest.need_exact_faults()
    binary = guest.build(program, "-static")
    counted = emulated_counts(binary, mode)["instructions"]
    assert counted == len(guest.single_steps(binary, mode)) - faults


@every_guest
def test_a_dynamic_program_has_names_and_whole_stacks(program, guest):
    binary = guest.build(program)
    record("-g", "-c", 97, binary, "deep", 10000)
    stacks = folded()
    assert callers_of("leaf", stacks) == {("deep", *["recurse"] * 301, "leaf")}
    assert {stack[1] for stack in stacks if "main" in stack} == {"_start"}
    assert "100.0% complete" in sonde("report", "--stdio", "-g", "none").stdout
    mappings = sonde("script", "--show-mmap-events", "-F", "comm").stdout
    build_id = re.search(r"Build ID: (\w+)", run(need("readelf"), "-n", binary).stdout)[1]
    assert re.search(rf"{build_id}.* {binary}$", mappings, re.M)
    assert f"/usr/{guest.triple}/lib/ld" in mappings and f"/usr/{guest.triple}/lib/libc" in mappings


@every_arch
def test_stacks_pass_through_signal_handlers_and_longjmp(program, guest):
    binary = guest.build(program, "-static")
    record("-g", "-c", 997, binary, "recover", 20000)
    assert callers_of("leaf", folded()) == {("recover", "stumble", "leave", "leaf"),
                                            ("recover", "middle", "leaf")}
    record("-g", "-c", 997, binary, "interrupted", 2000)
    callers = callers_of("leaf", folded())
    in_handler = {stack for stack in callers if "on_alarm" in stack}
    assert callers - in_handler <= {("interrupted", "middle", "leaf")}
    assert in_handler and all(stack.count("on_alarm") == 1 for stack in in_handler)


@every_arch
@pytest.mark.parametrize("cpus", [4, 1])
def test_each_thread_is_credited_with_its_own_work(program, guest, cpus):
    binary = guest.build(program, "-static")
    record("--emulate-cpus", cpus, "--sample-cpu", "--switch-events", "-c", 1000, binary, "threads",
           100000)
    work = {stack[0]: weight for stack, weight in folded().items() if stack[-1] == "leaf"}
    unit = work["worker8"] / 8
    assert work == pytest.approx({f"worker{n}": n * unit for n in range(1, 9)}, abs=2000)
    assert len(set(sonde("script", "-F", "cpu").stdout.split())) == cpus
    records = info()["records"]
    assert (records["FORK"], records["EXIT"]) == (8, 9) and records["SWITCH"] >= 9


@every_arch
def test_children_are_followed_with_their_parents_stack(program, guest):
    binary = guest.build(program, "-static")
    record("-g", "-c", 1000, binary, "forks", 100000)
    [stack] = [stack for stack in folded() if stack[-1] == "leaf"]
    assert stack[0] == "child" and stack[-4:] == ("main", "forks", "middle", "leaf")
    samples = Counter(sonde("script", "-F", "pid", "--comms", "child").stdout.split())
    assert len(samples) == 3 and len(set(samples.values())) == 1
    assert emulated_counts("-i", binary, "forks", 100000)["instructions"] < 100000


@every_arch
def test_a_library_is_told_from_the_one_that_it_replaces(program, guest):
    library = guest.build(program, "-shared", "-fPIC", source="guest_library.c")
    for name in "first.so", "second.so":
        Path(name).write_bytes(library.read_bytes())
    record("-c", 1000, guest.build(program), "libraries", 50000, "./first.so", "./second.so")
    samples = Counter(re.findall(r"spin .*/(\w+)\.so", sonde("script", "-F", "ip,sym,dso").stdout))
    assert samples["first"] > 100 and abs(samples["first"] - samples["second"]) <= 1


def test_runs_repeat_exactly_and_lose_nothing_to_a_tiny_ring(program):
    def samples(*options):
        record("-c", 101, *options, ARM64.build(program), "work", 100000, status=7)
        assert info()["lost_samples"] == 0
        return sonde("script", "--ns", "-F", "time,ip").stdout

    alike = samples() == samples("-m", 1)
    assert alike


def test_a_frequency_is_in_the_emulators_time(program):
    record("-F", 10000, ARM64.build(program, "-static"), "work", 2500000, status=7)
    found = info()
    assert found["samples"] == pytest.approx(found["period_sum"] / 100000, rel=0.02)


@every_arch
def test_a_recording_describes_the_guest_and_perf_reads_it(program, guest):
    record(guest.build(program, "-static"), "work", 1000000, status=7)
    found = info()
    assert found["backend"] == "emulator" and found["arch"].startswith(guest.machine)
    assert found["period_sum"] == 100003 * found["samples"]
    assert "under emulation" in sonde("report", "--stdio").stdout
    contents = Path("perf.data").read_bytes()
    assert os.uname().release.encode() not in contents and b"kallsyms" not in contents
    lines = perf("script", "-F", "event,ip,sym").stdout.splitlines()
    assert len(lines) == found["samples"] > 20
    assert all(re.search(r"instructions: +\w+ leaf$", line) for line in lines[1:])


def test_exec_is_not_followed_and_says_so(program):
    binary = ARM64.build(program, "-static")
    done = record(binary, "execute", 0, "/bin/sh", "-c", "exit 3", status=3)
    assert "does not follow exec" in done.stderr
    done = record(binary, "execute", 0, binary, "deep", status=None)
    assert {9: "binfmt_misc", 0: "does not follow exec"}[done.returncode] in done.stderr


def test_the_program_runs_on_when_sonde_is_killed(program):
    command = [SONDE, "stat", "--emulate", ARM64.build(program, "-static"), "linger", "3000000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as counter:
        assert counter.stdout.readline() == b"started\n"
        counter.kill()
        assert counter.communicate(timeout=60)[0] == b"finished\n"


def test_a_signal_handler_changes_the_period_of_a_running_sampler(program):
    done = run(BUILD / "tests/unit/sample_emulated", "follow", S390X.build(program, "-static"),
               "deep", 1000000)
    times, periods = zip(*(map(int, line.split()) for line in done.stdout.splitlines()))
    change = periods.index(2000)
    assert set(periods[:change]) == {1000} and set(periods[change:]) == {2000}
    spacings = [after - before for before, after in zip(times[change:], times[change + 1:])]
    assert len(spacings) > 500 and set(spacings) == {2000}
    assert done.stderr.split()[1] == "0"


def test_waiting_without_reading_loses_samples_and_does_not_hang(program):
    done = run(BUILD / "tests/unit/sample_emulated", "ignore", ARM64.build(program, "-static"),
               "deep", 100000)
    count, lost = map(int, done.stderr.split())
    assert lost and lost + len(done.stdout.splitlines()) == count // 1000
