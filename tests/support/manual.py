"""Runs the examples of a page in an empty folder: manual.py PAGE [--update] [--in-clone].

A block after a paragraph that ends in `NAME.SUFFIX`: is saved under that name. In a `console`
block, what follows `$ ` is run, and the lines after it must be its output, timings aside. An `sh`
block is run, and must succeed. With --in-clone the folder has links to the project's files.
"""

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"(?:`([\w/]+\.\w+|Makefile)`:\n\n)?^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
# How many candidates a search gets to depends on the timing of its threads.
TIMING = re.compile(r'\d+ candidates, [\d.]+ s|"seconds":[\d.e-]+')
# `make test` is what runs this, and it has built.
PRELUDE = 'make() { [ "$1" = test ] || command make --old-file=build "$@"; }\n'
ROOT = Path(__file__).resolve().parents[2]


def refreshed(block, folder):
    name, language, body = block.groups()
    if language == "console":
        runs = (f"$ {command}\n{output(command, folder)}" for command in COMMAND.findall(body))
        return block[0].replace(body, "".join(runs))
    if language == "sh":
        script = subprocess.run(["bash", "-ec", PRELUDE + body], cwd=folder, capture_output=True)
        if script.returncode:
            sys.exit(f"this fails:\n{body}{script.stderr.decode()}")
    if name:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(body, "utf-8")
    return block[0]


def output(command, folder):
    shell = ["bash", "-c", f"exec 2>&1; {command}"]
    text = subprocess.run(shell, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8").stdout
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


page = Path(sys.argv[1])
written = page.read_text("utf-8")
if not COMMAND.search(written) and "```sh" not in written:
    sys.exit(f"{page} has no example to run")
with tempfile.TemporaryDirectory(suffix=" with a space") as scratch:
    for entry in ROOT.iterdir() if "--in-clone" in sys.argv else []:
        (Path(scratch) / entry.name).symlink_to(entry)
    fresh = BLOCK.sub(lambda block: refreshed(block, Path(scratch)), written)
if "--update" in sys.argv:
    page.write_text(fresh, "utf-8")
elif stale := list(
    difflib.unified_diff(*(TIMING.sub("T", text).splitlines() for text in (written, fresh)))
):
    sys.exit(f"{page} is stale; run this again with --update:\n" + "\n".join(stale))
