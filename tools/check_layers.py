"""Checks every #include against the table of folders in docs/architecture.md."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def read_table() -> dict[str, set[str]]:
    """For each folder, all that it may use. A folder can only use those above it in the table."""
    text = (ROOT / "docs" / "architecture.md").read_text()
    allowed: dict[str, set[str]] = {}
    for name, uses in re.findall(r"^\| `(?:src/)?(\w+)` \|.*\|([\w, ]*)\|$", text, re.MULTILINE):
        used = re.findall(r"\w+", uses)
        if set(used) - set(allowed):
            sys.exit(f"docs/architecture.md: {name} uses a folder that is not listed before it")
        allowed[name] = {name}.union(*(allowed[other] for other in used))
    return allowed


def faults_in(folder: Path, allowed: set[str]) -> list[str]:
    return [f"{source.relative_to(ROOT)} may not include {header}"
            for source in sorted(folder.rglob("*.[ch]"))
            for header in re.findall(r'^#include "(\S+/\S+)"', source.read_text(), re.MULTILINE)
            if header.split("/")[0] not in allowed]


def main() -> None:
    table = read_table()
    folders = [path for path in (ROOT / "src").iterdir() if path.is_dir()] + [ROOT / "emulator"]
    faults = [f"docs/architecture.md: the table and the tree disagree about {name}"
              for name in set(table) ^ {folder.name for folder in folders}]
    for folder in folders:
        faults += faults_in(folder, table.get(folder.name, set()))
    for folder in ROOT / "cli", ROOT / "examples", ROOT / "include":
        faults += faults_in(folder, set())
    sys.exit("\n".join(faults) or None)


main()
