#!/usr/bin/env python3
"""Time warplint beside a plain Clang parse, clang-tidy and clangd, on a copy of a folder."""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

from lsp_client import Client
from syntax import code_of, functions
from timing import WARPLINT, Cost, measure

PARTS = ["whole", "cores", "identity", "splits", "edit", "rerun", "peers", "heaviest", "editor"]
SHARE_OF_PHASE = {"preambles": "preambles", "parse": "parsing", "parse for fixes": "parsing",
                  "lowering": "lowering"}
SHARDS = 3
EDITS_IN_EDITOR = 3
HEADERS_IN_EDITOR = 3
EDITS_FOR_MEMORY = 1000


def toolkit_folder() -> Path:
    nvcc = shutil.which("nvcc")
    if nvcc is None:
        sys.exit("a plain parse needs a CUDA toolkit, and nvcc is not on PATH")
    return Path(nvcc).parent.parent


def edited(text: str, number: int) -> str:
    return f"{text}\nstatic int edit{number};\n"


def with_statement(text: str, statement: str) -> str:
    """At the start of the last host function, if there is one."""
    code = code_of(text)
    starts = [code.index("{", start) + 1 for start, _, on_device in functions(code)
              if not on_device]
    return text[:starts[-1]] + statement + text[starts[-1]:] if starts else text


def places_of(*costs: Cost) -> set[tuple[Any, ...]]:
    return {tuple(one[key] for key in ("file", "line", "column", "check", "severity", "message"))
            for cost in costs for one in json.loads(cost.output)["findings"]}


def findings_of(cost: Cost) -> Any:
    report = json.loads(cost.output)
    return report["findings"], [(file["path"], file["status"]) for file in report["files"]]


class Bench:
    def __init__(self, flags: list[str], sample: int, cache: Path) -> None:
        self.flags = flags
        self.cache = cache
        self.files = sorted(Path().rglob("*.cu"))
        if not self.files:
            sys.exit("there are no .cu files in that folder")
        self.sample = self.files[::max(1, len(self.files) // sample)][:sample]
        toolkit = toolkit_folder()
        self.clang_flags = ["--cuda-device-only", "--cuda-gpu-arch=sm_80", f"--cuda-path={toolkit}",
                            f"-isystem{toolkit}/include/cccl", "-ferror-limit=0", *flags]
        self.host_flags = [f"-isystem{toolkit}/include", *self.clang_flags[3:]]
        self.parses: dict[Path, Cost] = {}
        self.cold: Cost | None = None
        self.previews = 0

    def lint(self, files: list[Path], *options: str, define: str = "") -> Cost:
        return measure([WARPLINT, "--format=json", f"--cache-dir={self.cache}", *options,
                        *map(str, files), "--", *self.flags, *define.split()])

    def lint_cold(self, *options: str) -> Cost:
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.lint([], *options)

    def flags_for(self, file: Path) -> list[str]:
        if file.suffix == ".cu":
            return self.clang_flags
        return ["-xc" if file.suffix == ".c" else "-xc++", *self.host_flags]

    def plain(self, files: list[Path]) -> list[float]:
        due = [file for file in files if file not in self.parses]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.parses.update(zip(due, pool.map(measure, [
                ["clang++-22", "-fsyntax-only", *self.flags_for(file), str(file)]
                for file in due])))
        return [self.parses[file].cpu for file in files]

    def warm(self) -> Cost:
        self.cold = self.cold or self.lint_cold("--profile", "-j2")
        return self.cold

    def whole(self) -> None:
        cold = self.warm()
        sources = [Path(file["path"]) for file in json.loads(cold.output)["files"]]
        plain = sum(self.plain(sources))
        phases = [file.get("profile", {}).get("seconds", {})
                  for file in json.loads(cold.output)["files"]]
        shares: defaultdict[str, float] = defaultdict(float)
        for file in phases:
            for phase, seconds in file.items():
                shares[SHARE_OF_PHASE.get(phase, "analysis")] += seconds
        shares["the rest"] = cold.cpu - sum(shares.values())
        print(f"plain parse of {len(sources)} files: {plain:.1f} s; of the {len(self.files)} .cu "
              f"files: {sum(self.plain(self.files)):.1f} s")
        print(f"empty cache: {cold.cpu / plain:.2f};",
              ", ".join(f"{name} {shares[name] / plain:.2f}" for name in sorted(shares)))
        print(f"nothing changed: {self.lint([]).cpu / plain:.4f}")

    def cores(self) -> None:
        two = self.warm().wall
        print(f"two cores against one: {self.lint_cold('-j1').wall / two:.2f} times")

    def identity(self) -> None:
        def compare(change: str, files: list[Path], define: str = "") -> None:
            cached = findings_of(self.lint(files, define=define))
            uncached = findings_of(self.lint(files, "--no-cache", define=define))
            print(f"cached and uncached, {change}: {len(files)} files, {len(cached[0])} findings,",
                  "identical" if cached == uncached else "DIFFERENT")

        includes = [name for file in json.loads(self.warm().output)["files"]
                    for name in file["includes"]]
        compare("as it is", self.files)
        compare("with a define", self.sample, "-DNDEBUG")
        Path(".warplint.yaml").write_text("checks: '*'\narch: sm_90\n")
        compare("with a configuration", self.sample)
        Path(".warplint.yaml").unlink()
        if includes:
            header = Path(max(sorted(set(includes)), key=includes.count))
            text = header.read_bytes()
            header.write_bytes(b"#define __syncthreads() (void)0\n" + text)
            compare(f"with no barriers after {header.name}", self.sample)
            header.write_bytes(text)

    def splits(self) -> None:
        def compare(change: str, *options: str) -> None:
            whole = places_of(self.lint([]))
            parts = [self.cache / f"{shard}.json" for shard in range(1, SHARDS + 1)]
            for part in parts:
                part.write_bytes(self.lint([], f"--shard={part.stem}/{SHARDS}").output)
            merged = measure([WARPLINT, "merge", "--format=json", *map(str, parts)])
            sources = [Path(file["path"]) for file in json.loads(merged.output)["files"]]
            others = {"sharded": places_of(merged),
                      "file by file": places_of(*(self.lint([file]) for file in sources)),
                      **{option: places_of(self.lint([], option)) for option in options}}
            for name, places in others.items():
                print(f"{name}, {change}: {len(whole)} findings,",
                      "identical" if places == whole else f"DIFFERENT in {places ^ whole}")

        compare("as it is")
        texts = {file: file.read_text("latin-1") for file in self.sample}
        for file, text in texts.items():
            file.write_text(with_statement(text, "{ void *p; cudaMalloc(&p, 1); }"), "latin-1")
        compare(f"after edits to {len(texts)} functions", "--no-cache")
        for file, text in texts.items():
            file.write_text(text, "latin-1")

    def rerun(self) -> None:
        self.lint([])
        ratios = []
        for file, plain in zip(self.sample, self.plain(self.sample)):
            text = file.read_text("latin-1")
            file.write_text(with_statement(text, "{ int edit = 0; ++edit; }"), "latin-1")
            ratios.append(self.lint([]).cpu / plain)
            file.write_text(text, "latin-1")
            self.lint([])
        print(f"the folder after an edit to one function, over {len(ratios)} files: "
              f"median {median(ratios):.2f}, most {max(ratios):.2f}; "
              f"{sum(one > 1 for one in ratios)} above 1")

    def tidy(self, file: Path) -> Cost:
        return measure(["clang-tidy-22", "--checks=-*,readability-duplicate-include", str(file),
                        "--", *self.flags_for(file)])

    def heaviest(self) -> None:
        peaks = {Path(file["path"]): file.get("profile", {}).get("peak_mib", 0)
                 for file in json.loads(self.warm().output)["files"]}
        heavy = sorted(peaks, key=peaks.__getitem__)[-3:]
        tidy = max(self.tidy(file).peak_mib for file in heavy)
        print(f"heaviest worker: {peaks[heavy[-1]]} MiB ({heavy[-1].name}), "
              f"{peaks[heavy[-1]] / tidy:.2f} of clang-tidy's most on the three heaviest files")

    def edit(self) -> None:
        self.lint(self.sample)
        ratios, shares = [], []
        for file, plain in zip(self.sample, self.plain(self.sample)):
            text = file.read_text("latin-1")
            file.write_text(edited(text, 0), "latin-1")
            cost = self.lint([file], "--profile")
            file.write_text(text, "latin-1")
            seconds = json.loads(cost.output)["files"][0].get("profile", {}).get("seconds", {})
            ratios.append(cost.cpu / plain)
            shares.append(sum(seconds.values()) / plain)
        rest = median(ratio - share for ratio, share in zip(ratios, shares))
        print(f"after an edit, median of {len(ratios)} files: {median(ratios):.2f} (the file's own "
              f"parse and analysis {median(shares):.2f}, the project and other files {rest:.2f})")

    def peers(self) -> None:
        def both(file: Path) -> tuple[Cost, float]:
            tidy = self.tidy(file)
            with tempfile.TemporaryDirectory() as empty:
                return tidy, measure([WARPLINT, f"--cache-dir={empty}", str(file), "--",
                                      *self.flags]).peak_mib / tidy.peak_mib

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            tidy, memory = zip(*pool.map(both, self.sample))
        print(f"clang-tidy with one cheap check: "
              f"{sum(cost.cpu for cost in tidy) / sum(self.plain(self.sample)):.2f}")
        print(f"peak memory against clang-tidy's: median {median(memory):.2f}, most "
              f"{max(memory):.2f} ({self.sample[memory.index(max(memory))].name})")

    def latencies(self, client: Client, file: Path, edits: int) -> list[float]:
        text = file.read_text("latin-1")
        seconds = []
        for number in range(edits + 1):
            start = time.perf_counter()
            client.set_text(file.absolute(), edited(text, number))
            codes = [one.get("code") for one in client.diagnostics(file.absolute())]
            seconds.append(time.perf_counter() - start)
            self.previews += number > 0 and "preview" in codes
        return seconds[1:]

    def editor(self) -> None:
        def median_latency(command: list[str], files: list[Path]) -> float:
            client = Client(command, Path.cwd())
            seconds = []
            for file in files:
                seconds.append(median(self.latencies(client, file, EDITS_IN_EDITOR)))
                client.close(file.absolute())
            client.stop()
            return median(seconds)

        server = [WARPLINT, "lsp", f"--cache-dir={self.cache}", "--", *self.flags]
        headers = sorted(Path().rglob("*.cuh"), key=lambda header: header.stat().st_size)
        groups = {"files": self.sample, "of the largest headers": headers[-HEADERS_IN_EDITOR:]}
        own = {name: median_latency(server, files) for name, files in groups.items() if files}
        edits = EDITS_IN_EDITOR * sum(map(len, groups.values()))
        print(f"the first diagnostics were a preview after {self.previews} of {edits} edits")
        Path("compile_flags.txt").write_text("\n".join(["-xcuda", *self.clang_flags]))
        for name, seconds in own.items():
            clangd = median_latency(["clangd-22", "--background-index=false", "--clang-tidy=false"],
                                    groups[name])
            print(f"edit to diagnostics, median of {len(groups[name])} {name}: "
                  f"{seconds * 1000:.0f} ms, {seconds / clangd:.2f} of clangd's "
                  f"{clangd * 1000:.0f} ms")
        Path("tiny.cu").write_text("void wait() { cudaDeviceSynchronize(); }\n")
        client = Client(server, Path.cwd())
        resident = []
        for edits in 10, EDITS_FOR_MEMORY:
            self.latencies(client, Path("tiny.cu"), edits)
            status = Path(f"/proc/{client.process.pid}/status").read_text()
            resident.append(re.findall(r"VmRSS:\s*(\d+)", status)[0])
        client.stop()
        print(f"server memory: {resident[0]} KiB; {EDITS_FOR_MEMORY} edits later {resident[1]} KiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", default=",".join(PARTS), help="some of %(default)s")
    parser.add_argument("--sample", type=int, default=21,
                        help="files, evenly spaced, for what is measured file by file")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parser.parse_args(sys.argv[1:split])
    if not args.folder.is_dir() or not set(args.parts.split(",")) <= set(PARTS):
        parser.error(f"give a folder, parts from {','.join(PARTS)}, and -I and -D flags after --")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(shutil.copytree(args.folder, Path(scratch, "copy"), symlinks=True,
                                 ignore=shutil.ignore_patterns(".git", ".warplint.yaml")))
        Path(".git").mkdir()
        bench = Bench(sys.argv[split + 1:], args.sample, Path(scratch, "cache"))
        print("ratios are of CPU time, to a plain parse of the same files")
        for part in args.parts.split(","):
            getattr(bench, part)()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
