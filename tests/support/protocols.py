"""Random programs, runs through them, and their trace in each protocol, as a snapshot."""

import random
import struct
from dataclasses import dataclass
from pathlib import Path

BASE = 0x10000
OPCODES = {
    64: {"nop": 0xd503201f, "if": 0x54000000, "jump": 0x14000000, "call": 0x94000000,
         "return": 0xd65f0bff, "indirect": 0xd71f0822, "indirect call": 0xd63f0020},
    32: {"nop": 0xe320f000, "if": 0x0a000000, "jump": 0xea000000, "call": 0xeb000000,
         "return": 0xe12fff1e, "indirect": 0xe12fff11, "indirect call": 0xe12fff31},
}


@dataclass
class Move:
    """Instructions from start to end, and then a branch or an exception to target."""

    start: int
    end: int
    kind: str
    taken: bool
    target: int


def little(value, size):
    return value.to_bytes(size, "little")


def continued(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7f | 0x80]) + continued(value >> 7)


class Program:
    """Blocks of up to four NOPs and a branch."""

    def __init__(self, seed, width, count=150):
        self.rng = rng = random.Random(seed)
        self.starts = [BASE]
        for _ in range(count):
            self.starts.append(self.starts[-1] + 4 * rng.randint(1, 5))
        ends = self.starts[1:]
        self.starts.pop()
        kinds = rng.choices(list(OPCODES[width])[1:], (8, 1, 3, 4, 1, 1), k=count - 1) + ["return"]
        self.blocks = {start: (end, kind, rng.choice(self.starts))
                       for start, end, kind in zip(self.starts, ends, kinds)}
        self.code = b"".join(little(OPCODES[width]["nop"], 4) * ((end - start) // 4 - 1)
                             + little(self.branch(width, kind, (target - end + 4) // 4), 4)
                             for start, (end, kind, target) in self.blocks.items())

    @staticmethod
    def branch(width, kind, words):
        if kind not in ("if", "jump", "call"):
            return OPCODES[width][kind]
        if width == 32:
            return OPCODES[32][kind] | (words - 2) & 0xffffff
        return OPCODES[64][kind] | ((words & 0x7ffff) << 5 if kind == "if" else words & 0x3ffffff)

    def run(self, count):
        rng, start, stack = self.rng, BASE, []
        for _ in range(count):
            end, kind, target = self.blocks[start]
            taken = kind != "if" or rng.random() < 0.6
            if rng.random() < 0.01:
                end, kind, target = rng.randrange(start, end, 4), "irq", rng.choice(self.starts)
                taken = True
            elif kind == "return" and stack:
                target = stack.pop()
            elif kind == "return" or "indirect" in kind:
                target = rng.choice(self.starts)
            stack += [end] * ("call" in kind)
            move = Move(start, end, kind, taken, target if taken else end)
            start = move.target
            yield move


class Encoder:
    """What the protocols share: periodic syncs, and the return stack."""

    width = 32

    def __init__(self, seed, features):
        self.rng, self.features = random.Random(seed), features
        self.out, self.returns = bytearray(), []

    def needs_address(self, move):
        needed = move.taken and "broadcast" in self.features
        if move.kind == "return" or "indirect" in move.kind:
            needed = "stack" not in self.features or self.returns[-1:] != [move.target]
            needed |= "call" in move.kind
            if not needed:
                self.returns.pop()
        if "call" in move.kind:
            self.returns = self.returns[-7:] + [move.end]
        return needed

    def encode(self, moves):
        for i, move in enumerate(moves):
            if i % 700 == 0:
                self.returns = []
                self.sync(move.start)
            self.add(move)
        self.flush()
        return bytes(self.out)

    def flush(self):
        pass


class Etm4(Encoder):
    width, kind = 64, "ETM4"

    def __init__(self, seed, features):
        super().__init__(seed, features)
        self.atoms, self.recent, self.open = "", [], 0

    def registers(self):
        has = self.features.__contains__
        return {"TRCCONFIGR": 0xc1 | has("broadcast") << 3 | has("time") * 0x810
                | has("stack") << 12, "TRCTRACEIDR": 1, "TRCIDR0": 0x28000ea1,
                "TRCIDR1": 0x4100f403, "TRCIDR2": 0x488, "TRCIDR8": 32 * has("speculation")}

    def flush(self):
        while self.atoms:
            run = min(len(self.atoms) - len(self.atoms.lstrip("1")), len(self.atoms) - 1, 23)
            count = run + 1 if run >= 3 else min(len(self.atoms), 3)
            if run >= 3:
                self.out.append(0xc0 | (self.atoms[run] == "0") << 5 | run - 3)
            else:
                self.out.append((0xf6, 0xd8, 0xf8)[count - 1] | int(self.atoms[:count][::-1], 2))
            self.atoms = self.atoms[count:]
        if self.open and "speculation" in self.features:
            self.out += b"\x2d" + continued(self.open)
        self.open = 0

    @staticmethod
    def long_address(address):
        return bytes([address >> 2 & 0x7f, address >> 9 & 0x7f]) + little(address >> 16, 6)

    def address(self, address):
        if address in self.recent:
            self.out.append(0x90 + self.recent.index(address))
        elif address >> 9 == self.recent[0] >> 9:
            self.out += bytes([0x95, address >> 2 & 0x7f])
        else:
            self.out += self.rng.choice([
                bytes([0x95, address >> 2 & 0x7f | 0x80, address >> 9 & 0xff]),
                b"\x9a" + self.long_address(address)[:4], b"\x9d" + self.long_address(address)])
        self.recent = [address] + self.recent[:2]

    def sync(self, address):
        self.flush()
        self.out += bytes(11) + b"\x80\x01\x00\x85" + self.long_address(address) + b"\xf0\x01"
        self.out += little(77, 4)
        self.recent = [address]

    def add(self, move):
        if move.kind == "irq":
            self.flush()
            self.out += b"\x06\x1d"
            self.address(move.end)
            self.open = 1
            self.flush()
            self.address(move.target)
            return
        if "speculation" in self.features and self.rng.random() < 0.2:
            # The wrong atom, perhaps two more, and then a packet that puts them right.
            self.flush()
            self.out += bytes([0xf7 - move.taken]) + self.rng.choice([b"\x30", b"\xdb\x38"])
        else:
            self.atoms += "01"[move.taken]
        self.open += 1
        if self.needs_address(move):
            self.flush()
            self.address(move.target)
        elif self.open > 25:
            self.flush()
        if "time" in self.features and not self.open and self.rng.random() < 0.1:
            self.out += b"\x02" + continued(len(self.out)) + b"\x0e\x85\x01\x71"


class Ptm(Encoder):
    kind, identity = "PTM1.1", 0x411cf312

    def registers(self):
        has = self.features.__contains__
        return {"ETMCR": has("broadcast") << 8 | has("cycles") << 12 | has("stack") << 29 | 0xc000,
                "ETMIDR": self.identity, "ETMCCER": 0x34c01ac2, "ETMTRACEIDR": 1}

    def sync(self, address):
        self.out += bytes(5) + b"\x80\x08" + struct.pack("<IBI", address, 0x09, 77)

    @staticmethod
    def full_address(address, info=b""):
        return bytes([address >> 1 & 0x7e | 0x81, address >> 8 & 0x7f | 0x80,
                      address >> 15 & 0x7f | 0x80, 0x80, 0x48 if info else 0x08]) + info

    def add(self, move):
        cycles = b"\x44\x03" * ("cycles" in self.features)
        if move.kind == "irq":
            if move.end > move.start:
                self.out += b"\x72" + self.full_address(move.end - 4)
            self.out += self.full_address(move.target, b"\x1d") + cycles
        elif self.needs_address(move):
            self.out += self.full_address(move.target) + cycles
        else:
            self.out.append(0x84 | (not move.taken) << 1)


class Etm3(Ptm):
    kind, identity = "ETM3.5", 0x410cf250

    def sync(self, address):
        self.out += bytes(5) + b"\x80\x08" + struct.pack("<IBI", 77, 0x09, address)

    def add(self, move):
        count = (move.end - move.start) // 4
        if move.kind == "irq":
            # One more instruction may be traced, and then cancelled.
            cancel = "cancel" in self.features
            self.out += bytes([0x80 | count + cancel << 2] * (count + cancel > 0))
            self.out += self.full_address(move.target, bytes([0x1d | cancel << 5]))
            return
        self.out.append(0x80 | count << 2 if move.taken else 0xc0 | count - 1 << 2)
        if self.needs_address(move):
            self.out += self.full_address(move.target)


def write_snapshot(encoder, code, trace, **registers):
    """Writes a snapshot of one core with its code at BASE, and returns its folder."""
    folder = Path("snapshot")
    folder.mkdir(exist_ok=True)
    values = "".join(f"{name}={value:#x}\n"
                     for name, value in {**encoder.registers(), **registers}.items())
    core = "ARMv8.3-A" if encoder.width == 64 else "Cortex-A15"
    for name, text in {
        "snapshot": "[snapshot]\nversion=1.0\n[device_list]\ndevice0=core.ini\ndevice1=unit.ini\n"
                    "[trace]\nmetadata=trace.ini\n",
        "core": f"[device]\nname=cpu\nclass=core\ntype={core}\n[regs]\n"
                f"[dump]\nfile=code.bin\naddress={BASE:#x}\n",
        "unit": f"[device]\nname=unit\nclass=trace_source\ntype={encoder.kind}\n[regs]\n{values}",
        "trace": "[trace_buffers]\nbuffers=b\n[b]\nname=ETB\nfile=trace.bin\nformat=source_data\n"
                 "[source_buffers]\nunit=ETB\n[core_trace_sources]\ncpu=unit\n",
    }.items():
        (folder / f"{name}.ini").write_text(text)
    (folder / "code.bin").write_bytes(code)
    (folder / "trace.bin").write_bytes(trace)
    return folder
