"""two_sides.py FILE PREFIX: writes PREFIX.before.ll with the `a` of each «a¦b», and .after.ll."""

import re
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text("utf-8")
for side, group in [("before", r"\1"), ("after", r"\2")]:
    Path(f"{sys.argv[2]}.{side}.ll").write_text(re.sub("«(.*?)¦(.*?)»", group, text), "utf-8")
