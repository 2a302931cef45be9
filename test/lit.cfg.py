"""Runs the files under test/ by their RUN lines."""
# flake8: noqa: F821 (lit defines `config` and `lit_config`)

import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

here = Path(__file__).parent
build = Path(lit_config.params.get("build", here.parent / "build"))
tools = lit_config.params.get("tools", "/usr/lib/llvm-22/bin")

config.name = "warplint"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test" / "lit")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), tools, os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["WARPLINT_CACHE_DIR"] = str(build / "test" / "cache")
# For the tests that build a fresh clone.
for name in "HOME", "CCACHE_DIR", "CMAKE_PREFIX_PATH", "WARPLINT_CONDA":
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.substitutions += [
    ("%verify", f"{sys.executable} {here / 'verify.py'}"),
    ("%exits", f"{sys.executable} {here / 'exits.py'}"),
    ("%python", sys.executable),
    ("%root", str(here.parent)),
]

doctor = subprocess.run([build / "bin/warplint", "doctor", here / "data"], capture_output=True)
if b"toolkit     CUDA" in doctor.stdout:
    config.available_features.add("toolkit")
if shutil.which("nvcc"):
    config.available_features.add("nvcc")
if shutil.which("nvcc") and b"GPU         NVIDIA" in doctor.stdout:
    config.available_features.add("gpu")
