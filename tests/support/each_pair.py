"""each_pair.py FILE FOLDER: validates each `#--- name` section, which has both sides as «a¦b»."""

import re
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[2])
folder.mkdir(exist_ok=True)
_, *parts = re.split(r"(?m)^#--- (.*)\n", Path(sys.argv[1]).read_text("utf-8"))
for name, text in zip(parts[::2], parts[1::2], strict=True):
    files = [folder / f"{name}.{side}.ll" for side in ("before", "after")]
    for file, group in zip(files, (r"\1", r"\2"), strict=True):
        file.write_text(re.sub("(?s)«(.*?)¦(.*?)»", group, text), "utf-8")
    done = subprocess.run(["pebble", "validate", *files], capture_output=True, text=True)
    print(name, done.stdout + done.stderr)
