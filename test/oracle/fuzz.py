#!/usr/bin/env python3
"""Generate programs, run them natively, and fail if the evaluator gets a value wrong."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from programs import Program

INPUTS = Path(__file__).resolve().parent / "Inputs"
NATIVE = ["-std=c++17", "-w", "-DNDEBUG", "-DNATIVE", f"-I{INPUTS}", "-fsanitize-trap=all",
          "-fsanitize=signed-integer-overflow,float-cast-overflow"]
BATCH = 250


def run(*command: str | Path, given: str = "") -> str:
    done = subprocess.run(command, input=given, capture_output=True, text=True, timeout=900)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} ended with {done.returncode}:\n{done.stderr[:3000]}")
    return done.stdout


def judge_batch(args: argparse.Namespace, work: Path, numbers: range) -> tuple[Counter[str], str]:
    programs = [Program(f"{args.seed}/{number}", f"p{number}") for number in numbers]
    sources = {program.entry: program.lines() for program in programs}
    table = ", ".join(f'{{"{one.entry}", {one.entry}, {int(one.is_kernel)}}}' for one in programs)
    lines = ['#include "prelude.h"', *(line for source in sources.values() for line in source),
             "#ifdef NATIVE", "struct Program { const char *a; void (*b)(int, int); bool c; };",
             f"extern const Program programs[] = {{{table}, {{}}}};", "#endif"]
    source, native = work / f"{numbers.start}.cu", work / str(numbers.start)
    source.write_text("\n".join(lines) + "\n")
    try:
        run(args.compiler, *NATIVE, "-include-pch", work / "prelude.pch", work / "native.o",
            "-x", "c++", source, "-o", native)
        *faults, totals = run(args.judge, source, INPUTS, given=run(native)).splitlines()
    except RuntimeError as error:
        return Counter(failures=1), f"programs {numbers.start} to {numbers.stop - 1}: {error}\n"
    source.unlink()
    native.unlink()
    report = {}
    for fault in reversed(faults):
        _, name, line, what = fault.split(" ", 3)
        report[name] = "\n".join([f"{name}: {lines[int(line) - 1].strip()} {what}",
                                  *sources[name], "", ""])
    counts = Counter(dict(zip(["exact", "opaque", "wrong"], map(int, totals.split()[1:]))))
    return counts + Counter(programs=len(report)), "".join(sorted(report.values(), key=len)[:3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first program")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--least-exact", type=float, default=85, metavar="PERCENT")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--judge", required=True)
    parser.add_argument("--compiler", required=True, help="a clang++")
    args = parser.parse_args()
    end = args.first + args.programs
    batches = [range(start, min(start + BATCH, end)) for start in range(args.first, end, BATCH)]
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(args.jobs) as pool:
        work = Path(folder)
        run(args.compiler, *NATIVE, "-fpch-instantiate-templates", "-x", "c++-header",
            INPUTS / "prelude.h", "-o", work / "prelude.pch")
        run(args.compiler, *NATIVE, "-c", INPUTS / "native.cpp", "-o", work / "native.o")
        for counts, report in pool.map(partial(judge_batch, args, work), batches):
            total += counts
            print(report, end="", flush=True)
    values = total["exact"] + total["opaque"] + total["wrong"]
    share = 100 * total["exact"] / max(values, 1)
    print(f"{args.programs} programs, {values} values: {share:.1f}% exact, "
          f"{total['wrong']} wrong in {total['programs']} programs")
    sys.exit(1 if total["wrong"] or total["failures"] or share < args.least_exact else 0)


if __name__ == "__main__":
    main()
