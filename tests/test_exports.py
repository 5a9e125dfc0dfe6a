"""Exports of sampled profiles, read back by their consumers or by their specification."""

import collections
import json
import os
import re
from xml.etree import ElementTree

import pytest

from support.commands import folded, need, run, sonde
from support.perfdata import Recording
from support.staged import MS, Staged
from support.views import FRAME_POINTERS


@pytest.fixture
def binary(program):
    return program("callers.c", *FRAME_POINTERS)


def pprof(*arguments):
    home = {"HOME": os.getcwd(), "GOCACHE": f"{os.getcwd()}/go"}
    return run(need("go"), "tool", "pprof", "-symbolize=none", *arguments, "profile.pb.gz",
               env={**os.environ, **home}).stdout


def test_folded_stacks_that_read_the_same_are_one_line_in_order():
    recording = Recording()
    for pid, name in enumerate(["b", "a;z", "a:y", "a:z"], 1):
        recording.comm(pid, name)
        recording.sample(pid=pid, period=pid)
    recording.write()
    assert sonde("export").stdout.splitlines() == [
        "a:y;[unknown] 3", "a:z;[unknown] 6", "b;[unknown] 1"]


def test_pprof_reads_weights_inlines_labels_and_build_ids(by_perf, binary):
    sonde("export", "-i", by_perf("dwarf"), "--format", "pprof", "-o", "profile.pb.gz")
    stacks = folded(by_perf("dwarf"))
    top = pprof("-top", "-unit=ns", "-nodefraction=0")
    for name in "spin", "heavy", "light":
        flat, total = re.search(rf"(\d+)(?:ns)? +\S+% +\S+% +(\d+)ns +\S+% +{name}", top).groups()
        assert int(flat) == sum(stacks[stack] for stack in stacks if stack[-1] == name)
        assert int(total) == sum(stacks[stack] for stack in stacks if name in stack)
    assert "spin (inline)" in top and "File: callers" in top
    assert re.search(r"Build ID: (\w+)", run("readelf", "-n", binary).stdout)[1] in top
    assert "heavy" not in pprof("-top", "-tagfocus=comm=second")
    assert re.search(r"spin \S*callers.c:\d+", pprof("-top", "-lines"))


def test_firefox_tables_give_back_the_stacks(by_perf):
    profile = json.loads(sonde("export", "-i", by_perf("dwarf"), "--format", "firefox").stdout)
    stacks = collections.Counter()
    for thread in profile["threads"]:
        for table in (value for value in thread.values() if isinstance(value, dict)):
            assert {len(v) for v in table.values() if isinstance(v, list)} == {table["length"]}
        samples, links = thread["samples"], thread["stackTable"]
        assert samples["time"] == sorted(samples["time"])
        for stack, weight in zip(samples["stack"], samples["weight"]):
            names = []
            while stack is not None:
                function = thread["frameTable"]["func"][links["frame"][stack]]
                names.insert(0, thread["stringArray"][thread["funcTable"]["name"][function]])
                stack = links["prefix"][stack]
            stacks[(thread["name"], *names)] += round(weight * MS)
    assert stacks == folded(by_perf("dwarf"))


def test_svg_frames_are_as_wide_as_their_weight_and_names_stay_text(binary, tmp_path):
    name = "<script>&'\"]]>"
    run("objcopy", f"--redefine-sym=light={name}", binary, "hostile")
    Staged(tmp_path / "hostile").run("main heavy work", 30).run(f"main {name} work", 10).write()
    picture = ElementTree.fromstring(sonde("export", "--format", "svg").stdout.encode())
    boxes = {frame[0].text: frame[1].attrib for frame in picture.findall("{*}g")}
    heavy, light = boxes["heavy (30000000, 75.00%)"], boxes[f"{name} (10000000, 25.00%)"]
    assert float(heavy["width"]) == 3 * float(light["width"]) and heavy["y"] == light["y"]
    assert float(heavy["x"]) == float(light["x"]) + float(light["width"])


@pytest.mark.parametrize("form", ["folded", "pprof", "firefox", "svg", "html", "chrome"])
def test_a_recording_without_samples_exports(binary, form):
    Staged(binary).write()
    sonde("export", "--format", form, "-o", "exported")


def test_an_unknown_format_lists_the_known(binary):
    assert "pprof" in sonde("export", "--format", "gif", status=2).stderr
