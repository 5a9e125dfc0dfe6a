"""Recordings stored by releases open, whole, in this one. The files never change.

version-1.data is `sonde record -g -e cpu-clock:u -F 199` of a static build of callers.c. That
binary is gone, so every name comes from the recording. perf 6.1 gives the same count and periods.
"""

from support.commands import ROOT, info, sonde

FIXTURES = ROOT / "tests" / "fixtures"


def test_version_1_opens_whole():
    described = info(FIXTURES / "version-1.data")
    assert (described["samples"], described["period_sum"]) == (43, 216080375)
    assert (described["finished"], described["backend"]) == (True, "kernel")
    done = sonde("export", "-i", FIXTURES / "version-1.data")
    assert (done.stdout, done.stderr) == ((FIXTURES / "version-1.folded").read_text(), "")
    assert "100.0% complete" in sonde("report", "-i", FIXTURES / "version-1.data").stdout
