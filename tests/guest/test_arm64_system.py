"""Whole CPUs, cgroups and CPU hot-plug, which no test may try on the machine that it runs on."""

import json
import re

import pytest

from support.commands import info, sonde
from support.guest import stacks, weight

MS = 1_000_000
CLOCK = "-e cpu-clock:u"
CGROUP = "/sys/fs/cgroup/inside"
ONLINE = "/sys/devices/system/cpu/cpu1/online"
ON_CPU_1 = "taskset 2 busy spin 100"
ON_EACH_CPU = f"sh -c 'taskset 1 callers; {ON_CPU_1}'"
IN_AND_OUT = f"""sh -c 'callers; echo $$ >{CGROUP}/cgroup.procs; exec busy spin 100'"""
LEAVE, RETURN = f"echo 0 >{ONLINE}", f"echo 1 >{ONLINE}"


def about_100_ms(time_ns):
    return 70 * MS < time_ns < 130 * MS


def rows(done):
    return [json.loads(line) for line in done.stderr.splitlines() if line.startswith("{")]


@pytest.fixture(autouse=True)
def both_cpus_and_a_cgroup(guest):
    guest.run(f"{RETURN}; mkdir -p {CGROUP}; echo +pids >{CGROUP}/../cgroup.subtree_control")
    yield
    guest.run(RETURN)


def test_all_cpus_with_a_process_that_ran_before(guest):
    # All on one CPU, because QEMU gives two busy ones long and uneven turns.
    guest.run("taskset 2 busy forever >/dev/null & "
              f"taskset 2 sonde record -a -g {CLOCK} callers && kill $!")
    guest.fetch("perf.data")
    recorded = stacks()
    assert weight(recorded, "busy", "main", "outer", "inner") > 50 * MS
    assert weight(recorded, "callers", "main", "heavy", "work") > 50 * MS
    assert len(guest.run("perf script -F tid").stdout.split()) == info()["samples"]


def test_one_cpu(guest):
    guest.record(f"-C 1 {CLOCK} {ON_EACH_CPU}")
    assert about_100_ms(weight(stacks(), "busy", "inner"))
    assert not weight(stacks(), "work")
    assert set(sonde("script", "-F", "cpu").stdout.split()) == {"[001]"}


def test_one_cgroup(guest):
    guest.record(f"{CLOCK} -G inside {IN_AND_OUT}")
    assert about_100_ms(weight(stacks(), "busy", "inner"))
    assert not weight(stacks(), "work")


def test_counts_by_cpu_and_cgroup(guest):
    calls = "syscalls:sys_enter_getppid"
    done = guest.run(f"sonde stat -j -a -A -e {calls},{calls} -G inside, sh -c "
                     f"'taskset 1 busy calls 300; echo $$ >{CGROUP}/cgroup.procs; "
                     "exec taskset 2 busy calls 500'")
    found = {(row["cgroup"], row["cpu"]): row["counter-value"] for row in rows(done)}
    assert found["inside", "0"] in ("<not counted>", "0.000000")
    for key, expected in {("inside", "1"): 500, ("", "0"): 300, ("", "1"): 500}.items():
        assert float(found[key]) == pytest.approx(expected, abs=2)


def test_top_watches_the_whole_system(guest):
    done = guest.run(f"sonde top -a --stdio -d 0.2 {CLOCK} busy spin 500")
    assert re.search(r"\d+\.\d+% +busy +\[\.\] inner", done.stdout)


def test_a_cpu_that_leaves_keeps_its_samples_and_counts(guest):
    script = f"sh -c '{ON_CPU_1}; {LEAVE}; callers'"
    assert "warning" not in guest.record(f"-a {CLOCK} {script}").stderr
    assert about_100_ms(weight(stacks(), "busy", "inner"))
    assert weight(stacks(), "callers", "work") > 100 * MS
    done = guest.run(f"{RETURN}; sonde stat -j -a -A -e cpu-clock {script}")
    stayed, left = (float(row["counter-value"]) for row in rows(done))
    assert 100 < left < stayed - 100 and "warning" not in done.stderr


@pytest.mark.parametrize("command", [f"record -a {CLOCK}", "stat -a -e cycles", "stat -C 1"])
def test_a_cpu_that_comes_back_is_reported(guest, command):
    done = guest.run(f"sonde {command} sh -c '{LEAVE}; {RETURN}'")
    assert done.stderr.count("CPU 1 went offline and came back") == 1


@pytest.mark.parametrize("command", [f"record -a {CLOCK}", f"record {CLOCK}", "stat -a"])
def test_a_cpu_that_joins_is_reported(guest, command):
    done = guest.run(f"{LEAVE}; sonde {command} sh -c '{RETURN}'")
    assert done.stderr.count("CPU 1 came online") == 1


def test_a_command_is_followed_on_a_cpu_that_came_back(guest):
    assert "warning" not in guest.record(f"{CLOCK} sh -c '{LEAVE}; {RETURN}; {ON_CPU_1}'").stderr
    assert about_100_ms(weight(stacks(), "busy", "inner"))
