"""The Makefile's targets, in the order in which a newcomer runs them."""

import os
from pathlib import Path

from support.commands import ROOT, need, run


def test_unit_tests_appear_in_a_folder_from_before_their_library():
    build, finder = Path("early").resolve(), Path("finder").resolve()
    usual = f'exec {need("pkg-config")} "$@"\n'
    finder.write_text('#!/bin/sh\ncase "$*" in *cmocka*) exit 1;; esac\n' + usual)
    finder.chmod(0o755)
    env = {"PATH": os.environ["PATH"], "PKG_CONFIG": str(finder), "CMAKE": "false"}
    query = [need("ninja"), "-C", build, "-t", "query", "unit-tests"]
    run(need("meson"), "setup", build, ROOT, env=env)
    run(*query, status=1)

    finder.write_text("#!/bin/sh\n" + usual)
    run("make", "-C", ROOT, "with-unit-tests", f"BUILD={build}", env=env)
    run(*query)
