"""The tests of `make test-cross`. SONDE_GUEST names the guest that one run of pytest drives."""

import contextlib

import pytest

from support.commands import ROOT
from support.guest import ARCH, FOLDER, Guest, install

collect_ignore_glob = [] if ARCH == "arm64" else ["test_arm64_*.py"]

SMALL = "-DSTEPS_PER_PART=3000000"


def install_programs():
    for name in ("busy", "deny", "waits"):
        install(name, f"{name}.c")
    install("bystander", "bystander.c", "-DSHRINK=20")
    install("callers", "callers.c", SMALL, "-fomit-frame-pointer")
    install("callers-fp", "callers.c", SMALL, "-fno-omit-frame-pointer",
            *(["-mbranch-protection=pac-ret"] if ARCH == "arm64" else ["-mbackchain"]))
    if ARCH == "arm64":
        install("own_counters", "own_counters.c", "-I", ROOT / "include",
                FOLDER / "build/src/libevents-objects.a")


@pytest.fixture(scope="session")
def guest(tmp_path_factory):
    with contextlib.closing(Guest(tmp_path_factory.mktemp("shared"))) as machine:
        install_programs()
        machine.wait_for_status("its start")
        yield machine
