"""Loads a page in headless Chromium, and says what it shows: page.py FILE"""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as profile:
    command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command += [f"--user-data-dir={profile}", "--dump-dom", Path(sys.argv[1]).as_uri()]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    page = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
body = re.sub(r"(?s)<script.*?</script>", "", page)
print("charts:", body.count('class="js-plotly-plot"'))
print("options:", *map(html.unescape, re.findall(r"<option>(.*?)</option>", body)))
print("bold elements:", len(re.findall(r"<b>|font-weight:\s*bold", body)))
