"""Building foreign programs, and asking QEMU itself what they execute."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from .commands import need, run, sonde


@dataclass(frozen=True)
class Guest:
    name: str
    machine: str
    triple: str
    flags: tuple = ()

    def __str__(self):
        return self.name

    @property
    def qemu(self):
        return need(f"qemu-{self.machine}")

    def build(self, program, *flags, source="guest.c"):
        assert self.qemu
        return program(source, *self.flags, *flags, compiler=f"{self.triple}-gcc")

    def need_exact_faults(self):
        if int(re.search(r"version (\d+)", run(self.qemu, "-version").stdout)[1]) >= 9:
            pytest.skip("from QEMU 9 on, a fault is placed at its block's first access")

    def single_steps(self, *command):
        """The address of every instruction that QEMU starts."""
        stepping = ("-one-insn-per-tb" if "-one-insn-per-tb" in run(self.qemu, "-h").stdout
                    else "-singlestep")
        run(self.qemu, "-L", f"/usr/{self.triple}", stepping, "-d", "exec,nochain", "-D", "steps",
            *command, status=None)
        found = re.findall(r"^Trace .*?\[\w+/(\w+)/", Path("steps").read_text(), re.M)
        return [int(address, 16) for address in found]


ARM64 = Guest("arm64", "aarch64", "aarch64-linux-gnu")
ARM = Guest("arm", "arm", "arm-linux-gnueabihf", ("-marm",))
THUMB = Guest("thumb", "arm", "arm-linux-gnueabihf", ("-mthumb",))
S390X = Guest("s390x", "s390x", "s390x-linux-gnu")
GUESTS = (ARM64, ARM, THUMB, S390X)


def emulated_counts(*command, **options):
    """What `stat --emulate` counts, by event."""
    sonde("stat", "--emulate", "-x", ",", "-o", "counts", *command, **options)
    rows = (line.split(",") for line in Path("counts").read_text().splitlines() if "," in line)
    return {row[2]: int(row[0]) if row[0].isdigit() else row[0] for row in rows}
