"""Fixtures shared by all tests, and the closing line of a run."""

import os
from pathlib import Path

import pytest

from support.commands import PROGRAMS, need, run
from support.recording import busy, crowd, spawn  # noqa: F401 (fixtures)
from support.terminal import terminal  # noqa: F401 (a fixture)
from support.views import by_perf  # noqa: F401 (a fixture)

# A sanitizer's finding must not look like an ordinary failure, which exits with 1.
os.environ.setdefault("ASAN_OPTIONS", "exitcode=99:allocator_may_return_null=1")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99:halt_on_error=1:print_stacktrace=1")
os.environ.pop("DEBUGINFOD_URLS", None)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """Compiles a file of tests/programs, once for each set of flags. Do not change the result."""
    built = {}

    def build(source, *flags, compiler=None):
        key = (source, flags, compiler)
        if key not in built:
            compiler = need(compiler or ("g++" if source.endswith(".cc") else "gcc"))
            binary = tmp_path_factory.mktemp("program") / Path(source).stem
            run(compiler, "-D_GNU_SOURCE", "-O2", "-g", PROGRAMS / source, "-o", binary, *flags)
            built[key] = binary
        return built[key]

    return build


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors, skipped = (
            len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped"))
        reporter.write_line(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
