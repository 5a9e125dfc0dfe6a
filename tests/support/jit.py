"""Making up the files in which runtimes name their code."""

import struct

PID = 0x7ffffff0  # above any real one
MAP = f"perf-{PID}.map"


def header(order="<"):
    return struct.pack(order + "IIIIIIQQ", 0x4a695444, 1, 40, 62, 0, PID, 1, 0)


def record(order, kind, time, layout, *values, tail=b""):
    body = struct.pack(order + layout, *values) + tail
    return struct.pack(order + "IIQ", kind, 16 + len(body), time) + body


def load(order, time, address, index, name, size=64):
    return record(order, 0, time, "IIQQQQ", PID, PID, address, address, size, index,
                  tail=name + b"\0" + bytes(64))


def jitdump(order):
    lines = (struct.pack(order + "QII", 0x3000, 7, 0) + b"app.js\0" +
             struct.pack(order + "QII", 0x3010, 9, 0) + b"\xff\0")
    return b"".join([
        header(order),
        load(order, 100, 0x1000, 1, b"early"),
        record(order, 1, 200, "IIQQQQQ", PID, PID, 0x2000, 0x1000, 0x2000, 64, 1),
        load(order, 300, 0x1000, 2, b"late"),
        record(order, 99, 350, "Q", 0),
        record(order, 2, 400, "QQ", 0x3000, 2, tail=lines),
        load(order, 400, 0x3000, 3, b"with_lines"),
        load(order, 500, 0x4000, 4, b"cut")[:-10]])
