"""Making up the files in which runtimes name their code."""

import struct

PID = 0x7ffffff0  # above any real one
MAP = f"perf-{PID}.map"


def jitdump(order):
    def record(kind, time, layout, *values, tail=b""):
        body = struct.pack(order + layout, *values) + tail
        return struct.pack(order + "IIQ", kind, 16 + len(body), time) + body

    def load(time, address, index, name):
        return record(0, time, "IIQQQQ", PID, PID, address, address, 64, index,
                      tail=name + b"\0" + bytes(64))

    lines = (struct.pack(order + "QII", 0x3000, 7, 0) + b"app.js\0" +
             struct.pack(order + "QII", 0x3010, 9, 0) + b"\xff\0")
    return b"".join([
        struct.pack(order + "IIIIIIQQ", 0x4a695444, 1, 40, 62, 0, PID, 1, 0),
        load(100, 0x1000, 1, b"early"),
        record(1, 200, "IIQQQQQ", PID, PID, 0x2000, 0x1000, 0x2000, 64, 1),
        load(300, 0x1000, 2, b"late"),
        record(99, 350, "Q", 0),
        record(2, 400, "QQ", 0x3000, 2, tail=lines),
        load(400, 0x3000, 3, b"with_lines"),
        load(500, 0x4000, 4, b"cut")[:-10]])
