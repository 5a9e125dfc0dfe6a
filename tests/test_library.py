"""libsonde-events as a program meets it: its examples, its headers and what it links against."""

import os
import platform
import re

import pytest

from support.commands import BUILD, ROOT, SANITIZED, need, run
from support.recording import sysctl, unprivileged

EXAMPLES = BUILD / "examples"
LIBRARY = BUILD / "src" / "libsonde-events.so.0"
HEADERS = [ROOT / "include" / "sonde" / f"{name}.h"
           for name in ("counters", "events", "overflow", "ring", "sampler")]
RACE_RECORDS = 3000


def counts(output):
    """The value or state, and what follows it, by event."""
    return {name: (value, rest) for name, value, rest in
            re.findall(r"^(\S+) +(\d+|not \w+)  (.*)$", output, re.MULTILINE)}


def test_count_region_counts_its_faults_and_naps():
    found = counts(run(EXAMPLES / "count_region").stdout)
    faults, state = found.get("page-faults") or found["page-faults:u"]
    assert 1000 <= int(faults) < 1200 and state == "exact"
    assert all(value != "0" for value, _ in found.values())


def test_a_count_that_needs_privilege_is_not_a_zero():
    if sysctl("perf_event_paranoid") != 2:
        pytest.skip("kernel.perf_event_paranoid is not 2")
    with unprivileged(EXAMPLES / "count_region", LIBRARY) as (folder, options):
        done = run(folder / "count_region", "context-switches,page-faults", **options,
                   env={**os.environ, "LD_LIBRARY_PATH": str(folder)})
    found = counts(done.stdout)
    assert found["context-switches"][0] == "not permitted"
    assert "perf_event_paranoid" in found["context-switches"][1]
    assert int(found["page-faults:u"][0]) >= 1000


def test_counters_fall_back_to_the_core_in_a_sandbox(program):
    found = counts(run(program("deny.c"), "perf_event_open", EXAMPLES / "count_region").stdout)
    assert 1000 <= int(found["page-faults"][0]) < 1200
    assert int(found["context-switches"][0]) > 0
    assert found["cycles"][0] == "not supported"


def test_sample_self_takes_a_signal_for_each_hundred_faults():
    signals, page = map(int, re.findall(r"\d+", run(EXAMPLES / "sample_self").stdout))
    # A sanitizer's shadow memory takes one more fault for every eight.
    assert signals in ((112, 113) if SANITIZED else (100,))
    assert SANITIZED or 9900 <= page < 10000


def test_change_period_weighs_samples_by_their_rate():
    phases = re.findall(r"(\d+) Hz: (\d+) samples stand for ([\d.]+) ms",
                        run(EXAMPLES / "change_period", "kernel").stdout)
    (_, slow, slow_ms), (_, fast, fast_ms) = phases
    assert int(fast) > 2 * int(slow) > 0
    assert float(slow_ms) == 2 * int(slow)
    # A sample of the first phase may be read in the second.
    assert float(fast_ms) == pytest.approx(int(fast) / 2, abs=3)


@pytest.mark.skipif(SANITIZED, reason="the sanitizers bring libraries of their own")
def test_the_library_needs_libc_alone():
    needed = re.findall(r"NEEDED.*\[(.*)\]", run(need("readelf"), "-d", LIBRARY).stdout)
    assert [name for name in needed if not name.startswith("ld")] == ["libc.so.6"]


def test_the_library_exports_what_its_headers_declare():
    exported = set(re.findall(r" T (\w+)", run(need("nm"), "-D", LIBRARY).stdout))
    declared = {name for header in HEADERS
                for name in re.findall(r"SONDE_API [^;(]*?(\w+)\(", header.read_text())}
    assert declared and declared <= exported
    assert all(name.startswith("sonde_") for name in exported)


@pytest.mark.parametrize("compiler, language", [("gcc", "c"), ("g++", "c++")])
def test_each_header_compiles_alone(compiler, language):
    run(need(compiler), "-x", language, "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic",
        "-Werror", "-I", ROOT / "include", *HEADERS)


@pytest.mark.parametrize("mode", ["forward", "backward", "overwrite", "aux"])
def test_the_ring_reader_against_a_concurrent_writer(program, mode):
    readers = [ROOT / "src" / "ring" / name for name in ("ring.c", "aux.c")]
    race = program("ring_race.c", "-fsanitize=thread", f"-I{ROOT}/src", f"-I{ROOT}/include",
                   *readers)
    for seed in 1, 2:
        # ThreadSanitizer's fixed layout clashes with the randomisation of newer kernels.
        done = run(need("setarch"), platform.machine(), "-R", race, mode, seed, status=None)
        if "failed to set personality" in done.stderr:
            pytest.skip("address-space randomisation cannot be turned off here")
        assert (done.returncode, done.stderr) == (0, "")
        assert 0 < int(done.stdout) <= RACE_RECORDS
        assert (int(done.stdout) < RACE_RECORDS) == (mode == "overwrite")
