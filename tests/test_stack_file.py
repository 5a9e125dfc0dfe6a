"""Stacks that are over the budget go to a file, and every view shows what it would without one."""

import os
import random
import re
import resource
from pathlib import Path

import pytest

from support.commands import SANITIZED, SONDE, need, run, sonde
from support.perfdata import CALLCHAIN, CONTEXT_USER, DEFAULT_FIELDS, Event, Recording

FUNCTIONS = 60
FUNCTION_BYTES = 0x100
START = 0x10000
PROCESSES = {4_000_001: "one", 4_000_002: "two", 4_000_003: "one"}
# A part for each stack, parts of a few stacks, and parts of several blocks.
BUDGETS = [1, 20_000, 700_000]


def start_recording():
    """Functions come in pairs of namesakes, and the last few have no name."""
    recording = Recording(*(Event(name, fields=DEFAULT_FIELDS | CALLCHAIN)
                            for name in ("cycles", "faults")))
    for pid, name in PROCESSES.items():
        recording.comm(pid, name)
        recording.mmap(pid, START, FUNCTIONS * FUNCTION_BYTES, "//anon")
        Path(f"perf-{pid}.map").write_text("".join(
            f"{START + n * FUNCTION_BYTES:x} {FUNCTION_BYTES:x} f{n // 2}\n"
            for n in range(FUNCTIONS - 4)))
    return recording


def add_sample(recording, functions, **fields):
    chain = [START + function * FUNCTION_BYTES + 8 for function in reversed(functions)]
    recording.sample(ip=chain[0], callchain=[CONTEXT_USER, *chain], **fields)


def write_maze(path="perf.data", samples=6000, period=lambda chance: chance.randint(1, 3000)):
    """Each function favours a few callees, so branches have every weight, and some recur."""
    recording, chance = start_recording(), random.Random(path)
    for _ in range(samples):
        functions = [0]
        for _ in range(chance.randrange(14)):
            functions.append((functions[-1] * 7 + int(chance.paretovariate(1.1))) % FUNCTIONS)
        add_sample(recording, functions, pid=chance.choice(list(PROCESSES)),
                   event=int(chance.random() < 0.2), period=period(chance))
    recording.write(path)


def with_budget(budget, folder="."):
    return {**os.environ, "SONDE_STACK_BYTES": str(budget), "TMPDIR": str(folder)}


def view(command, **options):
    name, *rest = command.split()
    return sonde(name, "-i", "perf.data", "--symfs", ".", *rest, **options)


def assert_same(command, budgets=BUDGETS):
    expected = view(command).stdout
    for budget in budgets:
        assert view(command, env=with_budget(budget)).stdout == expected, budget
    return expected


@pytest.mark.parametrize("options", [
    "", "--no-children", "-g callee", "--no-children -g caller", "-g none", "-g none --no-children",
    "-g graph,0.05", "-g graph,5,2", "-g flat", "-g folded,0.1,count", "-g fractal", "-g graph,0",
    "--sort comm", "--sort pid,symbol -n", "--percent-limit 2", "-S f3,f7", "-c two", "-U",
    "--max-stack 3",
])
def test_a_report_is_the_same(options):
    write_maze()
    assert "%" in assert_same(f"report {options}")


@pytest.mark.parametrize("period", [
    lambda chance: 1,
    lambda chance: 0,
    lambda chance: int(chance.paretovariate(0.7)),
    lambda chance: chance.getrandbits(64),
], ids=["ties", "none", "outliers", "overflowing"])
def test_any_weights_give_the_same_report(period):
    write_maze(samples=2000, period=period)
    assert_same("report -n --show-total-period")


@pytest.mark.parametrize("event", ["cycles", "faults"])
@pytest.mark.parametrize("most_weight", [0, 1, 3000])
def test_a_flame_graph_is_the_same(event, most_weight):
    write_maze(samples=20_000, period=lambda chance: chance.randint(0, most_weight))
    assert ("f20" in assert_same(f"export --format svg --event {event}")) == bool(most_weight)


def test_several_recordings_share_the_file():
    write_maze()
    write_maze("other.data")
    assert_same("report -i other.data")


@pytest.mark.parametrize("count, shown", [(10, True), (9, False)])
def test_a_branch_at_the_threshold_is_found_among_distinct_stacks(count, shown):
    """Its samples are spread over the file, and no sample of the stacks need hold one."""
    recording, chance = start_recording(), random.Random(1)
    for n in range(2000):
        rare = n % 200 == 77 and n < count * 200
        start = [0, 2, 4, 6] if rare else [0, 8]
        add_sample(recording, start + chance.choices(range(10, 50), k=5), pid=min(PROCESSES))
    recording.write()
    assert ("--0.50%--f1\n" in assert_same("report")) == shown


def test_the_file_has_no_name():
    write_maze()
    Path("scratch").mkdir()
    view("report", env=with_budget(1, "scratch"))
    assert not os.listdir("scratch")


def test_stacks_within_the_budget_need_no_folder():
    write_maze()
    assert view("report", env={**os.environ, "TMPDIR": "missing"}).stderr == ""


@pytest.mark.parametrize("budget", BUDGETS)
def test_without_a_folder_stacks_stay_in_memory(budget):
    write_maze()
    done = view("report", env=with_budget(budget, "missing"))
    assert done.stdout == view("report").stdout
    assert len(re.findall("missing: No such file.*stay in memory; set TMPDIR", done.stderr)) == 1


@pytest.mark.parametrize("room_bytes", [0, 100_000, 300_000])
def test_stacks_that_the_file_has_no_room_for_stay_in_memory(room_bytes):
    write_maze()
    done = view("report", env=with_budget(20_000), preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (room_bytes, room_bytes)))
    assert done.stdout == view("report").stdout
    assert len(re.findall("File too large, so stacks stay in memory", done.stderr)) == 1


def test_a_folder_in_memory_gets_a_warning():
    kind = run("stat", "-f", "-c", "%T", "/dev/shm", status=None).stdout
    if kind != "tmpfs\n" or not os.access("/dev/shm", os.W_OK):
        pytest.skip("/dev/shm is no tmpfs to write to")
    write_maze()
    done = view("report", env=with_budget(1, "/dev/shm"))
    assert done.stdout == view("report").stdout
    assert done.stderr.count("/dev/shm, which takes memory too") == 1


@pytest.mark.skipif(SANITIZED, reason="the sanitizer needs memory of its own")
@pytest.mark.parametrize("command", ["report --no-children", "export --format svg"])
def test_memory_follows_the_budget(command):
    recording, chance = start_recording(), random.Random(1)
    ends = [chance.choices(range(FUNCTIONS), k=250) for _ in range(250)]
    for n in range(25_000):
        add_sample(recording, ends[n // len(ends)][:3] + ends[n % len(ends)] * 2,
                   pid=min(PROCESSES))
        if n % 100 == 0:
            recording.end_round()
    recording.write()
    limited = [need("prlimit"), f"--data={44 << 20}", SONDE, *command.split(), "--symfs", "."]
    assert "out of memory" in run(*limited, status=1).stderr
    assert run(*limited, env=with_budget(2 << 20)).stdout == view(command).stdout


def browse(terminal, environment):
    """The screen after each of a series of keys."""
    terminal.start("report", "--symfs", ".", environment=environment)
    screens = [terminal.wait_for("q quit")]
    for key in "Enter", "e", "C", "End", "c", "Enter", "s", "Tab", "e":
        terminal.press(key, "?")
        terminal.wait_for("scroll sideways")
        terminal.press("q")
        screens.append(terminal.wait_until(
            lambda screen: "scroll sideways" not in screen and "q quit" in screen))
    terminal.press("q")
    terminal.wait_for("status=0.")
    terminal.press("-l", "clear\n")
    return screens


def test_the_browser_is_the_same(terminal):
    write_maze()
    assert browse(terminal, "SONDE_STACK_BYTES=20000 TMPDIR=.") == browse(terminal, "")


def test_a_file_that_cannot_be_read_back_is_an_error(terminal):
    write_maze()
    terminal.start("report", environment="SONDE_STACK_BYTES=20000 TMPDIR=.")
    terminal.wait_for("q quit")
    [link] = (link for link in Path(f"/proc/{terminal.pid()}/fd").iterdir()
              if re.search(r"/sonde-\w+ \(deleted\)", os.readlink(link)))
    os.truncate(link, 1000)
    terminal.press("Enter")
    terminal.wait_for("cannot read back the stacks in .", "status=1.")
