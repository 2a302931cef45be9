#!/usr/bin/env python3
"""Plant one fault at a time in a folder's CUDA code, and count how many warplint finds.

A mutant is found if a check of the fault's kind reports something in the mutated function that it
did not report before. docs/accuracy.md has the rules for choosing sites.
"""
import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from faults import KINDS, Mutant, mutants_of

ROOT = Path(__file__).resolve().parents[2]
SUFFIXES = (".cu", ".cuh", ".cpp", ".h")
SITES_A_JOB = 20
Site = tuple[Path, Mutant]


def lint(program: str, file: Path, kinds: list[str], flags: list[str]) -> list[Any]:
    checks = ",".join(sorted({check for kind in kinds for check in KINDS[kind].checks}))
    command = [program, "--format=json", f"--checks={checks}", str(file), "--", *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if not run.stdout:
        sys.exit(run.stderr)
    findings: list[Any] = json.loads(run.stdout)["findings"]
    return findings


def is_found(mutant: Mutant, file: Path, before: list[Any], after: list[Any]) -> bool:
    kind = KINDS[mutant.kind]

    def key(finding: Any, place: Any) -> tuple[str, str, int, str]:
        own = place if kind.of_extensions or kind.is_habit else finding
        return finding["check"], own["file"], own["line"], finding["severity"]

    known = {key(one, place) for one in before for place in [one, *one["notes"]]}
    return any(
        one["check"] in kind.checks and key(one, place) not in known
        and place["file"] == str(file) and place["line"] in mutant.function
        for one in after for place in [one, *one["notes"]])


def entry_of(file: Path, includes: dict[Path, list[str]]) -> Path:
    """The file itself, or the nearest source that it is a fragment of."""
    includers = [other for other, names in includes.items() if file.name in names]
    if not includers:
        return file
    nearest = max(includers, key=lambda other: len(os.path.commonpath([other, file])))
    rest = {other: names for other, names in includes.items() if other != nearest}
    return entry_of(nearest, rest)


def choose(folder: Path, kinds: list[str], most: int) -> dict[Path, list[Site]]:
    """All mutants of each kind, or `most` of them at even steps, by the file to lint."""
    texts = {file.relative_to(folder): file.read_text(encoding="latin-1")
             for file in sorted(folder.rglob("*")) if file.suffix in SUFFIXES and file.is_file()}
    includes = {file: re.findall(r'^\s*#\s*include\s*["<](?:.*/)?(.*)[">]', text, re.MULTILINE)
                for file, text in texts.items()}
    chosen: dict[Path, list[Site]] = {}
    for kind in kinds:
        files = [file for file in texts if file.suffix == ".cu"
                 or KINDS[kind].of_extensions or KINDS[kind].of_order]
        sites = [(file, mutant) for file in files for mutant in mutants_of(texts[file], kind)]
        # A header that no source includes is in no build.
        if KINDS[kind].of_order:
            sites = [site for site in sites if entry_of(site[0], includes).suffix == ".cu"]
        count = min(len(sites), most)
        for step in range(count):
            site = sites[step * len(sites) // count]
            entry = entry_of(site[0], {file: includes[file] for file in files})
            chosen.setdefault(entry, []).append(site)
    return chosen


def measure(args: argparse.Namespace, scratch: Path, entry: Path, sites: list[Site]) -> list[bool]:
    # A lint follows calls into other files, so each thread mutates a copy of its own.
    copy = scratch / str(threading.get_ident())
    if not copy.exists():
        shutil.copytree(args.folder, copy, ignore=shutil.ignore_patterns(".git"))
        (copy / ".git").mkdir()
    before = lint(args.warplint, copy / entry, [mutant.kind for _, mutant in sites], args.flags)
    results = []
    for name, mutant in sites:
        file = copy / name
        source = file.read_bytes()
        file.write_text(mutant.source, encoding="latin-1")
        after = lint(args.warplint, copy / entry, [mutant.kind], args.flags)
        file.write_bytes(source)
        results.append(is_found(mutant, file, before, after))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("flags", nargs="*", help="compiler flags, after --")
    parser.add_argument("--kinds", type=lambda text: text.split(","), default=list(KINDS),
                        help="some of " + ",".join(KINDS))
    parser.add_argument("--most", type=int, default=250, help="mutants of one kind")
    parser.add_argument("--warplint", default=str(ROOT / "build/bin/warplint"))
    parser.add_argument("--list", action="store_true", help="print each mutant's outcome")
    args = parser.parse_args()
    if not args.folder.is_dir():
        parser.error(f"{args.folder} is not a folder")
    if unknown := set(args.kinds) - set(KINDS):
        parser.error(f"unknown kinds: {', '.join(sorted(unknown))}")
    made: Counter[str] = Counter()
    found: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        chosen = choose(args.folder, args.kinds, args.most)
        jobs = [(entry, sites[first:first + SITES_A_JOB]) for entry, sites in chosen.items()
                for first in range(0, len(sites), SITES_A_JOB)]
        outcomes = pool.map(lambda job: measure(args, Path(scratch).resolve(), *job), jobs)
        for (_, sites), results in zip(jobs, outcomes):
            for (file, mutant), outcome in zip(sites, results):
                made[mutant.kind] += 1
                found[mutant.kind] += outcome
                if args.list:
                    print("found" if outcome else "missed", mutant.kind,
                          f"{file}:{mutant.line}", flush=True)
    for kind in args.kinds:
        share = f" ({found[kind] / made[kind]:.0%})" if made[kind] else ""
        print(f"{kind}: {found[kind]} of {made[kind]}{share}")


if __name__ == "__main__":
    main()
