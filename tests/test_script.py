"""sonde script and the folded export, against perf script on the same recording."""

import collections
import re
import subprocess

import pytest

from support.commands import SONDE, folded, info, perf, share, sonde
from support.views import FRAME_POINTERS


def both(recording, *options):
    options = ("script", "-i", recording, "--no-inline", *options)
    return sonde(*options).stdout, perf(*options).stdout


def comparable(script):
    """Leaves out the system's names, for which perf may pick another alias or a near miss."""
    script = re.sub(r"\t +0 \[truncated\].*\n|\tffffffffffffffff .*\n", "", script)
    return re.sub(r"\S+ (\((?:\[.*\]|.*\.so[.\d]*)\))", r"\1", script).splitlines()


@pytest.mark.parametrize("mode", ["flat", "fp", "dwarf", "group"])
def test_default_layout_is_perfs(by_perf, mode):
    ours, theirs = both(by_perf(mode), "-c", "second" if mode == "dwarf" else "callers,second")
    assert " work+0x" in ours
    assert comparable(ours) == comparable(theirs)


@pytest.mark.parametrize("mode, options", [
    ("flat", ["-F", "comm,pid,tid,cpu,time,period,event"]),
    ("flat", ["-F", "pid,misc,time", "--ns"]),
    ("flat", ["-F", "-period,-time", "-F", "+pid"]),
    ("flat", ["-F", "sw:tid,ip,dso"]),
    ("flat", ["-F", "ip,sym,srcline", "-S", "work"]),
    ("flat", ["-F", "comm,tid,time", "--show-task-events", "--show-mmap-events"]),
    ("fp", ["-G"]),
    ("fp", ["-F", "tid,ip,dso", "--max-stack", "2"]),
    ("two", ["-F", "event,addr,ip"]),
    ("dwarf", ["-F", "uregs"]),
])
def test_chosen_fields_are_perfs(by_perf, mode, options):
    ours, theirs = both(by_perf(mode), *options)
    assert ours and comparable(ours) == comparable(theirs)


def test_inlines_are_shown_as_perf_shows_them(by_perf):
    ours, theirs = (set(re.findall(r"\t.* spin\+.*\n.*\n", run("script", "-i", by_perf("dwarf"))
                                   .stdout)) for run in (sonde, perf))
    assert ours and ours == theirs


def test_a_field_that_was_not_recorded_is_an_error(by_perf):
    assert "record with -d" in sonde("script", "-i", by_perf("flat"), "-F", "addr", status=1).stderr
    assert "'colour'" in sonde("script", "-i", by_perf("flat"), "-F", "colour", status=2).stderr


def test_a_closed_pipe_ends_the_command_quietly(by_perf):
    for restore_signals in True, False:
        with subprocess.Popen([SONDE, "script", "-i", by_perf("fp")], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, restore_signals=restore_signals) as script:
            script.stdout.close()
            assert script.stderr.read() == b""


def test_folded_stacks_are_those_of_perf_script(by_perf):
    expected = collections.Counter()
    script = perf("script", "-i", by_perf("dwarf"), "--no-inline", "-F", "comm,period,ip,sym")
    for sample in script.stdout.strip().split("\n\n"):
        (comm, period), *frames = (line.split() for line in sample.splitlines())
        if frames and frames[0][1] == "work":
            expected[comm, frames[1][1], "work"] += int(period)
    stacks = folded(by_perf("dwarf"), "--no-inline")
    assert {(stack[0], *stack[-2:]): weight for stack, weight in stacks.items()
            if stack[-1] == "work"} == expected
    assert sum(stacks.values()) == info(by_perf("dwarf"))["period_sum"]
    assert share(stacks, lambda stack: "heavy" in stack) > 0.4


def test_several_inputs_are_merged(by_perf):
    once = folded(by_perf("fp"))
    assert folded(by_perf("fp"), "-i", by_perf("fp")) == {key: 2 * once[key] for key in once}


def test_folded_weighs_one_event_and_says_which(by_perf):
    assert "--event" in sonde("export", "-i", by_perf("two")).stderr
    weights = [sum(folded(by_perf("two"), "-e", event).values())
               for event in ("cpu-clock", "page-faults")]
    assert sum(weights) == info(by_perf("two"))["period_sum"] and all(weights)


def test_a_failed_export_keeps_the_old_file(by_perf, tmp_path):
    sonde("export", "-i", by_perf("fp"), "-o", "stacks")
    before = (tmp_path / "stacks").read_text()
    sonde("export", "-i", "absent.data", "-o", "stacks", status=1)
    assert "work" in before and (tmp_path / "stacks").read_text() == before
    assert [path.name for path in tmp_path.iterdir()] == ["stacks"]


def test_a_threads_name_stays_text(program):
    perf("record", "-o", "perf.data", "--no-bpf-event", "-N", "-e", "cpu-clock",
         program("callers.c", *FRAME_POINTERS), "a;\033[2J\nb")
    for view in ["report"], ["script", "--show-task-events"], ["export"]:
        output = sonde(*view).stdout
        assert "\033" not in output and r"\x1b[2J\x0ab" in output
    assert {len(stack) for stack in folded("perf.data", "--no-inline")} == {2}
