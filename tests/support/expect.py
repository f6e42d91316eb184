"""expect.py STATUS FILE COMMAND...: the command exits so, and prints exactly the file.

That is on stderr for status 2, and else on stdout. The other stream stays empty.
"""

import subprocess
import sys
from pathlib import Path

status, expected, *command = sys.argv[1:]
done = subprocess.run(command, capture_output=True, encoding="utf-8")
text = Path(expected).read_text("utf-8")
wanted = (int(status), *(("", text) if status == "2" else (text, "")))
found = (done.returncode, done.stdout, done.stderr)
assert found == wanted, f"\nwanted {wanted}\nfound  {found}"
