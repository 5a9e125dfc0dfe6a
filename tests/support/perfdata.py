"""Building perf.data files of either byte order, independently of sonde's own writer.

    recording = Recording()
    recording.comm(10, "app")
    recording.mmap(10, 0x400000, 0x1000, "/bin/app")
    recording.sample(pid=10, ip=0x400100, callchain=[CONTEXT_USER, 0x400100])
    recording.write("perf.data")

A record without a time gets one just after the record before it.
"""

import struct
from dataclasses import dataclass, field
from pathlib import Path

(MMAP, LOST, COMM, EXIT, THROTTLE, UNTHROTTLE, FORK, READ_RECORD, SAMPLE, MMAP2) = range(1, 11)
LOST_SAMPLES, CALLCHAIN_DEFERRED = 13, 22
ATTR, TRACING_DATA, BUILD_ID, FINISHED_ROUND, AUXTRACE_INFO, AUXTRACE = 64, 66, 67, 68, 70, 71
FEATURE, COMPRESSED, COMPRESSED2 = 80, 81, 83

(IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCH_STACK, REGS_USER,
 STACK_USER, WEIGHT, DATA_SRC, IDENTIFIER) = (1 << bit for bit in range(17))
DEFAULT_FIELDS = IDENTIFIER | IP | TID | TIME | CPU | PERIOD

FORMAT_ID, FORMAT_GROUP = 4, 8
INHERIT, EXCLUDE_KERNEL, FREQ, SAMPLE_ID_ALL = 1 << 1, 1 << 5, 1 << 10, 1 << 18
MISC_KERNEL, MISC_USER, MISC_COMM_EXEC = 1, 2, 1 << 13
CONTEXT_KERNEL, CONTEXT_USER, CONTEXT_USER_DEFERRED = (2**64 - n for n in (128, 512, 640))
(FEATURE_TRACING_DATA, FEATURE_BUILD_ID, FEATURE_HOSTNAME, FEATURE_OS_RELEASE, FEATURE_ARCH,
 FEATURE_COMMAND_LINE, FEATURE_EVENTS, FEATURE_COMPRESSED) = 1, 2, 3, 4, 6, 11, 12, 27
MAGIC = int.from_bytes(b"PERFILE2", "little")
NOBODY = 2**32 - 1


@dataclass
class Event:
    name: str = "cpu-clock"
    fields: int = DEFAULT_FIELDS
    ids: list = field(default_factory=list)  # the recording assigns one if there are none
    type: int = 1
    config: int = 0
    period: int = 1000
    flags: int = SAMPLE_ID_ALL  # one-bit flags, numbered as on a little-endian machine
    read_format: int = 0
    regs_user: int = 0


def padded(text):
    raw = text if isinstance(text, bytes) else text.encode()
    return raw + bytes(8 - len(raw) % 8)


def zstd_blocks(data, first):
    """Stores data in blocks of a zstd frame that, like perf's, is never closed."""
    frame_header = b"\x28\xb5\x2f\xfd\x00\x58" if first else b""
    return frame_header + (len(data) << 3).to_bytes(3, "little") + data


class Recording:
    def __init__(self, *events, big_endian=False, arch=None, attr_size=128):
        self.order = ">" if big_endian else "<"
        self.events = list(events) or [Event(fields=DEFAULT_FIELDS | CALLCHAIN)]
        for index, event in enumerate(self.events):
            event.ids = event.ids or [100 + index]
        self.attr_size = attr_size
        self.records = []
        self.now = 1_000_000_000
        self.features = {
            FEATURE_HOSTNAME: self.string("test"),
            FEATURE_ARCH: self.string(arch or ("s390x" if big_endian else "x86_64")),
            FEATURE_EVENTS: self.pack("II", len(self.events), attr_size) + b"".join(
                self.attr(event) + self.pack("I", len(event.ids)) + self.string(event.name)
                + self.words(event.ids) for event in self.events),
        }

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def words(self, values):
        return self.pack(f"{len(values)}Q", *values)

    def string(self, text):
        return self.pack("I", len(padded(text))) + padded(text)

    def attr(self, event):
        flags = int(f"{event.flags:064b}"[::-1], 2) if self.order == ">" else event.flags
        return self.pack("II5Q32xQ", event.type, self.attr_size, event.config, event.period,
                         event.fields, event.read_format, flags,
                         event.regs_user).ljust(self.attr_size, b"\0")[:self.attr_size]

    def encode(self, kind, body, misc=0):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def add(self, kind, body=b"", misc=0, payload=b""):
        """Adds a record with no trailer. The payload follows it, outside its size."""
        self.records.append(self.encode(kind, body, misc) + payload)

    def tick(self, time):
        self.now = self.now + 1000 if time is None else time
        return self.now

    def sideband(self, kind, body, misc=0, *, pid=1, tid=None, time=None, cpu=0, event=0):
        """Adds a kernel record other than a sample, with its trailer."""
        described, time = self.events[event], self.tick(time)
        own_id = self.words(described.ids[:1])
        parts = [(TID, self.pack("II", pid, pid if tid is None else tid)),
                 (TIME, self.words([time])), (ID, own_id), (STREAM_ID, own_id),
                 (CPU, self.pack("II", cpu, 0)), (IDENTIFIER, own_id)]
        if described.flags & SAMPLE_ID_ALL:
            body += b"".join(part for bit, part in parts if described.fields & bit)
        self.add(kind, body, misc)

    def sample(self, *, ip=0x1000, pid=1, tid=None, time=None, cpu=0, period=1000, event=0,
               callchain=(), misc=MISC_USER, addr=0, values=(), raw=bytes(4), branches=(),
               regs=(), regs_abi=2, stack=b"", sample_id=None):
        """`values` are the words of the READ field; `branches` are (from, to, flags)."""
        described = self.events[event]
        own_id = self.words([described.ids[0] if sample_id is None else sample_id])
        raw += bytes(-(len(raw) + 4) % 8)
        stack_size = self.words([len(stack)])
        parts = [
            (IDENTIFIER, own_id), (IP, self.words([ip])),
            (TID, self.pack("II", pid, pid if tid is None else tid)),
            (TIME, self.words([self.tick(time)])), (ADDR, self.words([addr])), (ID, own_id),
            (STREAM_ID, own_id), (CPU, self.pack("II", cpu, 0)), (PERIOD, self.words([period])),
            (READ, self.words(values)), (CALLCHAIN, self.words([len(callchain), *callchain])),
            (RAW, self.pack("I", len(raw)) + raw),
            (BRANCH_STACK, self.words([len(branches), *(w for b in branches for w in b)])),
            (REGS_USER, self.words([regs_abi, *regs] if regs else [0])),
            (STACK_USER, stack_size + stack + stack_size if stack else stack_size),
        ]
        self.add(SAMPLE, b"".join(part for bit, part in parts if described.fields & bit), misc)

    def comm(self, pid, name, tid=None, is_exec=False, **where):
        body = self.pack("II", pid, pid if tid is None else tid) + padded(name)
        self.sideband(COMM, body, MISC_COMM_EXEC if is_exec else 0, pid=pid, tid=tid, **where)

    def mmap(self, pid, start, size, path, offset=0, misc=MISC_USER, protection=5, **where):
        body = self.pack("II3Q24xII", pid, pid, start, size, offset, protection, 2) + padded(path)
        self.sideband(MMAP2, body, misc, pid=pid, **where)

    def task(self, kind, pid, parent, tid=None, time=None, **where):
        """Adds a FORK or an EXIT."""
        time = self.tick(time)
        body = self.pack("4IQ", pid, parent, pid if tid is None else tid, parent, time)
        self.sideband(kind, body, pid=pid, tid=tid, time=time, **where)

    def lost(self, count, event=0, **where):
        self.sideband(LOST, self.words([self.events[event].ids[0], count]), event=event, **where)

    def lost_summary(self, count, event=0):
        """Adds what perf writes at the end, from the kernel's count for one descriptor."""
        self.sideband(LOST_SAMPLES, self.words([count]), pid=0, time=0, event=event)

    def throttle(self, kind, time, stream=1, event=0, **where):
        """Adds a THROTTLE or an UNTHROTTLE."""
        body = self.words([time, self.events[event].ids[0], stream])
        self.sideband(kind, body, time=time, event=event, **where)

    def end_round(self):
        self.add(FINISHED_ROUND)

    def auxtrace(self, trace, cpu=0, tid=NOBODY):
        self.add(AUXTRACE, self.pack("3Q4I", len(trace), 0, 0, cpu, tid, cpu, 0), payload=trace)

    def build_id(self, path, digits, misc=MISC_USER):
        raw = bytes.fromhex(digits)
        entry = self.encode(0, self.pack("I20sB3x", NOBODY, raw, len(raw)) + padded(path),
                            misc | 1 << 15)
        self.features[FEATURE_BUILD_ID] = self.features.get(FEATURE_BUILD_ID, b"") + entry

    def compress(self, kind=COMPRESSED, step=1000):
        """Puts the records so far into compressed ones, which they straddle."""
        data, self.records = b"".join(self.records), []
        for at in range(0, len(data), step):
            body = zstd_blocks(data[at:at + step], first=not at)
            if kind == COMPRESSED2:
                body = self.words([len(body)]) + body + bytes(-len(body) % 8)
            self.add(kind, body)
        self.features[FEATURE_COMPRESSED] = self.pack("5I", 0, 1, 1, 1, 1 << 20)

    def file_bytes(self, long_bits=64):
        """The file format. Sets `data_offset`, where the records start."""
        ids = attrs = b""
        for event in self.events:
            attrs += self.attr(event) + self.words([104 + len(ids), 8 * len(event.ids)])
            ids += self.words(event.ids)
        data = b"".join(self.records)
        self.data_offset = 104 + len(ids) + len(attrs)
        table = contents = b""
        start = self.data_offset + len(data) + 16 * len(self.features)
        for _, feature in sorted(self.features.items()):
            table += self.words([start + len(contents), len(feature)])
            contents += feature
        bits = sum(1 << feature for feature in self.features)
        bitmap = b"".join(self.pack("Q" if long_bits == 64 else "I", bits >> at & 2**long_bits - 1)
                          for at in range(0, 256, long_bits))
        header = self.words([MAGIC, 104, self.attr_size + 16, 104 + len(ids), len(attrs),
                             self.data_offset, len(data), 0, 0]) + bitmap
        return header + ids + attrs + data + table + contents

    def pipe_bytes(self):
        """The pipe format. Sets `data_offset`, where the added records start."""
        start = self.words([MAGIC, 16]) + b"".join(
            self.encode(ATTR, self.attr(event) + self.words(event.ids)) for event in self.events)
        for number, feature in sorted(self.features.items()):
            feature += bytes(-len(feature) % 8) if number != FEATURE_BUILD_ID else b""
            if number == FEATURE_TRACING_DATA:
                start += self.encode(TRACING_DATA, self.pack("II", len(feature), 0)) + feature
            else:
                start += self.encode(FEATURE, self.words([number]) + feature)
        self.data_offset = len(start)
        return start + b"".join(self.records)

    def write(self, path="perf.data", pipe=False):
        Path(path).write_bytes(self.pipe_bytes() if pipe else self.file_bytes())
        return path
