"""Usage: exits.py STATUS COMMAND... Fails unless the command exits with that status."""

import subprocess
import sys

actual = subprocess.run(sys.argv[2:], check=False).returncode
if actual != int(sys.argv[1]):
    sys.exit(f"exit status {actual}, not {sys.argv[1]}")
