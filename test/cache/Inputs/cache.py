"""Whatever changes, and whatever happens to the cache, the report is that of a run without it."""

import json
import os
import re
import resource
import subprocess
import time
from pathlib import Path

COMMAND = ["warplint", "--no-toolkit", "--format=json", "--cache-dir=cache"]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def lint(*options, **settings):
    return subprocess.run([*COMMAND, *options], capture_output=True, text=True, **settings)


def expect(threads, *options, **settings):
    cached = lint(*options, **settings)
    assert cached.stdout == lint("--no-cache", *options).stdout, cached.stderr
    found = {one["evidence"]["threads"] for one in json.loads(cached.stdout)["findings"]
             if one["check"] == "cuda-partial-warp"}
    assert found == {threads}, found


def hits():
    return int(re.findall(r"(\d+) from the cache", lint("--profile").stderr)[0])


def entries(shelf="*"):
    return sorted(Path("cache").glob(f"{shelf}/llvmcache-*"))


USER = """// A comment of its own: NAME.
#include <cmath>
#include <shape.h>
#if __has_include("extra.h")
#include "extra.h"
#endif
#include <shape.h>
#ifndef EXTRA
#define EXTRA 0
#endif
int Counter::next() { return 1; }
__global__ void k() { Counter().next(); }
void NAME() { launch(k, threads + EXTRA); }
"""
SHAPE = """#pragma once
const int threads = 33;
struct Counter { __device__ int next(); };
template <typename Kernel> void launch(Kernel kernel, int block) { kernel<<<2, block>>>(); }
"""
Path(".git").mkdir()
write("include/shape.h", SHAPE)
for name in "ab":
    write(f"src/{name}.cu", USER.replace("NAME", name))
expect(33)
assert len(entries("preambles")) == 2 and hits() == 2
Path("include/shape.h").touch()
assert hits() == 2

before = entries("preambles")
write("src/a.cu", USER.replace("NAME", "renamed"))
assert hits() == 1 and entries("preambles") == before

stamp = Path("include/shape.h").stat()
write("include/shape.h", SHAPE.replace("33", "34"))
os.utime("include/shape.h", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
expect(34)
expect(35, "--", "-DEXTRA=1")
write(".warplint.yaml", "flags: -DEXTRA=2\n")
expect(36)
Path(".warplint.yaml").unlink()
write("src/extra.h", "#define EXTRA 3\n")
expect(37)
write("src/include/shape.h", SHAPE.replace("33", "40"))
expect(43)
write("src/extra.h", "#define EXTRA 4\nUndeclared broken;\n")
expect(44)
write("src/extra.h", '#include "later.h"\n')
expect(40)
write("elsewhere/later.h", "#define EXTRA 5\n")
expect(45)

for damage in lambda old: old[:len(old) // 2], lambda old: old[:-99] + b"?" * 99, lambda old: b"":
    for entry in entries():
        entry.write_bytes(damage(entry.read_bytes()))
    expect(45)
    assert hits() == 3

for delay in range(8):
    runs = [subprocess.Popen([*COMMAND, "--", f"-DROUND={delay}"], stdout=subprocess.PIPE,
                             stderr=subprocess.DEVNULL, text=True) for _ in range(3)]
    time.sleep(delay / 25)
    runs[0].kill()
    _, second, third = (run.communicate()[0] for run in runs)
    assert second == third == lint("--no-cache", "--", f"-DROUND={delay}").stdout


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


before = entries()
expect(45, "--", "-DFULL", preexec_fn=fill_disk)
assert entries() == before

write("cache/preambles/mine.txt", "")
expect(45, "--cache-size=8", "--", "-DSMALL")
assert 0 < sum(entry.stat().st_size for entry in entries()) <= 8 << 20
assert Path("cache/preambles/mine.txt").exists()

COMMAND[-1] = "--cache-dir=src/a.cu/below"
assert "going on without a cache" in lint().stderr
expect(45)
