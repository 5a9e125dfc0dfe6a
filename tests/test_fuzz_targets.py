"""Short seeded runs of what `make fuzz` runs at length."""

import random
from pathlib import Path

import pytest

from support import mutants, seeds
from support.commands import BUILD, run


@pytest.mark.parametrize("target, count", [
    ("cpum_sf", 100), ("event_syntax", 300), ("jitdump", 200), ("perf_data", 200),
    ("perf_map", 200), ("snapshot", 50), ("unwind", 200)])
def test_seeds_and_their_mutants(target, count):
    chance, sound = random.Random(1), list(seeds.BY_TARGET[target]())
    inputs = sound + [mutants.alter_bytes(chance.choice(sound), chance) for _ in range(count)]
    for number, data in enumerate(inputs):
        Path(str(number)).write_bytes(data)
    ran = run(BUILD / "fuzz" / target, *range(len(inputs))).stderr.splitlines()
    assert sound and str(len(inputs) - 1) in ran


def test_the_command_survives_damage():
    outcomes, _ = mutants.try_mutants(mutants.originals(with_corpus=False), range(300))
    assert set(outcomes) == {"read", "refused"}
