"""sonde diff, on real runs and on recordings whose weights are known."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

from support.commands import run, sonde
from support.staged import MS, Staged

CALLERS = ["first", "second", "third", "fourth", "fifth"]


@pytest.fixture
def five(program):
    return program("five.c", "-O1")


def staged(binary, name, **milliseconds):
    recording = Staged(binary)
    for caller, weight in milliseconds.items():
        recording.run(f"main {caller} work", weight)
    return recording.write(name)


def paths(*arguments, status=0):
    found = json.loads(sonde("diff", "--json", *arguments, status=status).stdout)["paths"]
    return {";".join(change["path"]): change for change in found}


def test_a_doubled_caller_is_named_across_a_renamed_binary(five):
    shutil.copy(five, "renamed")
    sonde("record", "-g", "-F", 4000, "-o", "before", five)
    sonde("record", "-g", "-F", 4000, "-o", "after", "./renamed", "double")
    found = paths("before", "after", "--fail-over", "25", status=3)
    [change] = [found[path] for path in found if path.endswith("main;third;work")]
    assert change["low_percent"] < change["change_percent"] < change["high_percent"]
    assert 50 < change["change_percent"] < 200


def test_only_the_path_that_changed_is_named(five):
    even = dict.fromkeys(CALLERS, 200)
    before, after = staged(five, "before", **even), staged(five, "after", **{**even, "third": 400})
    [(path, change)] = paths(before, after).items()
    assert (path, change["before"], change["change_percent"]) == ("main;third;work", 200 * MS, 100)
    assert "+100.0%" in sonde("diff", before, after).stdout
    assert paths(after, before, "--fail-over", "0")["main;third;work"]["change_percent"] == -50
    sonde("diff", "--fail-over", "100", before, after)


def test_a_change_all_over_is_one_finding_and_a_new_path_is_another(five):
    before = staged(five, "before", first=300, second=300)
    assert list(paths(before, staged(five, "slower", first=600, second=600))) == ["main"]
    added = staged(five, "added", first=300, second=300, fifth=60)
    assert paths(before, added, "--fail-over", "25", status=3)["main;fifth;work"][
        "change_percent"] is None


def test_sampling_noise_and_drift_are_not_findings(five):
    chance = random.Random(7)

    def noisy(name):
        speed = chance.gauss(1, 0.04)
        return staged(five, name, **{caller: round(chance.gauss(150 * speed, 150 ** 0.5))
                                     for caller in CALLERS})

    for _ in range(20):
        assert "No significant change" in sonde("diff", noisy("a"), noisy("b")).stdout


def test_several_runs_narrow_the_interval_unless_they_disagree(five):
    def side(name, *weights):
        return ",".join(staged(five, f"{name}{n}", first=w) for n, w in enumerate(weights))

    assert not paths(side("a", 1000), side("b", 1170))
    steady = paths(side("a", *[1000] * 4), side("b", *[1170] * 4))
    assert steady["main;first;work"]["after"] == 1170 * MS
    assert not paths(side("a", 700, 1300, 800, 1200), side("b", *[1170] * 4))
    assert paths("--before", "a0", "--after", "b0") == paths("a0", "b0") != {}


def test_a_compilers_copy_of_a_function_is_that_function(five, tmp_path):
    run("objcopy", "--redefine-sym=third=third.constprop.0", five, "rebuilt")
    after = staged(tmp_path / "rebuilt", "after", **{"third.constprop.0": 300})
    assert not paths(staged(five, "before", third=300), after)


def test_what_cannot_be_compared_is_refused(five):
    before = staged(five, "before", first=10)
    assert "empty: no samples" in sonde("diff", before, staged(five, "empty"), status=1).stderr
    assert "page-faults" in sonde("diff", before, before, "-e", "page-faults", status=1).stderr
    assert "perf.data.old" in sonde("diff", status=1).stderr
    sonde("diff", before, status=2)
    sonde("diff", before, before, before, status=2)


@pytest.mark.parametrize("argv", ["report --html perf.data", "diff perf.data other --html other",
                                  "export --format svg -o other"])
def test_no_output_replaces_a_recording(five, argv):
    recordings = [Path(staged(five, name, first=10)) for name in ("perf.data", "other")]
    before = [path.read_bytes() for path in recordings]
    assert "will not write over" in sonde(*argv.split(), status=1).stderr
    assert [path.read_bytes() for path in recordings] == before


def test_too_few_samples_are_not_taken_for_no_change(five):
    text = sonde("diff", staged(five, "a", first=10), staged(five, "b", first=15)).stdout
    low, high = re.search(r"No significant change.*\n.* ([-+]\d+)% to ([-+]\d+)%", text).groups()
    assert int(low) < 0 and int(high) > 100
