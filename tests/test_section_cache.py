"""The cache of inflated DWARF changes the time that a report takes, and nothing else."""

import os

from support.commands import run, sonde

SOURCE = """
#include <time.h>
volatile long sum;
static inline __attribute__((always_inline)) void inner_work(void)
{
    for (int i = 0; i < 100000; i++)
        sum += i;
}
int main(void)
{
    while (clock() < CLOCKS_PER_SEC / 20)
        inner_work();
}
"""


def test_the_cache_gives_the_same_inlines_even_when_damaged(tmp_path):
    bulk = "".join(f"int variable_with_a_long_name_{number};\n" for number in range(5000))
    run("cc", "-O1", "-g", "-gz", "-xc", "-", "-o", "app", input=bulk + SOURCE)
    sonde("record", "-g", "-e", "cpu-clock:u", "-o", "perf.data", "./app")

    def script(cache):
        environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
        return sonde("script", "--dsos", "app", "--max-stack", "1", env=environment).stdout

    uncached = script(os.devnull)
    assert "inner_work" in uncached and script(tmp_path) == uncached
    [cache] = (path for path in (tmp_path / "sonde").iterdir()
               if b"inner_work" in path.read_bytes())
    stored, inode = cache.read_bytes(), cache.stat().st_ino
    assert script(tmp_path) == uncached and cache.stat().st_ino == inode
    for damaged in stored[:len(stored) // 2], stored.replace(b"inner_work", b"inner_fork"), b"":
        cache.write_bytes(damaged)
        assert script(tmp_path) == uncached and cache.read_bytes() == stored
