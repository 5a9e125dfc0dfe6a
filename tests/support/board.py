"""Playing the kernel of a machine with trace hardware, for tests/unit/fake_kernel.c.

    board = Board()
    with board.record("-e", "cs_etm//u") as session:
        session.trace(frames, cpu=1)
"""

import contextlib
import mmap
import os
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

from .commands import BUILD, run
from .etm import AUX, IDR0, IDR1, IDR2, OVERWRITE, PID
from .perfdata import Event, Recording
from .recording import wait_until

COMMAND = BUILD / "tests" / "unit" / "sonde_on_fake_kernel"
PMU_TYPE, SOFTWARE = 8, 1
DATA_HEAD, DATA_TAIL, AUX_HEAD, AUX_TAIL = 1024, 1032, 1056, 1064
FIRST_ID = 1000

FORMATS = {"branch_broadcast": "config:8", "cycacc": "config:12", "contextid": "config:14",
           "contextid1": "config:14", "contextid2": "config:15", "timestamp": "config:28",
           "retstack": "config:29", "sinkid": "config2:0-31"}
ETM4 = {"trcidr/trcidr0": IDR0, "trcidr/trcidr1": IDR1, "trcidr/trcidr2": IDR2,
        "trcidr/trcidr8": 0, "mgmt/trcauthstatus": 0xCC, "mgmt/trcdevarch": 0x47704A13}
ETE = {**ETM4, "trcidr/trcidr1": 0x4100FFF0, "trcidr/trcidr2": 0xC0001088,
       "mgmt/trcdevarch": 0x47705A13}
ETM3 = {"mgmt/etmccer": 0x344008F2, "mgmt/etmidr": 0x410CF250}
PTM = {"mgmt/etmccer": 0x34C01AC2, "mgmt/etmidr": 0x411CF312}
SINKS = {"tmc_etf0": 0x1111AAAA, "tmc_etr0": 0xF222BBBB, "tmc_etr1": 0x3333CCCC}


class Opened(NamedTuple):
    fd: int
    cpu: int
    tid: int
    type: int
    config: int
    config2: int
    period: int
    fields: int
    flags: int
    aux_watermark: int


class Machine:
    def __init__(self, arch, cpus, pmu):
        self.root = Path("machine").resolve()
        self.pmu = f"sys/bus/event_source/devices/{pmu}"
        self.environment = {**os.environ, "FAKE_ROOT": str(self.root), "FAKE_ARCH": arch}
        self.put("sys/devices/system/cpu/online", f"0-{cpus - 1}")
        self.put(f"{self.pmu}/type", PMU_TYPE)

    def put(self, name, value):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(f"{value}\n")

    def sonde(self, *argv, **options):
        self.put("calls", "")
        return run(COMMAND, *argv, env=self.environment, **options)

    def calls(self, *kinds):
        """The words of those calls, without the ones on events that were opened and dropped."""
        lines = [line.split(" ") for line in (self.root / "calls").read_text().split("\n")[:-1]]
        opened = [at for at, words in enumerate(lines) if words[0] == "open"]
        start = max((at for at, words in enumerate(lines[:max(opened, default=0)])
                     if words[0] == "close"), default=0)
        return [words for words in lines[start:] if words[0] in kinds]

    def events(self, tracing=True):
        every = (Opened(*map(int, words[1:])) for words in self.calls("open"))
        return [event for event in every if (event.type != SOFTWARE) == tracing]

    @contextlib.contextmanager
    def record(self, *options, stdout=None):
        """Records a command that runs for as long as the block."""
        self.put("calls", "")
        argv = [COMMAND, "record", *options, "--", "sh", "-c", ": > started; read line; exit 0"]
        with subprocess.Popen(argv, env=self.environment, stdin=subprocess.PIPE, stdout=stdout,
                              stderr=subprocess.PIPE, text=True) as process:
            try:
                wait_until(lambda: Path("started").exists() or process.poll() is not None)
                assert process.poll() is None, process.stderr.read()
                Path("started").unlink()
                session = Session(self, process)
                yield session
                session.messages = process.communicate(timeout=60)[1]
                assert process.returncode == session.status, session.messages
            finally:
                process.kill()


class Board(Machine):
    """Each source leads through a funnel and tmc_etf0 to tmc_etr0. Nothing leads to tmc_etr1."""

    def __init__(self, sources=(ETM4, ETM4), unwired=(), formats=None, arch="aarch64"):
        super().__init__(arch, len(sources), "cs_etm")
        self.put(f"{self.pmu}/nr_addr_filters", 8)
        for name, bits in (formats or FORMATS).items():
            self.put(f"{self.pmu}/format/{name}", bits)
        for name, number in SINKS.items():
            self.put(f"{self.pmu}/sinks/{name}", hex(number))
        self.connect("funnel0", "tmc_etf0")
        self.connect("tmc_etf0", "tmc_etr0")
        for cpu, registers in enumerate(sources):
            if not registers:
                continue
            for name, value in registers.items():
                self.put(f"sys/devices/etm{cpu}/{name}", hex(value))
            (self.root / self.pmu / f"cpu{cpu}").symlink_to(self.root / f"sys/devices/etm{cpu}")
            self.connect(f"etm{cpu}", f"lone_funnel{cpu}" if cpu in unwired else "funnel0")

    def connect(self, source, destination):
        for here, way, there in ((source, "out", destination), (destination, "in", source)):
            folder = self.root / "sys/devices" / here / "connections"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{way}:{len(list(folder.glob(way + '*')))}").symlink_to(f"../../{there}")


class Session:
    def __init__(self, machine, process):
        self.machine, self.process, self.status, self.messages = machine, process, 0, ""
        self.tracers = {event.cpu: event for event in machine.events()}
        self.trackers = {event.cpu: event for event in machine.events(tracing=False)}
        self.owners = {int(fd): int(owner) for _, fd, owner in machine.calls("output")}
        self.tid = next(iter(self.tracers.values())).tid
        self.tid = PID if self.tid < 0 else self.tid
        self.now = 1_000_000_000

    def map(self, kind, event):
        fd = event.fd if kind == "aux" else self.owners.get(event.fd, event.fd)
        with open(self.machine.root / f"{kind}-{fd}", "r+b") as file:
            return mmap.mmap(file.fileno(), 0)

    def word(self, event, offset):
        with self.map("ring", event) as ring:
            return struct.unpack_from("Q", ring, offset)[0]

    def publish(self, event, offset, value):
        with self.map("ring", event) as ring, memoryview(ring) as view, view.cast("Q") as words:
            words[offset // 8] = value

    @contextlib.contextmanager
    def records(self, event):
        """What is added to the recording goes to the event's ring."""
        made = Recording(Event(fields=event.fields, ids=[FIRST_ID + event.fd]))
        made.now, head = self.now, self.word(event, DATA_HEAD)
        yield made
        self.now, data = made.now, b"".join(made.records)
        with self.map("ring", event) as ring:
            ring[mmap.PAGESIZE + head:mmap.PAGESIZE + head + len(data)] = data
        self.publish(event, DATA_HEAD, head + len(data))

    def launch(self, program, start):
        with self.records(next(iter(self.trackers.values()))) as made:
            made.comm(self.tid, "traced", is_exec=True)
            made.mmap(self.tid, start, 0x1000, str(program))

    def trace(self, data, cpu=0, flags=0, announce=True):
        """Writes to an AUX area, and waits for the reader only if there is no room."""
        event = self.tracers.get(cpu) or self.tracers[-1]
        head = self.word(event, AUX_HEAD)
        with self.map("aux", event) as area:
            if not flags & OVERWRITE:
                wait_until(lambda: head + len(data) - self.word(event, AUX_TAIL) <= len(area))
            for at, byte in enumerate(data, head):
                area[at % len(area)] = byte
        self.publish(event, AUX_HEAD, head + len(data))
        offset = head + len(data) if flags & OVERWRITE else head
        if announce:
            with self.records(event) as made:
                made.sideband(AUX, made.words([offset, len(data), flags]), pid=self.tid, cpu=cpu)

    def switches(self, cpu=0):
        """How the recorder has turned a CPU's event on and off."""
        return [kind for kind, fd in self.machine.calls("enable", "disable")
                if int(fd) == self.tracers[cpu].fd]


def file_records(path="perf.data"):
    """Yields each record's offset, type and body, and the trace that follows it."""
    data = Path(path).read_bytes()
    at, size = struct.unpack_from("QQ", data, 40)
    end = at + size
    while at < end:
        kind, _, length = struct.unpack_from("IHH", data, at)
        body = data[at + 8:at + length]
        extra = struct.unpack_from("Q", body)[0] if kind == 71 else 0
        yield at, kind, body, data[at + length:at + length + extra]
        at += length + extra
