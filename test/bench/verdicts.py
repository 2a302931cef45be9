#!/usr/bin/env python3
"""Print how many kernels and accesses have a verdict, from `warplint --format=json --verdicts`."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

WORST_FIRST = ["violated", "unknown", "holds"]
NO_SIZE = "the size of its buffer is out of sight"


def worst_by_place(verdicts: list[Any]) -> list[Any]:
    worst: dict[tuple[str, int, int], Any] = {}
    for one in sorted(verdicts, key=lambda one: WORST_FIRST.index(one["verdict"])):
        worst.setdefault((one["file"], one["line"], one["column"]), one)
    return list(worst.values())


def show(title: str, verdicts: list[Any], reasons: int) -> None:
    counts = Counter(one["verdict"] for one in verdicts)
    share = (len(verdicts) - counts["unknown"]) / max(len(verdicts), 1)
    print(f"{title}: {counts['holds']} hold and {counts['violated']} are violated, "
          f"of {len(verdicts)} ({share:.0%})")
    unknown = Counter(one["reason"] for one in verdicts if one["verdict"] == "unknown")
    for reason, count in unknown.most_common(reasons):
        print(f"  {count:5} {reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("findings", type=Path)
    parser.add_argument("--reasons", type=int, default=0, help="list this many of the commonest")
    args = parser.parse_args()
    files = json.loads(args.findings.read_text())["files"]
    kernels = [one for file in files for one in file.get("kernel_verdicts", [])]
    show("races, by kernel", worst_by_place([one for one in kernels if one["check"] == "races"]),
         args.reasons)
    accesses = [one for file in files for one in file.get("verdicts", [])
                if one["check"] in ("cuda-out-of-bounds", "cuda-missing-bounds-check")]
    unsized = {(one["file"], one["line"], one["column"]) for one in accesses
               if one.get("reason") == NO_SIZE}
    sized = [one for one in worst_by_place(accesses)
             if (one["file"], one["line"], one["column"]) not in unsized]
    show("bounds, by access to a buffer of known size", sized, args.reasons)


if __name__ == "__main__":
    main()
