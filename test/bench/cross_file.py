#!/usr/bin/env python3
"""Plant one fault at a time whose cause and effect may lie in different files of a project.

A mutant is found if naming the mutated file gives a finding of the fault's kind that it did not
give before. docs/accuracy.md has the rules for choosing sites.
"""
import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from faults import BOUNDS, guards
from syntax import Edit, arguments, closing, code_of, functions, statements

ROOT = Path(__file__).resolve().parents[2]
SUFFIXES = (".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp")
ALLOCATE, RELEASE = r"\b(?:cuda|gpu)Malloc\w*\s*\(", r"\b(?:cuda|gpu)Free\w*\s*\("
CHECKS = {
    "shrink": [*BOUNDS, "cuda-size-mismatch"],
    "free": ["cuda-memory-leak"],
    "block": ["cuda-invalid-launch"],
    "guard": BOUNDS,
}


@dataclass
class Wrapper:
    """A short function of the project that calls the runtime's allocator or its release."""
    call: str
    size: int | None


def wrappers(codes: list[str], runtime: str) -> Iterator[Wrapper]:
    everything = "\n".join(codes)
    for code in codes:
        for start, end, _ in functions(code):
            head = re.search(r"(\w+)\s*\(", code[start:end])
            if (not head or code.count("\n", start, end) > 30 or "~" in code[start:end][:head.end()]
                    or not re.search(runtime, code[start:end])):
                continue
            parameters = arguments(code, start + head.end() - 1)
            sizes = [index for index, one in enumerate(parameters)
                     if re.search(r"\b(size_t|int)\s+\w+$", one)]
            call = rf"\b{head[1]}"
            owners = re.findall(r"\b(?:class|struct)\s+(\w+)\s*\{", code[:start])
            if owners and code.count("{", 0, start) > code.count("}", 0, start):
                declaration = rf"\b{owners[-1]}\b(?:<[\w\s]*>)?\s+(\w+)\s*;"
                objects = set(re.findall(declaration, everything))
                call = rf"\b(?:{'|'.join(sorted(objects))})\.{head[1]}"
            yield Wrapper(call, sizes[0] if sizes else None)


class Sites:
    def __init__(self, codes: list[str]) -> None:
        self.allocators = {one.call: one.size for one in wrappers(codes, ALLOCATE)}
        self.releases = "|".join([r"(?:cuda|gpu)Free(?:Host)?",
                                  *sorted({one.call for one in wrappers(codes, RELEASE)
                                           if one.size is None})])
        block = r"<<<[^;]*?,\s*([A-Za-z_]\w*)\s*(?:,[^;]*)?>>>"
        self.blocks = {match for code in codes for match in re.findall(block, code)}

    def shrink(self, body: str) -> Iterator[Edit]:
        for call, size in self.allocators.items():
            for match in re.finditer(rf"{call}\s*\(", body) if size is not None else []:
                values = arguments(body, match.end() - 1)
                if size is not None and size < len(values) and match.start() > body.find("{"):
                    values[size] = f"({values[size]}) / 2"
                    yield match.end(), closing(body, match.end() - 1), ", ".join(values)

    def free(self, body: str) -> Iterator[Edit]:
        for start, end in statements(body, self.releases):
            yield start, end, ""
        for match in re.finditer(rf"(?<=\))\s*((?:{self.releases})\s*\()", body):
            yield match.start(1), closing(body, match.end() - 1) + 1, ""

    def block(self, source: str) -> Iterator[Edit]:
        for match in re.finditer(r"(?:#\s*define\s+(\w+)\s+|\bconst\s+int\s+(\w+)\s*=\s*)(\d+)\b",
                                 source):
            if (match[1] or match[2]) in self.blocks and 32 <= int(match[3]) <= 1024:
                yield match.start(3), match.end(3), "2048"

    def of(self, kind: str, source: str, code: str) -> Iterator[Edit]:
        if kind == "block":
            yield from self.block(source)
            return
        find = {"shrink": self.shrink, "free": self.free, "guard": guards}[kind]
        for first, last, on_device in functions(code):
            if on_device == (kind == "guard"):
                for start, end, text in sorted(set(find(code[first:last]))):
                    yield first + start, first + end, text


def lint(program: str, file: Path, folder: Path, kind: str) -> set[tuple[str, str, int, str]]:
    run = subprocess.run([program, "--format=json", str(file)], cwd=folder, capture_output=True,
                         text=True, check=False)
    if not run.stdout:
        sys.exit(run.stderr)
    return {(one["check"], one["file"], one["line"], one["severity"])
            for one in json.loads(run.stdout)["findings"] if one["check"] in CHECKS[kind]}


def is_found(program: str, folder: Path, kind: str, file: Path, edit: Edit) -> bool:
    before = lint(program, file, folder, kind)
    source = (folder / file).read_bytes()
    start, end, text = edit
    # Every line keeps its number.
    text = text.replace("\n", " ") + "\n" * source.count(b"\n", start, end)
    (folder / file).write_bytes(source[:start] + text.encode("latin-1") + source[end:])
    after = lint(program, file, folder, kind)
    (folder / file).write_bytes(source)
    return bool(after - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=list(CHECKS), default=list(CHECKS))
    parser.add_argument("--most", type=int, default=20, help="mutants of one kind")
    parser.add_argument("--warplint", default=str(ROOT / "build/bin/warplint"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch).resolve() / "copy"
        shutil.copytree(args.folder, copy, ignore=shutil.ignore_patterns(".git"))
        (copy / ".git").mkdir()
        sources = {file.relative_to(copy): file.read_bytes().decode("latin-1")
                   for file in sorted(copy.rglob("*")) if file.suffix in SUFFIXES}
        codes = {file: code_of(source) for file, source in sources.items()}
        sites = Sites(list(codes.values()))
        for kind in args.kinds:
            edits = [(file, edit) for file, source in sources.items()
                     for edit in sites.of(kind, source, codes[file])]
            count, found = min(len(edits), args.most), 0
            for step in range(count):
                file, edit = edits[step * len(edits) // count]
                outcome = is_found(args.warplint, copy, kind, file, edit)
                found += outcome
                line = sources[file].count("\n", 0, edit[0]) + 1
                print("found" if outcome else "missed", kind, f"{file}:{line}", flush=True)
            print(f"{kind}: {found} of {count}, from {len(edits)} sites", flush=True)


if __name__ == "__main__":
    main()
