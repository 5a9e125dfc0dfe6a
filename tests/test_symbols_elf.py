"""Names, inlines and lines from ELF files, against binutils."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from support.commands import PROGRAMS, need, run
from support.symbolizer import BASE, Symbolizer, addr2line, build_id, demangled, functions

TARGETS = ["x86_64-linux-gnu", "i686-linux-gnu", "aarch64-linux-gnu", "arm-linux-gnueabihf",
           "s390x-linux-gnu"]


def hot(binary, name="first_build"):
    return BASE + functions(binary)[name][0]


def assemble(text):
    Path("code.s").write_text(f".text\n{text}\n")
    run(need("gcc"), "-shared", "-nostdlib", "code.s", "-o", "code.so")
    return Path("code.so").resolve()


def function(name, binding="globl", size=16):
    return (f'.{binding} "{name}"\n.type "{name}", %function\n.size "{name}", {size}\n'
            f'"{name}":\n')


def stripped_copy(binary):
    run(need("objcopy"), "--only-keep-debug", binary, "named.dbg")
    run("objcopy", "--strip-all", binary, "named")
    return Path("named").resolve()


def names_and_inlines(path, original, **options):
    start, size = functions(original)["first_build"]
    with Symbolizer(**options) as machine:
        machine.map(path, layout=original)
        inlined = {name for at in range(size)
                   for name, _ in machine.source(BASE + start + at, "inlines")}
        return machine.name(BASE + start), "innermost" in inlined


@pytest.mark.parametrize("target", TARGETS)
def test_functions_agree_with_nm(program, target):
    binary = program("named.c", compiler=f"{target}-gcc")
    with Symbolizer() as machine:
        machine.map(binary)
        for name in ("main", "first_build"):
            start, size = functions(binary)[name]
            start &= ~1 if target.startswith("arm") else ~0
            for at in range(size):
                assert machine.ask("symbol", BASE + start + at) == f"{name}\t{at:x}"
            assert machine.name(BASE + start + size) != name


@pytest.mark.parametrize("target, flags", [
    *((target, ()) for target in TARGETS),
    ("x86_64-linux-gnu", ("-fcf-protection", "-Wl,-z,ibtplt")),
    ("x86_64-linux-gnu", ("-Wl,-z,now",)),
    ("i686-linux-gnu", ("-no-pie", "-fno-pie")),
    ("aarch64-linux-gnu", ("-no-pie", "-Wl,-z,force-bti,-z,pac-plt")),
])
def test_plt_entries_agree_with_objdump(program, target, flags):
    binary = program("named.c", *flags, compiler=f"{target}-gcc")
    listing = run(need(f"{target}-objdump"), "-d", binary).stdout
    entries = re.findall(r"^(\w+) <(\w+@plt)>:", listing, re.M)
    assert "puts@plt" in dict(entries).values()
    with Symbolizer() as machine:
        machine.map(binary)
        for address, name in entries:
            assert machine.ask("symbol", BASE + int(address, 16) + 4) == f"{name}\t4"


def test_aliases_labels_and_gaps():
    binary = assemble(
        function("a_weak_alias", "weak") + function("a_local_alias", "local") +
        function("__underscores") + function("short") + function("longer") +
        ".skip 8\nlabel:\n.skip 24\nunsized:\n.skip 16\n" + function("outer", size=48) +
        ".skip 16\n" + function("nested") + ".skip 32")
    start = hot(binary, "short")
    with Symbolizer() as machine:
        machine.map(binary)
        assert [machine.name(start + at) for at in (0, 12, 16, 31, 32, 47, 48, 64, 80)] == [
            "longer", "longer", None, None, "unsized", "unsized", "outer", "nested", "outer"]


def test_demangling_agrees_with_cxxfilt():
    names = ["_ZN6shapes3boxIlE8smallestEv", "_ZNSt6vectorIiSaIiEE9push_backERKi.cold",
             "_ZZ4mainENKUliE_clEi", "_ZN4core3ptr13drop_in_place17h0123456789abcdefE",
             "_ZN3app3run28_$u7b$$u7b$closure$u7d$$u7d$17h0f1e2d3c4b5a6978E",
             "_RNvCs1234_7mycrate3foo", "_RNCNCINvCs1234_3app5outerlE00B6_", "_Znot_mangled", "i"]
    binary = assemble("".join(function(name) + ".skip 16\n" for name in names))
    with Symbolizer() as machine:
        machine.map(binary)
        ours = [machine.name(hot(binary, name)) for name in names]
    assert ours == demangled(names)
    assert ours[6] == "app::outer::<i32>::{closure#0}::{closure#0}"


def test_names_that_explode_stay_mangled():
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    doubling = "_Z1fI1AIiE" + "".join(f"S0_IS{digit}_S{digit}_E" for digit in digits[1:]) + "Evv"
    names = [doubling, "_Z1fI" + "P" * 8000 + "iEvv", "_RINvC1a1b" + "R" * 8000 + "lE"]
    binary = assemble("".join(function(name) + ".skip 16\n" for name in names))
    with Symbolizer() as machine:
        machine.map(binary)
        assert [machine.name(hot(binary, name)) for name in names] == names


@pytest.mark.parametrize("source, compiler, flags", [
    ("inlined.cc", "g++", ()),
    ("named.c", "gcc", ("-gdwarf-4", "-gz")),
    ("named.c", "clang", ("-gdwarf-4",)),
    ("named.c", "s390x-linux-gnu-gcc", ()),
])
def test_inlines_and_lines_agree_with_addr2line(program, source, compiler, flags):
    binary = program(source, *flags, compiler=compiler)
    addresses = [start + at for name, (start, size) in functions(binary).items()
                 if name != "_start" for at in range(0, size, 3)]
    expected = addr2line(binary, addresses)
    assert max(map(len, expected)) >= 3

    def comparable(frames):
        # addr2line makes up for a missing linkage name from the symbol table, and binutils 2.40
        # misreads DWARF 5 file numbers.
        return [(name if source == "named.c" else None, place.rsplit(":", 1)[1].replace("?", "0"))
                for name, place in frames]

    with Symbolizer() as machine:
        machine.map(binary)
        plain = [machine.source(BASE + address, "inlines") for address in addresses]
        full = [machine.source(BASE + address) for address in addresses]
    assert list(map(comparable, full)) == list(map(comparable, expected))
    assert [[name for name, _ in frames] for frames in plain] == [
        [name for name, _ in frames] for frames in full]
    assert any(place.startswith(f"{PROGRAMS / source}:") for frames in full for _, place in frames)
    if source == "inlined.cc":
        assert "shapes::box<long>::smallest" in {name for frames in full for name, _ in frames}


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ("-gsplit-dwarf",)), ("gcc", ("-gsplit-dwarf", "-gdwarf-4")), ("gcc", ("-flto",)),
    ("gcc", ("-Wl,--compress-debug-sections=zstd",)), ("s390x-linux-gnu-gcc", ("-gz",)),
    ("i686-linux-gnu-gcc", ("-gz",)), ("gcc", ("-gz=zlib-gnu",)), ("clang", ("-gdwarf-5",))])
def test_other_forms_of_dwarf(program, compiler, flags):
    binary = program("named.c", *flags, compiler=compiler)
    assert names_and_inlines(binary, binary) == ("first_build", True)


@pytest.mark.parametrize("link_id", ["sha1", "none"])
@pytest.mark.parametrize("place", ["named.dbg", ".debug/named.dbg"])
def test_debug_link(program, link_id, place):
    original = program("named.c", f"-Wl,--build-id={link_id}")
    binary = stripped_copy(original)
    run("objcopy", "--add-gnu-debuglink=named.dbg", binary)
    os.renames("named.dbg", place)
    assert names_and_inlines(binary, original) == ("first_build", True)

    shutil.copy(program("named.c", "-DHOT=second_build", f"-Wl,--build-id={link_id}"), place)
    assert names_and_inlines(binary, original) == (None, False)


def test_debug_file_by_build_id(program):
    original = program("named.c")
    binary, build = stripped_copy(original), build_id(original)
    os.renames("named.dbg", f"root/usr/lib/debug/.build-id/{build[:2]}/{build[2:]}.debug")
    shutil.copy(binary, "root")
    assert names_and_inlines(binary, original) == (None, False)
    assert names_and_inlines(binary, original, symfs="root") == ("first_build", True)


def test_debuginfod(program, tmp_path):
    if "libdebuginfod.so.1" not in run("/sbin/ldconfig", "-p").stdout:
        pytest.skip("libdebuginfod is not installed")
    original = program("named.c")
    binary = stripped_copy(original)
    os.renames("named.dbg", f"server/buildid/{build_id(original)}/debuginfo")
    env = {**os.environ, "DEBUGINFOD_URLS": f"file://{tmp_path}/server",
           "DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache")}
    assert names_and_inlines(binary, original, env=env) == ("first_build", True)


def test_dwz_shared_file(program):
    original = program("named.c")
    for name in ("one", "two"):
        shutil.copy(original, name)
    run(need("dwz"), "-m", "shared.debug", "one", "two")
    assert names_and_inlines(Path("one").resolve(), original) == ("first_build", True)
    shutil.copy(program("named.c", "-DHOT=second_build"), "shared.debug")
    assert names_and_inlines(Path("one").resolve(), original) == ("first_build", False)


def test_minidebuginfo(program):
    original = program("named.c")
    binary = stripped_copy(original)
    run("objcopy", "--strip-debug", "named.dbg")
    run(need("xz"), "named.dbg")
    run("objcopy", "--add-section", ".gnu_debugdata=named.dbg.xz", binary)
    assert names_and_inlines(binary, original) == ("first_build", False)


@pytest.mark.parametrize("place", ["root/opt/app/named", "root/named"])
def test_symfs(program, place):
    original = program("named.c")
    os.renames(shutil.copy(original, "copy"), place)
    assert names_and_inlines("/opt/app/named", original, symfs="root") == ("first_build", True)


def test_path_that_names_a_fifo(program, tmp_path):
    os.mkfifo("pipe")
    assert names_and_inlines(tmp_path / "pipe", program("named.c")) == (None, False)


def test_another_architecture_gives_no_names(program):
    binary = program("named.c")
    assert names_and_inlines(binary, binary, arch="s390x") == (None, False)


def test_corrupt_binaries_do_no_harm(program, tmp_path):
    original = program("named.c")
    whole, dice, address = original.read_bytes(), random.Random(1), hot(original)
    with Symbolizer() as machine:
        for trial in range(300):
            damaged = bytearray(whole if trial % 10 else whole[:dice.randrange(1, len(whole))])
            for _ in range(60):
                damaged[dice.randrange(len(damaged))] = dice.choice([0, 255, dice.randrange(256)])
            (tmp_path / str(trial)).write_bytes(damaged)
            machine.ask("map", tmp_path / str(trial), BASE, len(whole), 0)
            machine.name(address)
            machine.source(address + 16)
        machine.map(original)
        assert machine.name(address) == "first_build"


def test_debug_strings_without_an_end_are_not_read(program, tmp_path):
    original, damaged = program("named.c"), tmp_path / "damaged"
    run("objcopy", "--dump-section", ".debug_line_str=strings", original, "unused")
    (tmp_path / "strings").write_bytes((tmp_path / "strings").read_bytes()[:-1] + b"x")
    run("objcopy", "--update-section", ".debug_line_str=strings", original, damaged)
    with Symbolizer() as machine:
        machine.map(damaged)
        assert machine.name(hot(original)) == "first_build"
        assert not machine.source(hot(original))
