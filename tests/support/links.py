"""links.py FOLDER: each relative link in its Markdown files leads to a file there."""

import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


links = [
    (page, target)
    for page in Path(sys.argv[1]).rglob("*.md")
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", prose(page))
]
assert len(links) > 10, links
dead = [f"{page}: {target}" for page, target in links if not (page.parent / target).exists()]
assert not dead, dead
