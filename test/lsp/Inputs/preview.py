"""While a linked file keeps an analysis waiting, the open file's own findings are shown."""

import fcntl
import subprocess
from pathlib import Path

from lsp_client import Client

OPTIONS = ["--no-toolkit", "--cache-dir=cache", "--checks=cuda-invalid-launch,cuda-unchecked-call"]
LAUNCH = """#include "launch.h"
__global__ void work() {}
void launch(int threads) { work<<<1, threads>>>(); }
"""
FORGETFUL = LAUNCH + "void stop() { cudaDeviceReset(); }\n"
path = Path("launch.cu").resolve()


def codes():
    return sorted(diagnostic["code"] for diagnostic in client.diagnostics(path))


Path("launch.h").write_text("void launch(int threads);\n")
path.write_text(LAUNCH)
subprocess.run(["warplint", *OPTIONS, path], check=True)
Path("main.cu").write_text(
    '#include <stdio.h>\n#include "launch.h"\nint main() { launch(2048); }\n')
client = Client(["warplint", "lsp", *OPTIONS], Path.cwd())

# The open file has its preambles, and the caller cannot get its own.
with open("cache/preambles/lock", "w") as lock:
    fcntl.lockf(lock, fcntl.LOCK_EX)
    client.set_text(path, LAUNCH)
    assert codes() == ["preview"]
    client.set_text(path, FORGETFUL)
    assert codes() == ["cuda-unchecked-call", "preview"]
assert codes() == ["cuda-invalid-launch", "cuda-unchecked-call"]
assert client.stop() == 0
