"""sonde as its users get it: from the package, and from a clone that is deleted afterwards.

Both are built from what is committed. Each is installed where it would really go, but in a mount
namespace whose system folders are overlays, so the machine's own files stay as they are."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support.commands import PROGRAMS, ROOT, need, run
from support.recording import NOBODY, needs_root

pytestmark = needs_root

BUILD_TIMEOUT_S = 1200
# Nothing of the caller's may help to find a library, or change what make does.
ENVIRONMENT = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin", "LC_ALL": "C.UTF-8"}
AS_USER = ("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups")
ENTER = """
for name in etc usr var; do
    mkdir -p "$0/$name" "$0/$name.work"
    mount -t overlay -o "lowerdir=/$name,upperdir=$0/$name,workdir=$0/$name.work" none "/$name"
done
exec "$@"
"""


class System:
    """A private view of this machine, which keeps its changes from one command to the next."""

    def __init__(self, folder):
        self.layers, self.home = folder / "layers", folder / "home"
        self.home.mkdir(parents=True)
        os.chown(self.home, NOBODY, NOBODY)

    def as_root(self, *argv, **options):
        return run(need("unshare"), "--mount", "sh", "-ec", ENTER, self.layers, *argv,
                   cwd=self.home, env=ENVIRONMENT, timeout=BUILD_TIMEOUT_S, **options)

    def shell(self, script):
        """Runs commands as a user without privileges, and returns their output."""
        return self.as_root(*AS_USER, "env", f"HOME={self.home}", "sh", "-ec", script).stdout

    def receive(self, *files):
        for file in files:
            os.chown(shutil.copy(file, self.home), NOBODY, NOBODY)

    def clone(self):
        run(need("git"), "clone", "--quiet", ROOT.as_uri(), self.home / "clone")
        run("chown", "-R", f"{NOBODY}:{NOBODY}", self.home / "clone")


def install_package(system):
    system.shell("make -C clone deb >&2")
    system.as_root("dpkg", "--install", *system.home.glob("clone/build/sonde_*.deb"))
    return "/usr"


def install_from_clone(system):
    system.shell("make -C clone >&2")
    system.as_root("make", "-C", "clone", "install")
    return "/usr/local"


@pytest.fixture(scope="module", params=[install_package, install_from_clone],
                ids=["package", "clone"])
def system(request):
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        system = System(Path(name))
        trial = system.as_root("true", status=None)
        if trial.returncode:
            pytest.skip(f"cannot mount overlays in a private namespace: {trial.stderr.strip()}")
        if not system.as_root("sh", "-c", "command -v sonde", status=None).returncode:
            pytest.skip("sonde is installed already, and could stand in for a missing file")
        system.clone()
        prefix = request.param(system)
        shutil.rmtree(system.home / "clone")
        assert system.shell("command -v sonde") == f"{prefix}/bin/sonde\n"
        yield system


def test_it_records_and_reports(system):
    system.receive(PROGRAMS / "callers.c")
    report = system.shell("""gcc -D_GNU_SOURCE -O2 -g -pthread callers.c -o callers
                             sonde record -g ./callers
                             sonde report --html page.html
                             sonde report""")
    assert "heavy" in report and "main" in report
    assert "<script" in (system.home / "page.html").read_text()


@pytest.mark.parametrize("target, event", [("aarch64", "instructions -c 100"),
                                           ("aarch64", "cs_etm//u"),
                                           ("s390x", "instructions -c 100")])
def test_it_records_and_reports_with_emulate(system, target, event):
    need(f"qemu-{target}")
    system.receive(PROGRAMS / "linked.c")
    assert "__libc_setup_tls" in system.shell(f"""
        {need(f"{target}-linux-gnu-gcc")} -D_GNU_SOURCE -O2 -static linked.c -o linked
        sonde record --emulate -e {event} ./linked
        sonde report""")


def build_example(system, name, library):
    system.receive(ROOT / "examples" / f"{name}.c")
    system.shell(f"gcc {name}.c -o {name} $(pkg-config --cflags --libs {library})")


def test_an_example_of_the_small_library_builds_with_pkg_config_alone(system):
    build_example(system, "count_region", "sonde-events")
    assert "task-clock" in system.shell("./count_region task-clock")


def test_an_example_builds_with_pkg_config_alone_and_its_library_finds_the_plugin(system):
    need("qemu-aarch64")
    build_example(system, "read_aux", "sonde")
    system.receive(PROGRAMS / "linked.c")
    assert "bytes" in system.shell(f"""
        {need("aarch64-linux-gnu-gcc")} -D_GNU_SOURCE -O2 -static linked.c -o linked
        ./read_aux ./linked""")
