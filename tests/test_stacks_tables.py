"""Call frame information, in each form that a binary may have it, read as libdw reads it."""

from pathlib import Path

import pytest

from support.commands import BUILD, need, run

TRIPLETS = ["x86_64-linux-gnu", "i686-linux-gnu", "aarch64-linux-gnu", "s390x-linux-gnu"]


def agreeing_rows(binary, table="eh"):
    return int(run(BUILD / "tests" / "unit" / "compare_rows", binary, table).stdout)


@pytest.mark.parametrize("triplet", TRIPLETS)
def test_c_library(triplet):
    library = run(need(f"{triplet}-gcc"), "-print-file-name=libc.so.6").stdout.strip()
    assert agreeing_rows(library) > 10_000


@pytest.mark.parametrize("triplet", [*TRIPLETS, "arm-linux-gnueabihf"])
@pytest.mark.parametrize("compression", ["none", "zlib", "zlib-gnu"])
def test_debug_frame(program, triplet, compression):
    binary = program("self_sampler.c", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
                     compiler=f"{triplet}-gcc")
    run(need(f"{triplet}-objcopy"), f"--compress-debug-sections={compression}", binary, "app")
    assert agreeing_rows("app", "debug") > 10


def test_without_an_index(program):
    binary = program("self_sampler.c", "-static", "-Wl,--no-eh-frame-hdr")
    assert "GNU_EH_FRAME" not in run(need("readelf"), "-lW", binary).stdout
    assert agreeing_rows(binary) > 1000


def test_without_section_headers(program):
    binary = program("self_sampler.c")
    contents = bytearray(binary.read_bytes())
    # e_shoff, and then e_shnum with e_shstrndx, of a 64-bit file.
    contents[0x28:0x30], contents[0x3c:0x40] = bytes(8), bytes(4)
    Path("app").write_bytes(contents)
    assert agreeing_rows("app") == agreeing_rows(binary) > 10
