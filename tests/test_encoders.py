"""The trace encoders alone, with every option: OpenCSD and sonde both get back what went in."""

import re
from pathlib import Path

import pytest

from support import journey
from support.commands import BUILD, need, run, sonde

ETM3, PTM, ETM4 = range(3)
BASES = {"arm64": 0x400000, "thumb": 0x10000}
KINDS = {ETM3: "ETM3.5", PTM: "PFT1.1", ETM4: "ETM4"}
IDS = {ETM3: 0x410CF250, PTM: 0x411CF312, ETM4: 0x488}
ALTERNATIVE_BRANCHES, CCER = 1 << 20, 0x34C01AC2
OLD_BITS = {"broadcast": 1 << 8, "cycles": 1 << 12, "context": 3 << 14, "time": 1 << 28,
            "returns": 1 << 29}
NEW_BITS = {"broadcast": 1 << 3, "cycles": 1 << 4, "context": 1 << 6, "time": 1 << 11,
            "returns": 1 << 12}
logs = {}


def write_snapshot(protocol, binary, base, registers):
    core = "Cortex-A53" if protocol == ETM4 else "Cortex-A15"
    files = {
        "snapshot.ini": "[snapshot]\nversion=1.0\n[device_list]\na=core.ini\nb=source.ini\n"
                        "[trace]\nmetadata=trace.ini\n",
        "trace.ini": "[trace_buffers]\nbuffers=b\n[b]\nname=B\nfile=trace.bin\nformat=source_data\n"
                     "[core_trace_sources]\ncore=source\n[source_buffers]\nsource=B\n",
        "core.ini": f"[device]\nname=core\nclass=core\ntype={core}\n"
                    f"[dump1]\nfile=image.bin\naddress={base:#x}\n",
        "source.ini": f"[device]\nname=source\nclass=trace_source\ntype={KINDS[protocol]}\n[regs]\n"
                      + "".join(f"{name}={value:#x}\n" for name, value in registers.items())}
    for name, text in files.items():
        Path(name).write_text(text)
    Path("image.bin").write_bytes(binary.read_bytes())


def encode(program, protocol, options, sync_bytes=256):
    """Writes a snapshot into the current folder, and returns the addresses that it stands for."""
    isa = "arm64" if protocol == ETM4 else "thumb"
    binary = journey.build(program, isa, "-static")
    if isa not in logs:
        logs[isa] = journey.single_steps(isa, binary, thumb_bit=True, env={})
    bits = NEW_BITS if protocol == ETM4 else OLD_BITS
    control = sum(bits.get(option, 0) for option in options.split())
    identity = IDS[protocol] | ALTERNATIVE_BRANCHES * ("alternative" in options)
    trace = run(BUILD / "tests/unit/encode_log", protocol, binary, BASES[isa], control, identity,
                CCER, sync_bytes, text=False,
                input=b"".join(b"%x\n" % place for place in logs[isa]))
    Path("trace.bin").write_bytes(trace.stdout)
    write_snapshot(protocol, binary, BASES[isa], {
        "TRCCONFIGR": control, "TRCTRACEIDR": 16, "TRCIDR0": 0x28000EA1, "TRCIDR1": 0x4100F403,
        "TRCIDR2": identity, "TRCIDR8": 0} if protocol == ETM4 else {
        "ETMCR": control, "ETMTRACEIDR": 16, "ETMIDR": identity, "ETMCCER": CCER})
    return [place & ~1 for place in logs[isa]]


@pytest.mark.parametrize("protocol, options", [
    *((protocol, options) for protocol in KINDS
      for options in ("", "time context", "broadcast", "cycles time")),
    (ETM3, "alternative"), (PTM, "returns"), (PTM, "returns cycles"), (ETM4, "returns"),
    (ETM4, "returns cycles")])
def test_both_decoders_get_the_instructions_back(program, protocol, options):
    expected = encode(program, protocol, options)
    journey.assert_same(journey.decoded_addresses("-i", "."), expected)
    assert "gap" not in sonde("decode", "-i", ".", "--format", "ranges").stdout

    listing = run(need("trc_pkt_lister"), "-ss_dir", ".", "-decode_only", "-logstdout").stdout
    at = 0
    for start, end, count in re.findall(r"exec range=0x(\w+):\[0x(\w+)\] num_i\((\d+)\)", listing):
        assert int(start, 16) == expected[at]
        at += int(count)
        assert 0 < int(end, 16) - expected[at - 1] <= 4
    assert at == len(expected)


def headers():
    return [int(line.split("[")[-1][:2], 16) for line in
            sonde("decode", "-i", ".", "--format", "packets").stdout.splitlines() if "[" in line]


def test_etm4_compresses_like_hardware(program):
    encode(program, ETM4, "cycles")
    assert {0x0C, 0x0E, 0x10} <= set(headers())
    instructions = len(encode(program, ETM4, "", sync_bytes=4096))
    atom_formats = [{0xF6, 0xF7}, range(0xD8, 0xDC), range(0xF8, 0x100), range(0xDC, 0xE0),
                    {0xD5, 0xD6, 0xD7, 0xF5}, range(0xC0, 0xD5), range(0xE0, 0xF5)]
    used = set(headers())
    assert all(used & set(members) for members in atom_formats)
    assert {0x90, 0x91, 0x92, 0x95, 0x9A} <= used
    plain_bytes = Path("trace.bin").stat().st_size
    assert 8 * plain_bytes < 2 * instructions
    encode(program, ETM4, "returns", sync_bytes=4096)
    assert Path("trace.bin").stat().st_size < 0.8 * plain_bytes


@pytest.mark.parametrize("protocol", KINDS)
def test_syncs_come_at_their_period(program, protocol):
    encode(program, protocol, "", sync_bytes=256)
    trace = Path("trace.bin").read_bytes()
    syncs = [match.start() for match in re.finditer(b"\0{5}\x80", trace)] + [len(trace)]
    assert max(after - before for before, after in zip(syncs, syncs[1:])) < 1024
    assert len(trace) / 512 < len(syncs) < len(trace) / 128


@pytest.mark.parametrize("protocol", KINDS)
def test_each_instruction_takes_a_cycle_and_a_tick(program, protocol):
    instructions = len(encode(program, protocol, "cycles time"))
    remarks = sonde("decode", "-i", ".", "--format", "ranges").stdout
    assert int(re.findall(r"timestamp: (\d+)", remarks)[-1]) == instructions
    cycles = sum(map(int, re.findall(r"cycles: (\d+)", remarks)))
    assert 0.99 * instructions < cycles <= instructions
