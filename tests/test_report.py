"""sonde report, against perf's report of the same recording."""

import re

import pytest

from support.commands import info, perf, sonde
from support.views import graph_under, rows, summary


def both(recording, *options):
    options = ("report", "-i", recording, "--stdio", "--no-inline", *options)
    return sonde(*options).stdout, perf(*options).stdout


def own(table):
    """Without rows of the system's code, which perf may name after another alias."""
    return sorted(row for row in table if "callers" in row[-2:-1] and "0x" not in row[-1])


@pytest.mark.parametrize("mode", ["flat", "fp", "dwarf", "two"])
@pytest.mark.parametrize("children", ["--children", "--no-children"])
def test_rows_agree_with_perf(by_perf, mode, children):
    ours, theirs = map(rows, both(by_perf(mode), "-n", "--show-total-period", children))
    assert own(ours) == own(theirs)
    assert any(row[-1] == "[.] work" for row in own(ours))


@pytest.mark.parametrize("keys", ["comm", "dso", "pid", "cpu", "comm,dso", "cpu,pid"])
def test_sort_keys_agree_with_perf(by_perf, keys):
    ours, theirs = map(rows, both(by_perf("flat"), "-n", "--sort", keys))
    assert ours and sorted(ours) == sorted(theirs)
    counts = [int(row[1]) for row in ours]
    assert counts == sorted(counts, reverse=True)


def test_source_lines_agree_with_perf(by_perf):
    ours, theirs = ({row for row in rows(report) if row[-1].startswith("callers.c:")}
                    for report in both(by_perf("flat"), "-n", "--sort", "srcline", "-d", "callers"))
    assert ours and ours == theirs


def test_a_group_read_gives_each_member_its_own_weight(by_perf):
    ours = sonde("report", "-i", by_perf("group")).stdout
    weights = re.findall(r"Event count \(approx.\): (\d+)", ours)
    script = perf("script", "-i", by_perf("group"), "-F", "event,period").stdout
    assert weights == [str(sum(map(int, re.findall(rf"(\d+) +{event}", script))))
                       for event in ("cpu-clock", "page-faults")]


@pytest.mark.parametrize("style", ["graph,5", "fractal,10", "flat,5", "folded,5,period",
                                   "graph,5,caller,period"])
def test_call_graphs_are_drawn_like_perfs(by_perf, style):
    ours, theirs = both(by_perf("dwarf"), "--no-children", "-c", "callers", "-g", style)
    assert "heavy" in "".join(graph_under(ours, "work"))
    assert graph_under(ours, "work") == graph_under(theirs, "work")


def test_a_callers_graph_shows_what_it_calls(by_perf):
    ours, theirs = both(by_perf("dwarf"), "-g", "graph,5")
    assert graph_under(ours, "main") == graph_under(theirs, "main")
    assert re.findall(r"--(\w+)$", "\n".join(graph_under(ours, "main")), re.M)[:2] == \
        ["main", "heavy"]


def test_inlined_functions_get_rows_but_no_self_weight(by_perf):
    table = {row[-1]: row for row in rows(
        sonde("report", "-i", by_perf("fp"), "-g", "none", "--sort", "symbol").stdout)}
    assert float(table["[.] spin (inlined)"][0][:-1]) > 50
    assert table["[.] spin (inlined)"][1] == "0.00%"
    assert float(table["[.] work"][1][:-1]) > 50


def test_percent_limit_hides_rows_and_branches(by_perf):
    report = sonde("report", "-i", by_perf("dwarf"), "--percent-limit", "40").stdout
    assert "heavy" in report and "light" not in report


def kept(recording, *options):
    table = rows(sonde("report", "-i", recording, "-n", "--sort", "comm", *options).stdout)
    return sum(int(row[1]) for row in table)


def test_filters_keep_the_samples_that_perf_keeps(by_perf):
    recording = by_perf("flat")
    lines = perf("script", "-i", recording, "-F", "pid,tid,cpu,time", "--ns").stdout.splitlines()
    pid, tid, cpu, _ = re.findall(r"[\d.]+", lines[-9])
    start, stop = (lines[at].split()[-1][:-1] for at in (20, 99))
    assert kept(recording, "--time", f"{start},{stop}") == 80
    assert kept(recording, "--time", f",{start} {stop},") == len(lines) - 78
    for option in [("--pid", pid), ("--tid", tid), ("--cpu", str(int(cpu))), ("-c", "second"),
                   ("-d", "callers"), ("-S", "work,main")]:
        theirs = perf("script", "-i", recording, "-F", "ip", *(
            ("--dsos", option[1]) if option[0] == "-d" else option)).stdout
        assert kept(recording, *option) == len(theirs.split()) > 0, option


def test_slices_of_time_add_up(by_perf):
    slices = [kept(by_perf("flat"), "--time", f"25%/{n}") for n in (1, 2, 3, 4)]
    assert sum(slices) == info(by_perf("flat"))["samples"]
    assert kept(by_perf("flat"), "--time", "0%-50%") == slices[0] + slices[1] > 0


def test_a_filtered_caller_keeps_its_childrens_weight(by_perf):
    report = ("report", "-i", by_perf("dwarf"), "-g", "none")
    [row] = rows(sonde(*report, "-S", "heavy").stdout)
    assert row in rows(sonde(*report).stdout) and float(row[0][:-1]) > 30


def test_shares_can_be_relative_to_the_filter(by_perf):
    report = ("report", "-i", by_perf("flat"), "--sort", "comm", "-c", "second")
    assert rows(sonde(*report, "--percentage", "relative").stdout) == [("100.00%", "second")]
    assert float(rows(sonde(*report).stdout)[0][0][:-1]) < 50


def test_stats_agree_with_perf(by_perf):
    ours, theirs = both(by_perf("two"), "--stats")
    assert ours == theirs


def test_the_report_opens_with_a_trust_summary(by_perf):
    report = sonde("report", "-i", by_perf("dwarf")).stdout
    trust = summary(report)
    assert report.startswith("# Samples")
    assert trust["Samples"].startswith(f"{info(by_perf('dwarf'))['samples']} in ")
    assert float(trust["Stacks"].split("%")[0]) > 90
    assert set(trust) == {"Samples", "Stacks", "Lost", "Throttled", "Unresolved"}


def test_each_problem_comes_with_its_remedy(program, tmp_path):
    binary = tmp_path / "gone"
    binary.write_bytes(program("callers.c", "-pthread").read_bytes())
    binary.chmod(0o755)
    perf("record", "-o", "perf.data", "--no-bpf-event", "-N", "-g", "-e", "cpu-clock", binary)
    trust = summary(sonde("report").stdout)
    assert "without frame pointers; record with 'sonde record -g'" in trust["Stacks"]
    binary.unlink()
    assert re.search(r"\d+ in gone; .*--symfs", summary(sonde("report").stdout)["Unresolved"])


@pytest.mark.parametrize("options, named", [
    (["--sort", "colour"], "colour"), (["-g", "sideways"], "sideways"), (["--gtk"], "--gtk"),
    (["--cpu", "3-1"], "3-1"), (["--time", "60%/2"], "60%/2"), (["--percent-limit", "x"], "x"),
    (["--pid"], "--pid"), (["stray"], "stray")])
def test_wrong_usage_is_refused_by_name(by_perf, options, named):
    done = sonde("report", "-i", by_perf("flat"), *options, status=2)
    assert named in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def test_a_full_disk_is_an_error(by_perf):
    with open("/dev/full", "w") as full:
        assert "No space" in sonde("report", "-i", by_perf("flat"), stdout=full, status=1).stderr
