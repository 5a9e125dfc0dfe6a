"""Usage: check_api.py BUILD [--update]

Checks that the public headers, the version script and the exported symbols agree, that every
public function has a comment, and that the libraries keep the interface of the baselines in abi/.
--update replaces the baselines, which is done for a release."""

import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ROOT / "include" / "sonde"
LIBRARIES = ["libsonde-events", "libsonde"]


def declared() -> tuple[set[str], list[str]]:
    """The public functions, and the faults of their documentation."""
    names, faults = set(), []
    for header in sorted(HEADERS.glob("*.h")):
        for paragraph in header.read_text().split("\n\n"):
            found = re.findall(r"^SONDE_API[^;(]*?\b(sonde_\w+)\(", paragraph, re.MULTILINE)
            names.update(found)
            if found and "/*" not in paragraph.split("SONDE_API")[0]:
                faults.append(f"{header.name}: {found[0]} has no comment")
    return names, faults


def exported(library: Path) -> set[str]:
    listing = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    return set(re.findall(r" [^A] (\w+)", listing))


def compare(what: str, names: set[str], public: set[str]) -> list[str]:
    return ([f"{name} is declared, but not {what}" for name in sorted(public - names)] +
            [f"{name} is {what}, but not declared" for name in sorted(names - public)])


def check_baseline(library: Path, update: bool) -> list[str]:
    baseline = ROOT / "abi" / f"{library.stem}.{platform.machine()}.xml"
    current = baseline if update else library.with_suffix(".abi")
    subprocess.run(["abidw", "--headers-dir", HEADERS, "--drop-private-types", "--no-show-locs",
                    "--exported-interfaces-only", "--no-corpus-path", "--no-comp-dir-path",
                    "--no-elf-needed", "--short-locs", "--out-file", current, library], check=True)
    if not baseline.exists():
        print(f"There is no baseline of {library.stem} for {platform.machine()} to compare with.")
        return []
    done = subprocess.run(["abidiff", "--no-added-syms", "--suppressions",
                           ROOT / "abi" / "allowed.ini", baseline, current],
                          capture_output=True, text=True)
    return [f"{library.stem} has changed:\n{done.stdout}{done.stderr}"] if done.returncode else []


def main() -> None:
    folder = Path(sys.argv[1]) / "src"
    public, faults = declared()
    listed = set(re.findall(r"^\t\t(sonde_\S*);", (ROOT / "src" / "exports.map").read_text(),
                            re.MULTILINE))
    faults += compare("in src/exports.map", listed, public)
    faults += compare("exported", exported(folder / "libsonde.so"), public)
    for name in LIBRARIES:
        faults += check_baseline(folder / f"{name}.so", "--update" in sys.argv)
    sys.exit("\n".join(faults) or None)


main()
