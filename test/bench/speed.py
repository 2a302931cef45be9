#!/usr/bin/env python3
"""Compare warplint's CPU time on a folder's .cu files with a plain Clang parse of them."""

import argparse
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def cpu_seconds(command: list[str]) -> float:
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    subprocess.run(command, capture_output=True, check=False)
    return so_far() - before


def toolkit_folder() -> Path:
    nvcc = shutil.which("nvcc")
    if nvcc is None:
        sys.exit("a plain parse needs a CUDA toolkit, and nvcc is not on PATH")
    return Path(nvcc).parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("flags", nargs="*", help="-I and -D flags for both programs, after --")
    args = parser.parse_args()
    files = sorted(args.folder.rglob("*.cu"))
    if not files:
        sys.exit(f"there are no .cu files under {args.folder}")

    toolkit = toolkit_folder()
    clang = ["clang++-22", "-fsyntax-only", "--cuda-device-only", "--cuda-gpu-arch=sm_80",
             f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl", "-ferror-limit=0"]
    warplint = str(ROOT / "build/bin/warplint")
    commands = [
        command
        for file in files
        for command in ([*clang, *args.flags, str(file)], [warplint, str(file), "--", *args.flags])
    ]
    with ProcessPoolExecutor() as pool:
        seconds = list(pool.map(cpu_seconds, commands))
    parse, lint = seconds[0::2], seconds[1::2]

    print(f"{len(files)} files: plain parse {sum(parse):.1f} s, warplint {sum(lint):.1f} s, "
          f"ratio {sum(lint) / sum(parse):.2f}")
    print("slowest, against their parse:")
    for own, plain, file in sorted(zip(lint, parse, files), key=lambda row: row[1] - row[0])[:8]:
        print(f"  {own:5.2f} s {plain:5.2f} s  {file}")


if __name__ == "__main__":
    main()
