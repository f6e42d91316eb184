"""each_pair.py FILE FOLDER: validates each `#--- name` section, which has both sides as «a¦b»."""

import re
import subprocess
import sys
from pathlib import Path

import two_sides

folder = Path(sys.argv[2])
folder.mkdir(exist_ok=True)
_, *parts = re.split(r"(?m)^#--- (.*)\n", Path(sys.argv[1]).read_text("utf-8"))
for name, text in zip(parts[::2], parts[1::2], strict=True):
    files = two_sides.write(text, folder / name)
    done = subprocess.run(["pebble", "validate", *files], capture_output=True, text=True)
    print(name, done.stdout + done.stderr)
