"""perf's options for headers, columns and times, against perf on the same recording."""

import re

import pytest

from support import perfdata as pd
from support.commands import perf, sonde
from support.views import rows


def both(*argv):
    return sonde(*argv).stdout, perf(*argv).stdout


def table(report):
    return sorted(line.split() for line in report.splitlines() if line and line[0] != "#")


@pytest.mark.parametrize("options", [
    "-F overhead,sample,comm", "-F cpu,period", "-F sample -s comm,cpu", "-F +period -s comm"])
def test_fields_are_perfs(by_perf, options):
    ours, theirs = both("report", "--stdio", "-i", by_perf("flat"), *options.split())
    assert table(ours) == table(theirs) != []


def test_unknown_field_is_refused(by_perf):
    done = sonde("report", "-i", by_perf("flat"), "-F", "overhead,colour", status=2)
    assert "'colour'" in done.stderr and "period" in done.stderr


def test_unresolved_samples_and_callers_can_be_hidden():
    recording = pd.Recording()
    recording.mmap(2**32 - 1, 0xffff0000, 0x1000, "[kernel.kallsyms]_text", misc=pd.MISC_KERNEL)
    recording.sample(ip=0xffff0010, misc=pd.MISC_KERNEL,
                     callchain=[pd.CONTEXT_KERNEL, 0xffff0010, pd.CONTEXT_USER, 0x1000])
    recording.sample(ip=0x2000, callchain=[pd.CONTEXT_USER, 0x2000])
    recording.write()
    with open("kallsyms", "w") as names:
        names.write("ffff0000 T named\nffff0800 T last\n")
    report = sonde("report", "-U", "--kallsyms", "kallsyms", "-s", "sym", "-g", "none").stdout
    assert [row for row in rows(report) if "truncated" not in row[-1]] == [
        ("100.00%", "100.00%", "[k] named")]


@pytest.mark.parametrize("option", ["--reltime", "--deltatime"])
def test_relative_times_are_perfs(by_perf, option):
    ours, theirs = both("script", "-i", by_perf("flat"), "-F", "tid,time", "--ns", option)
    assert ours == theirs and " 0.000000000:" in ours


@pytest.mark.parametrize("command", ["report", "script"])
def test_header_is_perfs(by_perf, command):
    ours, theirs = both(command, "-i", by_perf("flat"), "--header-only")
    facts = re.findall(r"^# (?!event).* : .*", ours, re.M)
    assert len(facts) >= 7 and set(facts) <= {line.rstrip() for line in theirs.splitlines()}
    assert "# event : name = cpu-clock" in ours
    body = sonde(command, "-i", by_perf("flat")).stdout
    assert sonde(command, "-i", by_perf("flat"), "--header").stdout == ours + body
