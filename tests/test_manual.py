"""Runs the sonde commands that the manual shows, and follows its links."""

import os
import re
import shutil
from pathlib import Path

import pytest

from support import etm
from support.commands import BUILD, ROOT, SANITIZED, need, run, sonde

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMAND = re.compile(r"^ +(?:\$ )?(?:build/)?sonde [a-z]+(?: +[-#a-z]|$)", re.M)
STATUS_GROWN = 3


def blocks(page):
    """The indented blocks that call sonde, without any output that they show."""
    found = [block for block in re.findall(r"(?:^    .*\n)+", page.read_text(), re.M)
             if COMMAND.search(block)]
    return ["\n".join(re.findall(r"^    \$ (.*)", block, re.M)) or block for block in found]


def adapt(line, program):
    """Gives a command something real to work on, and emulates the hardware that it asks for."""
    target = "s390x" if re.search(r"\br(b0|bd)000", line) else \
        "aarch64" if re.search("cs_etm|--emulate", line) else None
    stand_in = re.compile(r"\./(program|prog|app|server)\b")
    if stand_in.search(line):
        options = {"compiler": f"{target}-linux-gnu-gcc"} if target else {}
        line = stand_in.sub(str(program("documented.c", **options)), line)
    if target:
        need(f"qemu-{target}")
        line = line if "--emulate" in line else line.replace(" record ", " record --emulate ")
    if line.startswith("    llvm-bolt") or "--format bolt" in line:
        return ""  # test_export_counts.py has the program and the branches that these need
    if " 1234" in line:
        line = f"{program('documented.c')} 700 & {line.replace(' 1234', ' $!')}"
    line = re.sub(r"&$", "& until ls -l /proc/$!/fd | grep -q perf_event; "
                  "do sleep 0.01; done; sleep 0.1", line)
    return line.replace("sleep 10", "sleep 0.1")


def set_stage(script, program):
    for name in "examples", "include":
        os.symlink(ROOT / name, name)
    os.symlink(BUILD, "build")
    Path("Makefile").write_text(f"all:\n\t{program('documented.c')}\n")
    if "rootfs" in script:
        traced = etm.Program(program)
        etm.write_snapshot("snapshot", traced, etm.frames((0x10, etm.Trace(traced).start().data)))
        need("qemu-aarch64")
        sonde("record", "--emulate", "-e", "cs_etm//u",
              program("linked.c", "-static", compiler="aarch64-linux-gnu-gcc"))
        os.symlink("/", "rootfs")
    elif " record " not in script:
        sonde("record", "-g", program("documented.c"))
        for name in re.findall(r"\b(?!perf\.)\w+\.data", script):
            shutil.copy("perf.data", name)


@pytest.mark.skipif(SANITIZED, reason="other tests run the same code under the sanitizers")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_commands_work(page, program):
    lines = "\n".join(blocks(page)).splitlines()
    script = "\n".join(adapt(line, program) for line in lines)
    set_stage(script, program)
    done = run("bash", "-ec", f"{script}\nwait", status=None,
               env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})
    # Two real runs may truly differ on a busy machine.
    allowed = [0, STATUS_GROWN] if "--fail-over" in lines[-1] else [0]
    assert done.returncode in allowed, done.stderr


def test_links_lead_somewhere_and_every_page_is_linked():
    linked = {(page.parent / target).resolve() for page in PAGES
              for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())}
    assert [path for path in linked if not path.exists()] == []
    assert set(PAGES[1:]) <= linked
