"""Gives randomly cut or altered recordings and snapshots to the command, under caps on memory and
time. A mutant's number decides what is done to which original, and how it is looked at."""

import argparse
import contextlib
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import seeds
from .commands import BUILD, CORPUS, capped

CORPUS_MAX_BYTES = 1 << 20
RECORDING_VIEWS = [
    "info", "info --json", "report", "report --sort srcline,cpu -g fractal,0,callee",
    "report --html /dev/null", "report --itrace=i100ig", "script", "script --show-mmap-events",
    "annotate --stdio", "decode --format ranges", "diff",
    *(f"export -o /dev/null --format {name}"
      for name in ("folded", "pprof", "firefox", "svg", "chrome", "llvm-sample"))]
SNAPSHOT_VIEWS = [f"decode --format {name}"
                  for name in ("summary", "ranges", "instructions", "packets")]
EXTREMES = [0, 1, 7, 8, 0x7f, 0x80, 0xff, 0xffff, 2**31 - 1, 2**31, 2**32 - 1, 2**40, 2**63 - 1,
            2**63, 2**64 - 8, 2**64 - 1]


def alter_bytes(data, chance):
    """Favours the start and the end, where the headers and the features are."""
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 1, 2, 4, 16))):
        if not data:
            break
        near = chance.randrange(min(len(data), 2048))
        at = chance.choice((near, len(data) - 1 - near, *chance.choices(range(len(data)), k=2)))
        kind, width = chance.randrange(10), chance.choice((2, 4, 8))
        if kind == 0:
            del data[at:]
        elif kind == 1:
            del data[at:at + chance.randrange(1, 9) * width]
        elif kind == 2:
            source = chance.randrange(len(data))
            data[at:at + 64] = data[source:source + 64]
        elif kind < 7:
            at -= at % width
            data[at:at + width] = (chance.choice(EXTREMES) % 256**width).to_bytes(
                width, chance.choice(("little", "big")))
        else:
            data[at] ^= chance.choice((1 << chance.randrange(8), chance.randrange(1, 256)))
    return data


def alter_ini(data, chance):
    lines = data.splitlines() or [b""]
    at = chance.randrange(len(lines))
    key, other = lines[at].partition(b"=")[0], chance.choice(lines).partition(b"=")[2]
    lines[at] = chance.choice((b"", b"%s=%#x" % (key, chance.choice(EXTREMES)), key + b"=" + other,
                               chance.choice(lines), alter_bytes(lines[at], chance)))
    return b"\n".join(lines)


def files_of(original):
    return sorted(path for path in original.rglob("*") if path.is_file()) or [original]


def make_mutant(original, path, chance):
    victim = chance.choice(files_of(original))
    if original.is_dir():
        shutil.copytree(original, path, copy_function=os.symlink)
        path /= victim.relative_to(original)
        path.unlink()
    alter = alter_ini if victim.suffix == ".ini" else alter_bytes
    path.write_bytes(alter(victim.read_bytes(), chance))


def originals(with_corpus):
    """Lists of paths, each of which is chosen equally often."""
    def stored(kind, recordings):
        paths = []
        for number, data in enumerate(recordings):
            paths.append(Path(f"{kind}-{number}.data").resolve())
            paths[-1].write_bytes(data)
        return paths

    groups = [stored("made-up", seeds.made_up_recordings()),
              stored("live", seeds.live_recordings()),
              [folder.resolve() for folder in seeds.snapshots()]]
    if with_corpus and CORPUS.exists():
        found = [*CORPUS.rglob("*.data"), *(ini.parent for ini in CORPUS.rglob("snapshot.ini"))]
        groups.append([path for path in sorted(found) if sum(
            file.stat().st_size for file in files_of(path)) <= CORPUS_MAX_BYTES])
    return groups


def try_mutant(groups, number):
    """Returns "read", "refused" or what went wrong, and the wall time. A bad mutant is kept."""
    chance, path = random.Random(number), Path(f"mutant-{number}")
    original = chance.choice(chance.choice(groups))
    make_mutant(original, path, chance)
    view = chance.choice(SNAPSHOT_VIEWS if (path / "snapshot.ini").exists() else RECORDING_VIEWS)
    words = [*view.split(), *([original] if view == "diff" else ["-i"]), path]
    started = time.monotonic()
    try:
        done = capped(*words, status=None, stdout=subprocess.DEVNULL)
        status, message = done.returncode, done.stderr
    except subprocess.TimeoutExpired:
        status, message = "a hang", ""
    wall_s = time.monotonic() - started
    if status and (status not in (1, 2) or not message or "out of memory" in message):
        return f"sonde {' '.join(map(str, words))} ended with {status}: {message[-2000:]}", wall_s
    (shutil.rmtree if path.is_dir() else os.unlink)(path)
    return "refused" if status else "read", wall_s


def try_mutants(groups, numbers, jobs=2):
    """Returns how often each outcome came, and the longest wall time."""
    with ThreadPoolExecutor(jobs) as pool:
        outcomes, times = zip(*pool.map(lambda number: try_mutant(groups, number), numbers))
    return Counter(outcomes), max(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    folder = BUILD / "mutants"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.environ.pop("DEBUGINFOD_URLS", None)
    os.environ["XDG_CACHE_HOME"] = str(folder)
    with contextlib.chdir(folder):
        groups = originals(with_corpus=True)
        outcomes, slowest_s = try_mutants(
            groups, range(arguments.first, arguments.first + arguments.count))
    print(f"{arguments.count} mutants of {sum(map(len, groups))} originals: "
          f"{outcomes.pop('read', 0)} read, {outcomes.pop('refused', 0)} refused, "
          f"{len(outcomes)} failed; the slowest took {slowest_s:.1f} s")
    if outcomes:
        print(f"In {folder}:", *outcomes, sep="\n")
    return bool(outcomes)


if __name__ == "__main__":
    sys.exit(main())
