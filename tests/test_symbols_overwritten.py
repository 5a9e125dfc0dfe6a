"""Binaries that are overwritten in place, during and after a recording by perf."""

import shutil

import pytest

from support.commands import perf, run, sonde

SOURCE = """
#include <time.h>
volatile long sum;
__attribute__((noinline)) void NAME(void)
{
    while (clock() < CLOCKS_PER_SEC / 20)
        for (int i = 0; i < ROUNDS; i++)
            sum += i;
}
int main(void) { NAME(); }
"""


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("overwritten")
    for style in ["sha1", "none"]:
        (folder / style).mkdir()
        for name, rounds in [("old", 100000), ("new", 100001)]:
            run("cc", "-O1", f"-DNAME={name}_work", f"-DROUNDS={rounds}", "-xc", "-",
                f"-Wl,--build-id={style}", "-o", folder / style / name, input=SOURCE)
    return folder


def report(builds, style, during, after=":"):
    shutil.copytree(builds / style, ".", dirs_exist_ok=True)
    shutil.copy("old", "app")
    # With this clock the margin for drift does not grow with the machine's uptime.
    perf("record", "--no-bpf-event", "-N", "-k", "monotonic", "-e", "cpu-clock:u",
         "-o", "perf.data", "sh", "-c", during)
    run("sh", "-c", after)
    return sonde("report")


@pytest.mark.parametrize("style, during, after", [
    ("sha1", "./app; cp new app", ":"),
    ("sha1", "./app; cp -p new app", ":"),
    ("sha1", "./app", "cp new app"),
    ("none", "./app; cp new app", ":"),
    ("none", "./app", "sleep 0.02; cp -p new app"),
])
def test_no_name_comes_from_the_new_build(builds, style, during, after):
    done = report(builds, style, during, after)
    assert "new_work" not in done.stdout
    assert "/app " in done.stderr and "--symfs" in done.stderr


@pytest.mark.parametrize("style", ["sha1", "none"])
def test_binary_written_before_it_runs_keeps_its_names(builds, style):
    done = report(builds, style, "cp new app; ./app; ln app link")
    assert "new_work" in done.stdout and "/app " not in done.stderr
