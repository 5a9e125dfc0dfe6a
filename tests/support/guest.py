"""Debian's kernel of another architecture under QEMU, and running commands in it."""

import json
import os
import re
import select
import shlex
import stat
import subprocess
import time
from pathlib import Path

import pytest

from .commands import PROGRAMS, ROOT, folded, run

ARCH = os.environ.get("SONDE_GUEST", "arm64")
FOLDER = ROOT / "build-cross" / ARCH
SYSROOT = FOLDER / "root"
CPU = {"arm64": "aarch64", "s390x": "s390x"}[ARCH]
TIMEOUT_SECONDS = 180

# QEMU's own algorithm for pointer authentication is many times faster than the architecture's.
MACHINE, CONSOLE, BUS = {
    "arm64": ("-M virt -cpu max,pauth-impdef=on,sve=off,sme=off -smp 2", "ttyAMA0", "device"),
    "s390x": ("-M s390-ccw-virtio", "ttysclp0", "ccw"),
}[ARCH]

# The guest's clocks advance by 4 ns an instruction, so its results do not depend on the host's
# load. Only then does the arm64 PMU count instructions.
CLOCK = "-icount shift=2"

# QEMU then runs one CPU at a time, so a tracer on another than its tracee's would wake up late.
TIMER = "taskset 1 deny perf_event_open"

# In the order of their dependencies. A kernel has some of them built in.
MODULES = ["virtio", "virtio_ring", "virtio_mmio", "netfs", "fscache", "9pnet", "9pnet_virtio",
           "9p"]


def cpio_entry(name, mode, data=b""):
    """One member of an archive in the "newc" format."""
    fields = [0, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0]
    header = ("070701" + "".join(f"{field:08x}" for field in fields) + name + "\0").encode()
    return header + bytes(-len(header) % 4) + data + bytes(-len(data) % 4)


def initramfs():
    files = {"init": ROOT / "tests/guest/init", "bin/busybox": SYSROOT / "bin/busybox"}
    for index, name in enumerate(MODULES):
        for path in SYSROOT.glob(f"lib/modules/*/kernel/**/{name}.ko*"):
            files[f"modules/{index}-{path.name}"] = path
    entries = [cpio_entry(name, stat.S_IFDIR | 0o755) for name in ("bin", "modules", "root")]
    entries += [cpio_entry(name, stat.S_IFREG | 0o755, path.read_bytes())
                for name, path in files.items()]
    return b"".join([*entries, cpio_entry("TRAILER!!!", 0)])


def furnish_root():
    """Adds what a Debian system has and no unpacked package provides."""
    for name in ("dev", "mnt", "proc", "sys", "tmp"):
        (SYSROOT / name).mkdir(exist_ok=True)
    (SYSROOT / "etc/passwd").write_text("root:x:0:0::/tmp:/bin/sh\n"
                                        "nobody:x:65534:65534::/tmp:/bin/sh\n")
    if not (SYSROOT / "bin/sh").exists():
        (SYSROOT / "bin/sh").symlink_to("busybox")


def install(name, source, *flags):
    """Compiles a file of tests/programs into the guest's PATH."""
    run(f"{CPU}-linux-gnu-gcc", f"--sysroot={SYSROOT}", "-D_GNU_SOURCE", "-O2", "-g",
        PROGRAMS / source, "-o", SYSROOT / "usr/local/bin" / name, *flags)


def stacks():
    """The folded stacks of a recording that was fetched."""
    return folded("perf.data", "--symfs", SYSROOT)


def weight(recorded, *frames):
    return sum(value for stack, value in recorded.items() if set(frames) <= set(stack))


def counts(done):
    """What `sonde stat -j` printed, by event."""
    rows = (json.loads(line) for line in done.stderr.splitlines())
    return {row["event"]: float(row["counter-value"]) for row in rows}


class Guest:
    """A running guest. Its commands start in a folder with the name of the host's current one."""

    def __init__(self, shared):
        self.shared = shared
        self.console = b""
        self.hung = False
        furnish_root()
        (shared / "initramfs").write_bytes(initramfs())
        argv = [f"qemu-system-{CPU}", *f"{MACHINE} {CLOCK} -m 1G -nodefaults -no-reboot".split(),
                "-display", "none", "-nic", "none", "-serial", "stdio",
                "-kernel", next(SYSROOT.glob("boot/vmlinuz-*")), "-initrd", shared / "initramfs",
                "-append", f"console={CONSOLE} quiet panic=-1 cryptomgr.notests"]
        for tag, path, access in (("root", SYSROOT, ",readonly=on"), ("shared", shared, "")):
            argv += ["-fsdev", f"local,id={tag},path={path},security_model=none{access}",
                     "-device", f"virtio-9p-{BUS},fsdev={tag},mount_tag={tag}"]
        self.qemu = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                     stderr=subprocess.STDOUT, bufsize=0)

    def close(self):
        self.qemu.kill()
        self.qemu.communicate()
        (FOLDER / "console.log").write_bytes(self.console)

    def wait_for_status(self, what):
        start, deadline = len(self.console), time.monotonic() + TIMEOUT_SECONDS
        while not (found := re.search(rb"guest: status (\d+)\s", self.console[start:])):
            ready = select.select([self.qemu.stdout], [], [], max(deadline - time.monotonic(), 0))
            more = self.qemu.stdout.read(65536) if ready[0] else b""
            if not more:
                self.hung = True
                pytest.fail(f"The {ARCH} guest {'ended' if ready[0] else 'hung'} in: {what}\n"
                            + self.console[-8000:].decode(errors="replace"), pytrace=False)
            self.console += more
        return int(found[1])

    def run(self, script, status=0, user=None):
        """Runs a shell script, which ends at its first failure, and checks its status."""
        if self.hung:
            pytest.fail("The guest stopped answering in an earlier test.", pytrace=False)
        if user:
            script = f"su {user} -c " + shlex.quote(f"set -e; PATH=$GUEST_PATH; {script}")
        folder = f"/tmp/{Path.cwd().name}"
        (self.shared / "job").write_text(
            f"set -e; export GUEST_PATH=$PATH; mkdir -p -m 777 {folder}; cd {folder}\n{script}\n")
        self.qemu.stdin.write(b"job\n")
        done = subprocess.CompletedProcess(script, self.wait_for_status(script), *(
            (self.shared / name).read_text(errors="replace") for name in ("stdout", "stderr")))
        assert status in (None, done.returncode), f"{script}: {done.returncode}\n{done.stderr}"
        return done

    def record(self, arguments, before="", **options):
        """Runs sonde record, and brings perf.data into the host's current folder."""
        done = self.run(f"{before} sonde record {arguments}", **options)
        self.fetch("perf.data")
        return done

    def fetch(self, name):
        self.run(f"cat {name} >/mnt/fetched")
        (self.shared / "fetched").rename(name)
