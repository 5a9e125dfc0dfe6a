"""Asking the symbol layer directly, through tests/unit/symbolize.c, and asking binutils."""

import re
import subprocess
import tempfile

from support.commands import BUILD, need, run

BASE = 0x5500_0000_0000


def field(value):
    return f"{value:x}" if isinstance(value, int) else str(value)


class Symbolizer:
    """One machine with one process. `notices` is set when the `with` block ends."""

    def __init__(self, wrapper=(), env=None, **options):
        words = [field(word) for pair in options.items() for word in pair]
        self.errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(
            [*wrapper, BUILD / "tests" / "unit" / "symbolize", *words], text=True, env=env,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.communicate(timeout=60)
        with self.errors:
            self.errors.seek(0)
            self.notices = self.errors.read().splitlines()
        assert self.process.returncode == 0, self.notices

    def ask(self, *fields):
        print(*map(field, fields), sep="\t", file=self.process.stdin, flush=True)
        return self.process.stdout.readline().rstrip("\n")

    def map(self, path, layout=None, build="", inode=(), base=BASE):
        """Maps a binary's code at `base` plus its link address. `layout` stands in for the path."""
        headers = run(need("readelf"), "-lW", layout or path).stdout
        for found in re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R.E", headers):
            offset, address, size = (int(number, 16) for number in found)
            assert self.ask("map", path, base + address, size, offset, build, *inode) == "0"

    def name(self, address, *time):
        return self.ask("symbol", address, *time).split("\t")[0] or None

    def source(self, address, command="source"):
        """(function, "file:line") pairs, innermost first."""
        words = self.ask(command, address).split("\t")
        return list(zip(words[::2], words[1::2]))


def build_id(binary):
    return re.search(r"Build ID: (\w+)", run(need("readelf"), "-n", binary).stdout)[1]


def functions(binary, *options):
    """(address, size) by name, for the functions that nm lists with a size."""
    listing = run(need("nm"), "-S", "--defined-only", *options, binary).stdout
    return {name: (int(address, 16), int(size, 16))
            for address, size, name in re.findall(r"^(\w+) (\w+) [TtWw] (.*)", listing, re.M)}


def demangled(names):
    """As perf shows them: without parameters, and without Rust's hashes."""
    return run(need("c++filt"), "-p", "-i", input="\n".join(names) + "\n").stdout.splitlines()


def addr2line(binary, addresses):
    """For each address, what Symbolizer.source() should give."""
    text = run(need("addr2line"), "-afi", "-e", binary, input="\n".join(map(hex, addresses))).stdout
    lines = demangled(re.sub(r" \(discriminator \d+\)", "", text).splitlines())
    groups = re.split(r"^0x\w+\n", "\n".join(lines) + "\n", flags=re.M)[1:]
    return [list(zip(words[::2], words[1::2])) for words in map(str.splitlines, groups)]
