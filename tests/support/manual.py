"""Runs the examples of a page in an empty folder: manual.py PAGE [--update].

A block after a paragraph that ends in `NAME.SUFFIX`: is saved under that name. In a `console`
block, what follows `$ ` is run, and the lines after it must be its output, timings aside.
"""

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"(?:`(\w+\.\w+|Makefile)`:\n\n)?^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
# How many candidates a search gets to depends on the timing of its threads.
TIMING = re.compile(r'\d+ candidates, [\d.]+ s|"seconds":[\d.e-]+')


def refreshed(block, folder):
    name, language, body = block.groups()
    if language == "console":
        runs = (f"$ {command}\n{output(command, folder)}" for command in COMMAND.findall(body))
        return block[0].replace(body, "".join(runs))
    if name:
        (folder / name).write_text(body, "utf-8")
    return block[0]


def output(command, folder):
    shell = ["bash", "-c", f"exec 2>&1; {command}"]
    text = subprocess.run(shell, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8").stdout
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


page = Path(sys.argv[1])
written = page.read_text("utf-8")
if not COMMAND.search(written):
    sys.exit(f"{page} has no example to run")
with tempfile.TemporaryDirectory(suffix=" with a space") as scratch:
    fresh = BLOCK.sub(lambda block: refreshed(block, Path(scratch)), written)
if "--update" in sys.argv:
    page.write_text(fresh, "utf-8")
elif stale := list(
    difflib.unified_diff(*(TIMING.sub("T", text).splitlines() for text in (written, fresh)))
):
    sys.exit(f"{page} is stale; run this again with --update:\n" + "\n".join(stale))
