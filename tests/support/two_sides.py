"""two_sides.py FILE PREFIX: writes PREFIX.before.ll with the `a` of each «a¦b», and .after.ll."""

import re
import sys
from pathlib import Path


def write(text, prefix):
    files = [Path(f"{prefix}.{side}.ll") for side in ("before", "after")]
    for file, group in zip(files, (r"\1", r"\2"), strict=True):
        file.write_text(re.sub("(?s)«(.*?)¦(.*?)»", group, text), "utf-8")
    return files


if __name__ == "__main__":
    write(Path(sys.argv[1]).read_text("utf-8"), sys.argv[2])
