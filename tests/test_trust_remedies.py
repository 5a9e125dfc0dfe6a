"""The trust summary suggests only what has not been done already."""

import pytest

from support.commands import run, sonde
from support.views import summary

SOURCE = """
#include <time.h>
int main(void)
{
    volatile char large[100000];
    while (clock() < CLOCKS_PER_SEC / 20)
        for (int i = 0; i < 100000; i++)
            large[i]++;
}
"""


@pytest.mark.parametrize("mode, can_grow", [
    ("auto,8192", True), ("auto,65528", False), ("dwarf,65528", False)])
def test_larger_stack_copy_is_suggested_only_if_there_is_one(mode, can_grow):
    run("cc", "-O1", "-fomit-frame-pointer", "-xc", "-", "-o", "large", input=SOURCE)
    sonde("record", "-o", "perf.data", "--call-graph", mode, "./large")
    stacks = summary(sonde("report").stdout)["Stacks"]
    assert "deeper than the copy" in stacks and "-fno-omit-frame-pointer" in stacks
    assert ("auto,65528" in stacks) == can_grow
