"""Recordings of callers.c with made-up samples, so that every weight is known."""

from .commands import run
from .perfdata import CONTEXT_USER, Recording

BASE = 0x400000
MS = 1_000_000


class Staged(Recording):
    def __init__(self, binary, comm="app"):
        super().__init__()
        symbols = (line.split(" ", 2) for line in run("nm", "--defined-only", binary).stdout
                   .splitlines())
        self.addresses = {name: BASE + int(address, 16) + 2 for address, _, name in symbols}
        self.comm(1, comm)
        self.mmap(1, BASE, 0x10000, str(binary))

    def run(self, path, milliseconds, tid=1):
        """Adds one sample for each millisecond, with a stack that is given from the root."""
        chain = [self.addresses[name] for name in reversed(path.split())]
        for _ in range(milliseconds):
            self.sample(ip=chain[0], callchain=[CONTEXT_USER, *chain], period=MS, tid=tid,
                        time=self.now + MS)
        return self
