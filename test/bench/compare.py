#!/usr/bin/env python3
"""Print the findings on a folder that the work tree adds to a revision's, and removes."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from timing import WARPLINT

ROOT = Path(__file__).resolve().parents[2]


def program_at(revision: str) -> Path:
    found = subprocess.run(["git", "-C", ROOT, "rev-parse", "--verify", "--quiet",
                            f"{revision}^{{commit}}"], capture_output=True, text=True)
    if found.returncode != 0:
        sys.exit(f"Git does not know the revision '{revision}'")
    tree = ROOT / "build/revisions" / found.stdout.strip()
    if not (tree / "build/bin/warplint").exists():
        tree.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", tree.name])
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        subprocess.run([tree / "dev", "build"], check=True)
    return tree / "build/bin/warplint"


def findings(program: str, folder: Path, options: list[str]) -> dict[tuple[str, ...], str]:
    run = subprocess.run([program, "--format=json", *options], cwd=folder, capture_output=True)
    if not run.stdout:
        sys.exit(run.stderr.decode())
    report = json.loads(run.stdout)
    found: dict[tuple[str, ...], str] = {
        (one["file"], f"{one['line']:9}:{one['column']:9}", one["check"]): (
            "{file}:{line}:{column}: {severity}: {message} [{check}]".format(**one))
        for one in report["findings"]}
    return found | {(file["path"], "", "files not complete"): f"{file['path']}: {file['status']}"
                    for file in report["files"] if file["status"] != "complete"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("revision")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for warplint")
    args = parser.parse_args()
    if not args.folder.is_dir():
        parser.error(f"'{args.folder}' is not a folder")
    old, new = (findings(program, args.folder, args.options)
                for program in (str(program_at(args.revision)), WARPLINT))
    counts: Counter[tuple[str, str]] = Counter()
    for key in sorted(old | new):
        for sign, own, other in ("-", old, new), ("+", new, old):
            if key in own and own[key] != other.get(key):
                print(sign, own[key])
                counts[key[2], sign] += 1
    for check in sorted({check for check, _ in counts}):
        print(f"{check}: +{counts[check, '+']} -{counts[check, '-']}", file=sys.stderr)
    print(f"{len(old)} before, {len(new)} now", file=sys.stderr)


if __name__ == "__main__":
    main()
