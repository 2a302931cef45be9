#!/usr/bin/env python3
"""Generate kernels, run them natively, and fail if one that goes wrong is said to hold."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from fuzz import INPUTS, NATIVE, run
from kernels import Kernel

BATCH = 25
QUESTIONS = {"cuda-shared-race": "races", "cuda-global-race": "races",
             "cuda-out-of-bounds": "bounds", "races": "races", "bounds": "bounds"}


def held(verdicts: list[Any]) -> set[tuple[str, int]]:
    """The questions and lines on which every verdict is a proof."""
    def where(holds: bool) -> set[tuple[str, int]]:
        return {(QUESTIONS[one["check"]], one["line"]) for one in verdicts
                if one["check"] in QUESTIONS and (one["verdict"] == "holds") == holds}
    return where(True) - where(False)


def judge_batch(args: argparse.Namespace, work: Path, numbers: range) -> tuple[Counter[str], str]:
    lines = ['#include "threads.h"']
    spans = []
    for number in numbers:
        first = len(lines) + 1
        lines += Kernel(f"{args.seed}/{number}", f"k{number}").lines()
        spans.append(range(first, len(lines) + 1))
    runners = ", ".join(f"run_k{number}" for number in numbers)
    lines += ["#ifdef NATIVE", "using Runner = void(const int *, int, int);",
              f"extern Runner *const runners[] = {{{runners}, nullptr}};", "#endif"]
    source, native = work / f"{numbers.start}.cu", work / str(numbers.start)
    source.write_text("\n".join(lines) + "\n")
    run(args.compiler, *NATIVE, work / "threads.o", "-x", "c++", source, "-o", native)
    faults = {(question, int(line)) for question, line in map(str.split, run(native).splitlines())}
    lint = subprocess.run([args.warplint, "--format=json", "--verdicts", "--no-cache",
                           "--no-toolkit", "--checks=cuda-*-race,cuda-out-of-bounds", source,
                           "--", f"-I{INPUTS}"],
                          capture_output=True, text=True, check=False)
    [file] = json.loads(lint.stdout)["files"]
    kernels, accesses = held(file.get("kernel_verdicts", [])), held(file.get("verdicts", []))
    counts: Counter[str] = Counter(unsound=file["status"] == "failed")
    report = "".join(file["reasons"]) if counts["unsound"] else ""
    for span in spans:
        for question in "races", "bounds":
            wrong = [line for line in span if (question, line) in faults]
            is_proved = (question, span.start) in kernels
            counts[f"{question} {'wrong' if wrong else 'proved' if is_proved else 'open'}"] += 1
            if wrong and (is_proved or any((question, line) in accesses for line in wrong)):
                counts["unsound"] += 1
                report += f"{question} hold, but not natively on the marked lines:\n" + "".join(
                    f"{'!' if line in wrong else ' '} {lines[line - 1]}\n" for line in span)
    return counts, report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=5_000)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--least-proved", type=float, default=60, metavar="PERCENT",
                        help="of the kernels that never went wrong")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--warplint", default="warplint")
    parser.add_argument("--compiler", required=True, help="a clang++")
    args = parser.parse_args()
    batches = [range(start, min(start + BATCH, args.kernels))
               for start in range(0, args.kernels, BATCH)]
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(args.jobs) as pool:
        work = Path(folder)
        run(args.compiler, *NATIVE, "-O1", "-c", INPUTS / "threads.cpp", "-o", work / "threads.o")
        for counts, report in pool.map(partial(judge_batch, args, work), batches):
            total += counts
            print(report, end="", flush=True)
    fails = total["unsound"] > 0
    for question in "races", "bounds":
        wrong, proved, left = (total[f"{question} {kind}"] for kind in ("wrong", "proved", "open"))
        print(f"{question}: {wrong} kernels go wrong; of the other {proved + left}, {proved} hold")
        fails = fails or wrong == 0 or 100 * proved < args.least_proved * (proved + left)
    print(f"{total['unsound']} wrong proofs")
    sys.exit(1 if fails else 0)


if __name__ == "__main__":
    main()
