"""The cache of kernel names changes the time that a report takes, and nothing else."""

import os

import pytest

from support.commands import perf, sonde


def test_the_cache_gives_the_same_names_even_when_damaged(tmp_path):
    perf("record", "-o", "perf.data", "--no-bpf-event", "-N", "-g", "-e", "cpu-clock",
         "dd", "if=/dev/urandom", "of=/dev/null", "count=30000")

    def script(cache):
        return sonde("script", env={**os.environ, "XDG_CACHE_HOME": str(cache)}).stdout

    uncached = script(os.devnull)
    if "vfs_read+" not in uncached:
        pytest.skip("kernel names are hidden from this user")
    assert script(tmp_path) == uncached
    [cache] = (tmp_path / "sonde").glob("kernel-*")
    stored, written = cache.read_bytes(), cache.stat().st_mtime_ns
    assert script(tmp_path) == uncached and cache.stat().st_mtime_ns == written
    for damaged in stored[:len(stored) // 2], stored.replace(b"vfs_read", b"vfs_reed"), b"":
        cache.write_bytes(damaged)
        assert script(tmp_path) == uncached and cache.read_bytes() == stored
