"""Usage: man_pages.py SONDE MANDIR

Installs a man page for the command and for each subcommand. They are made from --help, so the two
cannot disagree."""

import os
import re
import subprocess
import sys
from pathlib import Path

STATUS = "0 on success, also with warnings; 1 after a failure; 2 for wrong usage."
OWN_STATUS = {
    "record": "That of the command that was run, or else: ",
    "stat": "That of the command that was run, or else: ",
    "diff": "3 if something grew by more than --fail-over allows, or else: ",
}


def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE)


def entries(pairs: list[tuple[str, str]]) -> str:
    return "\n".join(f".TP\n\\fB{escape(term)}\\fR\n{escape(text)}" for term, text in pairs)


def page(name: str, version: str, sections: dict[str, str]) -> str:
    heading = f'.TH {name.upper()} 1 "" "{version}" "sonde manual"\n.nh\n.ad l\n'
    return heading + "".join(f".SH {title}\n{text}\n" for title, text in sections.items() if text)


def command_sections(command: str, purpose: str, help_text: str) -> dict[str, str]:
    usage, *paragraphs, example = help_text.strip().split("\n\n")
    listing = "\n".join(text for text in paragraphs if text.lstrip().startswith("-"))
    return {
        "NAME": escape(f"sonde-{command} - {purpose}"),
        "SYNOPSIS": escape(usage.removeprefix("Usage: ")),
        "DESCRIPTION": "\n.PP\n".join(escape(text.strip()) for text in paragraphs
                                      if not text.lstrip().startswith("-")),
        "OPTIONS": entries(re.findall(r"^ +(-\S*(?: \S+)*)\s+(\S.*)", listing, re.MULTILINE)),
        "EXAMPLE": ".nf\n" + escape(example.removeprefix("Example:\n")) + "\n.fi",
        "EXIT STATUS": escape(OWN_STATUS.get(command, "") + STATUS),
        "SEE ALSO": ".BR sonde (1)",
    }


def main() -> None:
    def output(*arguments: str) -> str:
        return subprocess.check_output([sys.argv[1], *arguments], text=True)

    folder = Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"], sys.argv[2], "man1")
    folder.mkdir(parents=True, exist_ok=True)
    version = output("--version").strip()
    commands = re.findall(r"^  (\w+) +(.*)", output("--help"), re.MULTILINE)
    for command, purpose in commands:
        sections = command_sections(command, purpose, output(command, "--help"))
        (folder / f"sonde-{command}.1").write_text(page(f"sonde-{command}", version, sections))
    (folder / "sonde.1").write_text(page("sonde", version, {
        "NAME": escape("sonde - a profiler and tracer for Linux"),
        "SYNOPSIS": "sonde COMMAND [OPTION...]",
        "DESCRIPTION": "sonde counts, samples and traces programs, with the options and the file "
                       "format of perf.\nIts manual is in share/doc/sonde, under its prefix.",
        "COMMANDS": entries([(f"sonde-{command}(1)", purpose) for command, purpose in commands]),
        "EXIT STATUS": STATUS,
    }))


main()
