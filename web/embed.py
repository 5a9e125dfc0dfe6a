"""Usage: embed.py OUTPUT PAGE STYLE SCRIPT...

Puts the viewer's files together, as the C arrays that come before and after a page's data."""

import base64
import hashlib
import sys
from pathlib import Path


def array(name: str, text: str) -> str:
    lines = ("".join(f"\\{byte:03o}" for byte in line.encode()) for line in text.splitlines(True))
    return f"const char {name}[] =\n" + "\n".join(f'"{line}"' for line in lines) + ";\n"


def main() -> None:
    output, page, style, *scripts = map(Path, sys.argv[1:])
    script = "'use strict';\n" + "\n".join(path.read_text("utf-8") for path in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    whole = page.read_text("utf-8").replace("@SCRIPT_HASH@", digest)
    head, tail = whole.replace("@STYLE@", style.read_text("utf-8")).split("@DATA@")
    tail = tail.replace("@SCRIPT@", script)
    output.write_text(array("page_head", head) + array("page_tail", tail))


main()
