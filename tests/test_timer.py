"""Profiles from the timer, which samples with ptrace where the kernel refuses perf events."""

import os
import re
import resource
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support.commands import SONDE, folded, info, need, perf, run, share, sonde
from support.recording import closing, limit, perf_column, record, unprivileged

MS = 1_000_000


def by_timer(*argv, **options):
    return record("--backend", "core", *argv, **options)


def shares(stacks, key):
    weights = Counter()
    for stack, weight in stacks.items():
        weights[key(stack)] += weight / sum(stacks.values())
    return weights


def assert_close(ours, kernels, names):
    for name in names:
        assert ours[name] == pytest.approx(kernels[name], abs=0.05), name


def in_sandbox(program, *argv, files=()):
    """Records without privileges and under a seccomp filter, into this folder's perf.data."""
    with unprivileged(program("deny.c"), *files) as (folder, options):
        done = run("./deny", "perf_event_open", "./sonde", "record", "-g", *argv, **options)
        Path("perf.data").write_bytes((folder / "perf.data").read_bytes())
        return done.stderr, perf_column("sym"), folded()


def test_seccomp_is_named_and_the_timer_profiles_threads(program):
    work = program("mixed_work.c")
    messages, symbols, stacks = in_sandbox(program, "./mixed_work", "threads", 900, files=[work])
    assert messages.count("\n") == 2, messages
    notice, last = messages.splitlines()
    assert re.search("seccomp.*timer.*kernel stacks.*hardware events", notice)
    assert "paranoid" not in notice
    assert closing(last).complete_percent >= 98
    assert info()["backend"] == "core"
    assert sum(symbols.values()) == closing(last).samples
    assert symbols.most_common(1)[0][0] == "heavy"
    assert sum(stacks.values()) == pytest.approx(900 * MS, rel=0.1)

    record("--backend", "kernel", "-g", "-e", "cpu-clock", work, "threads", 900)
    assert_close(*(shares(found, lambda stack: stack[-1]) for found in (stacks, folded())),
                 ["light", "medium", "heavy"])


def test_a_parallel_build_in_a_sandbox(program):
    Path("Makefile").write_text(
        "all: a b c d\n"
        "a b:\n\t./mixed_work threads 150\n"
        "c d: unit.c\n\tgcc -O2 -S unit.c -o /dev/null\n")
    Path("unit.c").write_text("".join(
        f"int f{n}(int *a) {{ int s = 0; while (*a) s += *a++ * {n}; return s; }}\n"
        for n in range(100)))
    need("gcc")
    messages, symbols, stacks = in_sandbox(program, need("make"), "-sj2",
                                           files=["Makefile", "unit.c", program("mixed_work.c")])
    assert closing(messages).complete_percent >= 98
    assert symbols["heavy"] and {"make", "gcc", "cc1"} <= {stack[0] for stack in stacks}
    work = {stack: weight for stack, weight in stacks.items() if stack[0] == "mixed_work"}
    assert sum(work.values()) == pytest.approx(300 * MS, rel=0.15)
    records = info()["records"]
    assert records["EXIT"] == records["FORK"] + 1


@pytest.mark.parametrize("code", ["EACCES", "ENOSYS"])
def test_other_refusals_fall_back_too(program, code):
    run(program("deny.c"), f"perf_event_open={code}", SONDE, "record", "true")
    assert info()["backend"] == "core"


@pytest.mark.parametrize("denied, options, message", [
    ("perf_event_open", ["--backend", "kernel"], "seccomp filter denies perf_event_open"),
    ("perf_event_open", ["-e", "cycles"], "cycles"),
    ("perf_event_open", ["-e", "page-faults"], "page-faults: the timer samples only"),
    ("perf_event_open", ["-e", "cpu-clock:k"], "cpu-clock:k"),
    ("perf_event_open,ptrace", [], "ptrace is denied by a seccomp filter"),
    ("perf_event_open,timer_create", [], "cannot start the timer"),
])
def test_what_cannot_be_sampled_is_refused(program, denied, options, message):
    env = dict(os.environ)
    if "ptrace" in denied:
        env["ASAN_OPTIONS"] += ":detect_leaks=0"  # the leak check needs ptrace itself
    done = run(program("deny.c"), denied, SONDE, "record", *options, "touch", "ran", status=1,
               env=env)
    assert message in done.stderr.splitlines()[-1]
    assert not os.listdir()


def test_mistakes_are_named():
    assert "no backend 'timer'" in sonde("record", "--backend", "timer", "true", status=2).stderr
    assert "no such command" in sonde("record", "--backend", "core", "absent!", status=1).stderr


def test_stacks_are_read_without_process_vm_readv(program):
    done = run(program("deny.c"), "perf_event_open,process_vm_readv,pidfd_open", SONDE, "record",
               "-g", program("busy.c"), "spin", 50)
    assert closing(done.stderr).complete_percent >= 98


def test_weights_add_up_to_the_cpu_time_of_brief_processes(program):
    done = sonde("record", "--backend", "core", "-g", need("bash"), "-c",
                 f"{program('mixed_work.c')} brief 100; times")
    cpu_s = sum(float(seconds) for seconds in re.findall(r"0m([\d.]+)s", done.stdout))
    assert info()["period_sum"] == pytest.approx(cpu_s * 1000 * MS, rel=0.1)


def test_a_fixed_period_gives_a_sample_for_each(program):
    samples = by_timer("-c", 2 * MS, program("busy.c"), "spin", 200).samples
    assert samples == pytest.approx(100, abs=8)


@pytest.mark.parametrize("mode, call, most", [("calls", "getppid", 0.1), ("naps", "usleep", 0.5)])
def test_system_calls_do_not_attract_samples(program, mode, call, most):
    by_timer("-g", program("mixed_work.c"), mode, 400)
    assert share(folded(), lambda stack: call in ";".join(stack)) < most


def test_a_sleeper_is_left_alone():
    done = sonde("record", "--backend", "core", "sh", "-c",
                 "sleep 0.3; grep ^voluntary /proc/$$/status")
    assert int(done.stdout.split()[-1]) < 30


def test_hundreds_of_threads_with_few_descriptors(program):
    by_timer("-g", program("busy.c"), "threads", 300, 1,
             preexec_fn=limit(resource.RLIMIT_NOFILE, 64))
    assert info()["records"]["FORK"] == 300
    assert len(perf_column("tid")) == 301


def test_renamed_threads(program):
    by_timer("-g", program("mixed_work.c"), "names", 200)
    assert shares(folded(), lambda stack: stack[0][:7])["renamed"] == pytest.approx(0.5, abs=0.1)


def test_a_library_that_takes_the_place_of_another(program):
    libraries = [program("plugged.c", "-shared", "-fPIC", f"-DWORK={name}")
                 for name in ("first", "later")]
    summary = by_timer("-g", program("mixed_work.c"), "plugins", 200, *libraries)
    assert summary.complete_percent >= 98
    leaves = shares(folded(), lambda stack: stack[-1])
    assert leaves["first"] > 0.3 and leaves["later"] > 0.3


@pytest.mark.parametrize("mode", ["fp", "dwarf"])
def test_perf_follows_the_other_kinds_of_stack(program, mode):
    by_timer("--call-graph", mode, program("busy.c", "-O0"), "spin", 100)
    assert share(folded(), lambda stack: stack[-3:] == ("main", "outer", "inner")) > 0.7
    script = perf("script", "-F", "ip,sym", "--no-inline").stdout
    assert re.search(r"inner\n.* outer\n.* main\n", script)


def test_a_32_bit_task(program):
    binary = program("busy.c", "-static", compiler="i686-linux-gnu-gcc")
    try:
        run(binary)
    except OSError:
        pytest.skip("this kernel does not run i386 programs")
    assert by_timer("-g", binary, "threads", 2, 100).complete_percent >= 95
    assert share(folded(), lambda stack: stack[-2:] == ("outer", "inner")) > 0.7


def test_attaching_to_a_running_process(program):
    with subprocess.Popen([program("busy.c"), "forever"], stdout=subprocess.PIPE) as target:
        try:
            target.stdout.readline()
            summary = by_timer("-g", "-p", target.pid, program("busy.c"), "spin", 200)
            assert summary.complete_percent >= 98
            assert set(perf_column("pid")) == {str(target.pid)}
            assert share(folded(), lambda stack: stack[-2:] == ("outer", "inner")) > 0.7
            assert target.poll() is None
        finally:
            target.kill()
