"""Decoding CoreSight trace: against the OpenCSD library alone, and against perf."""

import configparser
import json
import struct
import sys
from pathlib import Path
from typing import Iterator

from ..harness import ROOT, Bench, Command, compare, measure, run

CORPUS = ROOT.parent / "shared" / "corpus"
GENERATED = CORPUS / "generated"
CAPTURE = CORPUS / "coresight" / "bugfix-exact-match"
CAPTURE_SOURCE = "etm_1.ini"
REGISTERS = ["TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR1", "TRCIDR2"]
LINK_ADDRESS = 0x400000

AUX, AUXTRACE_INFO, AUXTRACE = 11, 70, 71
DATA_SECTION_AT, FEATURES_AT, HEADER_BYTES = 40, 72, 104
FIRST_REGISTER_AT = 64
RUNS = 3
LONG_COPIES = 11  # of mix.data: 130 MB, and a billion instructions
MEMORY_LIMIT_MB = 300


def records(contents: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The type, the bytes and the trace of each record in a recording."""
    at, size = struct.unpack_from("<QQ", contents, DATA_SECTION_AT)
    end = at + size
    while at < end:
        kind, length, first_word = struct.unpack("<I2xHQ", contents[at:at + 16].ljust(16))
        after = at + length + (first_word if kind == AUXTRACE else 0)
        yield kind, contents[at:at + length], contents[at + length:after]
        at = after


def build_peer(bench: Bench) -> Path:
    return bench.prepared("opencsd_peer", lambda path: run(
        "gcc", "-O2", ROOT / "bench/programs/opencsd_peer.c", "-o", path, "-lopencsd_c_api"))


def peer_on(peer: Path, recording: Path, frames: Path, binary: Path) -> Command:
    """For the first source in the trace of a static program. Writes that trace to `frames`."""
    parts = list(records(recording.read_bytes()))
    info = next(record for kind, record, _ in parts if kind == AUXTRACE_INFO)
    frames.write_bytes(b"".join(trace for _, _, trace in parts))
    return [peer, frames, *struct.unpack_from(f"<{len(REGISTERS)}Q", info, FIRST_REGISTER_AT),
            binary, LINK_ADDRESS]


def peer_on_capture(peer: Path) -> Command:
    source, core = configparser.ConfigParser(), configparser.ConfigParser()
    source.read(CAPTURE / CAPTURE_SOURCE)
    core.read(CAPTURE / "cpu_0.ini")
    values = {key.split("(")[0].upper(): value for key, value in source["regs"].items()}
    dumps = [word for name in core if name.startswith("dump")
             for word in (CAPTURE / core[name]["file"], core[name]["address"])]
    return [peer, CAPTURE / "cstrace.bin", *(values[name] for name in REGISTERS), *dumps]


def write_long_recording(path: Path) -> None:
    """mix.data, with its trace over and over."""
    contents = (GENERATED / "mix.data").read_bytes()
    start, old_size = struct.unpack_from("<QQ", contents, DATA_SECTION_AT)
    parts = list(records(contents))
    total = sum(len(trace) for _, _, trace in parts)
    with path.open("wb") as out:
        out.write(contents[:start])
        for copy in range(LONG_COPIES):
            for kind, record, trace in parts:
                at = {AUX: 8, AUXTRACE: 16}.get(kind)
                if at:
                    offset = int.from_bytes(record[at:at + 8], "little") + copy * total
                    out.write(record[:at] + struct.pack("<Q", offset) + record[at + 8:] + trace)
                elif not copy:
                    out.write(record)
        size = out.tell() - start
        features = int.from_bytes(contents[FEATURES_AT:HEADER_BYTES], "little").bit_count()
        table_end = start + old_size + 16 * features
        for offset, length in struct.iter_unpack("<QQ", contents[start + old_size:table_end]):
            out.write(struct.pack("<QQ", offset + size - old_size, length))
        out.write(contents[table_end:])
        out.seek(DATA_SECTION_AT)
        out.write(struct.pack("<QQ", start, size))


def require_agreement(ours: int, peer: Command) -> None:
    theirs = int(run(*peer))
    if ours != theirs:
        sys.exit(f"sonde counts {ours} instructions, and {peer} counts {theirs}")


def main(bench: Bench) -> None:
    if not GENERATED.exists():
        print(f"Skipping the trace jobs: {CORPUS} is not there.")
        return
    peer = build_peer(bench)
    report: list[object] = [bench.sonde, "report", "--symfs", GENERATED, "-i"]

    for name, times in (("mix", 40), ("wide", 25)):
        path = GENERATED / f"{name}.data"
        library = peer_on(peer, path, bench.folder / f"{name}.frames", GENERATED / name)
        iterator = [bench.build / "examples" / "count_instructions", path, GENERATED]
        require_agreement(int(run(*iterator)), library)
        exact, ranges, theirs = compare([*report, path, "--jobs", 1], iterator, library, runs=RUNS)
        bench.at_least(f"exact profile, {name}.data / OpenCSD", exact.cpu_s, theirs.cpu_s, times)
        bench.at_least(f"every range, {name}.data / OpenCSD", ranges.cpu_s, theirs.cpu_s, 20)

    decode = [bench.sonde, "decode", "-i", CAPTURE, "--jobs", 1, "--json"]
    require_agreement(json.loads(run(*decode))["instructions"], peer_on_capture(peer))
    ours, theirs = compare(decode, peer_on_capture(peer))
    bench.at_least("a real capture, from a cold start / OpenCSD", ours.cpu_s, theirs.cpu_s, 10)

    path = GENERATED / "mix.data"
    ours, = compare([*report, path, "--jobs", 1])
    theirs = measure([*bench.perf, "report", "--stdio", "--itrace=i10000i", "--symfs", GENERATED,
                      "-i", path])
    bench.at_least("report / perf report --itrace=i10000i", ours.cpu_s, theirs.cpu_s, 30)

    path = bench.prepared("long-trace.data", write_long_recording)
    totals = json.loads(run(bench.sonde, "decode", "--symfs", GENERATED, "-i", path, "--json"))
    if totals["gaps"] or totals["instructions"] < 10**9:
        sys.exit(f"{path} does not decode to a billion instructions without gaps")
    two, one = compare([*report, path, "--jobs", 2], [*report, path, "--jobs", 1], runs=RUNS)
    bench.at_least("130 MB of trace, two threads / one, wall time", two.wall_s, one.wall_s, 1.6)
    bench.at_most("a billion instructions, memory", two.peak_mb, MEMORY_LIMIT_MB, 1, "MB")
