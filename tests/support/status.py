"""status.py STATUS COMMAND...: runs the command, with stderr on stdout, and checks its status."""

import subprocess
import sys

found = subprocess.run(sys.argv[2:], stderr=subprocess.STDOUT).returncode
assert found == int(sys.argv[1]), f"the status is {found}"
