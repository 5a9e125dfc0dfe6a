"""The packet and flow layers, on streams with features that the real captures lack."""

import random
import re
import struct
from pathlib import Path

import pytest

from support.commands import BUILD, need, run, sonde
from support.protocols import BASE, Etm3, Etm4, Program, Ptm, write_snapshot

STREAMS = [(Etm4, ""), (Etm4, "stack"), (Etm4, "broadcast"), (Etm4, "time"), (Etm4, "speculation"),
           (Etm4, "speculation stack"), (Ptm, ""), (Ptm, "stack"), (Ptm, "cycles broadcast"),
           (Etm3, ""), (Etm3, "broadcast"), (Etm3, "cancel")]
NOP, RET, BEQ_NEXT, ISB = 0xd503201f, 0xd65f03c0, 0x54000020, 0xd5033fdf
E, N = b"\xf7", b"\xf6"


def addresses(ranges):
    return [address for start, end in ranges for address in range(start, end, 4)]


def decode(folder, *options):
    """The ranges, and the lines about gaps."""
    lines = sonde("decode", "-i", folder, "--format", "ranges", *options).stdout.splitlines()
    return ([tuple(int(word, 16) for word in line.split()[1:3])
             for line in lines if not line.startswith("#")],
            [line for line in lines if " gap" in line])


def generate(protocol, features, seed, count):
    encoder = protocol(seed, features.split())
    program = Program(seed, encoder.width)
    moves = list(program.run(count))
    return encoder, program.code, encoder.encode(moves), moves


@pytest.mark.parametrize("protocol, features", STREAMS)
def test_same_instructions_as_ran_and_as_opencsd(protocol, features):
    encoder, code, trace, moves = generate(protocol, features, 1, 2500)
    folder = write_snapshot(encoder, code, trace)
    ranges, gaps = decode(folder)
    assert not gaps
    assert addresses(ranges) == addresses((move.start, move.end) for move in moves)
    if "cancel" in features:
        return  # OpenCSD 1.3.3 lists some of the cancelled instructions.

    listing = run(need("trc_pkt_lister"), "-ss_dir", folder, "-decode", "-logstdout").stdout
    theirs = re.findall(r"exec range=(\w+):\[(\w+)\]", listing)
    assert addresses(ranges) == addresses((int(a, 16), int(b, 16)) for a, b in theirs)


@pytest.mark.parametrize("target", ["trace_packets", "trace_flow"])
def test_cutting_and_damage(target):
    """Runs a fuzz target, which checks that no way to cut the input changes the result."""
    rng, names = random.Random(2), []
    for seed, (protocol, features) in enumerate(STREAMS):
        _, code, trace, _ = generate(protocol, features, seed, 2200)
        for damage in (0, 1, 3, 10, 30, 100, 1000, 3000):
            body = bytearray(code + trace)
            for _ in range(damage):
                body[rng.randrange(len(body))] = rng.getrandbits(8)
            kind = {Etm3: 0, Ptm: 1, Etm4: rng.choice((2, 3))}[protocol]
            options = sum((word in features) << bit
                          for bit, word in enumerate(("stack", "cycles", "speculation")))
            options |= rng.getrandbits(5) << 3 if damage else 0
            names.append(f"{seed}-{damage}")
            Path(names[-1]).write_bytes(struct.pack("<BBBH", kind, options, seed, len(code)) + body)
    run(BUILD / "fuzz" / target, *names)


def sync(offset=0):
    encoder = Etm4(0, [])
    encoder.sync(BASE + offset)
    return bytes(encoder.out)


def at(offset):
    return b"\x9d" + Etm4.long_address(BASE + offset)


def decode_words(words, trace, *options, **registers):
    code = struct.pack(f"<{len(words)}I", *words)
    ranges, gaps = decode(write_snapshot(Etm4(0, []), code, trace, **registers), *options)
    return [address - BASE for address in addresses(ranges)], gaps


@pytest.mark.parametrize("words, trace, ran, cause", [
    ([NOP, RET, BEQ_NEXT], N + E + at(8) + E, [8], "does not match"),
    ([RET, BEQ_NEXT], E + E + at(4) + E, [0, 4], "does not match"),
    ([BEQ_NEXT, RET, RET], E + at(8) + E, [0, 8], "does not match"),
    ([NOP, RET, NOP, RET], b"\x06\x1d" + at(12) + at(4) + E, [4], "does not match"),
    ([NOP, 0, 0, RET], E + at(12) + E, [12], "does not match"),
    ([RET, BEQ_NEXT], E + at(4096) + E + E + at(4) + E, [0, 4], "no code"),
    ([RET, NOP], E + at(4) + E, [0, 4], "no code"),
    ([BEQ_NEXT, RET], E + b"\x08" + E + sync(4) + E, [0, 4], "damaged"),
    ([BEQ_NEXT, RET], E + b"\x00\x05" + sync(4) + E, [0, 4], "overflow"),
    ([RET], E + at(0)[:4], [0], "ends inside"),
])
def test_one_gap_and_nothing_invented(words, trace, ran, cause):
    found, gaps = decode_words(words, sync() + trace)
    assert found == ran
    assert len(gaps) == 1 and cause in gaps[0]


def test_trusting_the_code_still_reports_the_gap():
    found, gaps = decode_words([NOP, RET, BEQ_NEXT], sync() + N + E, "--trust-code")
    assert (found, len(gaps)) == ([0, 4, 8], 1)


def test_a_return_into_a_gap_is_no_mismatch():
    call_far_away = 0x94001000
    found, gaps = decode_words([call_far_away, RET], sync() + E + E + at(4) + E + E,
                               TRCCONFIGR=0x10c1)
    assert found == [0, 4]
    assert len(gaps) == 2 and "no code" in gaps[0] and "earlier gap" in gaps[1]


def test_speculation_is_bounded():
    found, gaps = decode_words([BEQ_NEXT, RET], sync() + E * 5000 + sync() + E + b"\x2d\x01",
                               TRCIDR8=0xffffffff)
    assert found == [0]
    assert len(gaps) == 1 and "speculation" in gaps[0]


def test_uncommitted_and_discarded_atoms_did_not_run():
    trace = sync() + E + E + b"\x2d\x01\x00\x03" + at(8) + E + E + b"\x2d\x01"
    assert decode_words([BEQ_NEXT] * 4, trace, TRCIDR8=8) == ([0, 8], [])


def test_commits_count_elements_from_before_the_sync():
    trace = sync().replace(b"\x80\x01\x00", b"\x80\x01\x04\x02") + E + E + b"\x2d\x03"
    assert decode_words([BEQ_NEXT] * 4, trace, TRCIDR8=8) == ([0], [])


def test_q_is_placed_only_if_its_path_is_certain():
    q_to_16 = b"\xaa" + at(16)[1:5]
    words = [NOP, ISB, BEQ_NEXT, RET, RET]
    assert decode_words(words, sync() + q_to_16 + b"\x03" + E) == ([0, 4, 8, 16], [])
    assert decode_words(words, sync() + q_to_16 + b"\x04" + E) == ([16], [])
    assert decode_words(words, sync() + b"\xac\x03" + at(16) + E) == ([0, 4, 8, 16], [])


def test_conditional_tracing_leaves_the_flow_alone():
    trace = sync() + E + b"\x6c\x81\x01\x6d\x02\x40\x51\xf7\x68\x01\x81\x01\x43" + E
    assert decode_words([BEQ_NEXT] * 3, trace, TRCCONFIGR=0x7c1) == ([0, 4], [])
