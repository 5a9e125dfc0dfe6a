"""Building cpum_sf's blocks independently of sonde, and reading two listings of them."""

import re
import struct

from .commands import perf, sonde
from .perfdata import (AUXTRACE_INFO, CPU, IDENTIFIER, IP, SAMPLE_ID_ALL, TID, TIME, Event,
                       Recording)

FEATURE_CPU_ID = 9
TOD_BASE = 0xd9a1_2345_6789_a000
PERIOD = 20000
PAIRS = 28  # in a block, with diagnostic entries of the default size


def basic(address, tid=10, user=True, wait=False, invalid=False, level=1, asn=0xffff, guest=0):
    word = 1 << 48 | 3 << 40 | 1 << 37 | wait << 36 | user << 35 | invalid << 32 | level << 30 | asn
    return struct.pack(">4Q", word, address, guest, 1 << 63 | tid)


def block(entries, time_ns, diagnostic=112, lost=0, sizes=None, extended=True, base=True,
          full=True):
    """A full block ends with invalid entries if there are too few."""
    pair = 32 + diagnostic
    entries = list(entries)
    entries += [basic(0, invalid=True)] * (4032 // pair - len(entries) if full else 0)
    body = b"".join(entry + b"\x80\x03\x00\x00".ljust(pair, b"\xee")[:diagnostic]
                    for entry in entries)
    tod = struct.pack(">Q", TOD_BASE + -(-time_ns * 512 // 125))
    return body.ljust(4032, b"\0") + struct.pack(
        ">IHHQ16s16xQQ", full << 31 | extended << 29, *(sizes or (32, diagnostic)), lost,
        bytes(extended) + tod, base << 63, TOD_BASE)


def new_recording(big_endian=True, machine=3906, period=PERIOD, flags=0):
    event = Event("rbd000", IDENTIFIER | IP | TID | TIME | CPU, type=4, config=0xbd000,
                  period=period, flags=SAMPLE_ID_ALL | flags)
    recording = Recording(event, big_endian=big_endian, arch="s390x")
    recording.features[FEATURE_CPU_ID] = recording.string(f"IBM,{machine},704,M03")
    recording.add(AUXTRACE_INFO, recording.pack("II", 5, 0))
    return recording


def listed_by_sonde():
    """Basic entries as (address, host parameter, guest parameter, ASN, level, user, wait, invalid),
    diagnostic ones as (format, invalid), and trailers as (diagnostic size, lost, TOD, base)."""
    entries = []
    for line in sonde("decode", "--format", "packets").stdout.splitlines():
        _, _, kind, *words = line.split(" [")[0].split()
        text = dict(word.split("=") for word in words if "=" in word)
        numbers = {"basic": ("address", "host", "guest", "asn", "level"), "diagnostic": ("format",),
                   "trailer": ("lost", "tod", "base")}[kind]
        entry = tuple(int(text[name], 0) for name in numbers)
        if kind == "basic":
            entry += (text["mode"].endswith("user"), "wait" in words)
        entries.append((int(text["sizes"].split("+")[1]), *entry) if kind == "trailer"
                       else (*entry, "invalid" in words))
    return entries


def listed_by_perf():
    """The same from `perf report -D`, in the order of the file."""
    pattern = (r"Basic +Def:0001 Inst:\w+ .(?P<W>.)(?P<P>.)(?P<I>.) AS:\d ASN:(?P<ASN>\w+) "
               r"IA:(?P<IA>\w+)\s+CL:(?P<CL>\d) HPP:(?P<HPP>\w+) GPP:(?P<GPP>\w+)"
               r"|Diag +Def:(?P<Def>\w+) (?P<DI>.)"
               r"|Trailer ... bsdes:32 dsdes:(?P<size>\d+) Overflow:(?P<lost>\d+) "
               r"Time:(?P<time>\w+)\s+C:1 TOD:(?P<base>\w+)")
    entries = []
    for found in re.finditer(pattern, perf("report", "-D").stdout):
        if found["IA"]:
            entries.append((*(int(found[name], 16) for name in ("IA", "HPP", "GPP", "ASN", "CL")),
                            *(found[flag] == flag for flag in "PWI")))
        elif found["Def"]:
            entries.append((int(found["Def"], 16), found["DI"] == "I"))
        else:
            entries.append((int(found["size"]), int(found["lost"]), int(found["time"], 16),
                            int(found["base"], 16)))
    return entries
