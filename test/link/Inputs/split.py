"""Split each program that has a `main` into several files, and fail unless the findings stay.

Usage: split.py FOLDER...

Every line keeps its number: a header has the program less the bodies of its functions, and each
source has some of those. Kernels, device functions, `main`, the other functions and the
classes that nothing else names part ways.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from syntax import closing, code_of

SHARED_HEADERS = Path(__file__).parents[2] / "Inputs"
STAYS = re.compile(r"\b(template|inline|__forceinline__|constexpr|namespace|auto|operator)\b|=")
TYPES = re.compile(r"\s*(struct|class|union|enum|typedef|using|extern|template|static_assert)\b")


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def declarations(code: str) -> Iterator[tuple[int, int, int]]:
    """The start of each outermost declaration, the end of its head, and its own end."""
    start = 0
    while mark := re.compile(r"[;{]").search(code, start):
        end = closing(code, mark.start()) + 1 if mark[0] == "{" else mark.end()
        yield end - len(code[start:end].lstrip()), mark.start(), end
        start = end


def file_for(head: str, number: int) -> str:
    for word, name in (r"\bmain\b", "main"), ("__global__", "kernels"), ("__device__", "device"):
        if re.search(word, head):
            return f"{name}.cu"
    return f"host{number % 3}.cu"


def split(source: str) -> dict[str, str]:
    source = "\n" + source
    code = code_of(source)
    files = {"program.h": source}
    for number, (start, middle, end) in reversed(list(enumerate(declarations(code)))):
        head = code[start:middle]
        text = re.sub(r"^static\b", " " * 6, source[start:end])
        stays = source[start:end]
        is_function = code[middle] == "{" and re.search(r"\)\s*(const\s*)?$", head)
        record = re.match(r"(?:struct|class)\s+(\w+)\s*$", head) if code[middle] == "{" else None
        if record and not re.search(rf"\b{record[1]}\b", code[:start] + code[end:]):
            own = files.get("classes.cu", blank(source))
            files["classes.cu"] = own[:start] + text + ";" + own[end + 1:]
            stays = blank(text)
        elif is_function and not STAYS.search(head) and "__host__" not in head:
            name = file_for(head, number)
            own = files.get(name, blank(source))
            files[name] = own[:start] + text + own[end:]
            is_member = re.search(r"::\s*~?\w+\s*\(", head)
            stays = (blank(text) if is_member
                     else text[:middle - start] + ";" + blank(text[middle - start:]))
        elif is_function and not re.search(r"\b(template|inline|__forceinline__)\b", head):
            stays = "inline " + text
        elif head and not (TYPES.match(head) or re.search(r"^[^=]*\(|\b(const|namespace)", head)):
            stays = "inline " + text
        files["program.h"] = files["program.h"][:start] + stays + files["program.h"][end:]
    return {name: text if name == "program.h" else '#include "program.h"' + text
            for name, text in files.items()}


def findings_of(files: dict[str, str], flags: list[str]) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".git").mkdir()
        for name, text in files.items():
            Path(folder, name).write_text(text)
        command = ["warplint", "--format=json", "-j1", "--", f"-I{SHARED_HEADERS}", *flags]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    report = json.loads(run.stdout)
    worst = max((file["status"] != "complete" for file in report["files"]), default=True)
    return {f"complete: {not worst}"}.union(*map(places_of, report["findings"]))


def places_of(one: dict[str, Any]) -> set[str]:
    """Unchecked launches are told once a file, so which of them leads depends on the split."""
    if (one["check"], one["severity"]) != ("cuda-unchecked-launch", "advice"):
        return {f"{one['line'] - 1}: {one['severity']}: {one['message']} [{one['check']}]"}
    others = [note for note in one["notes"] if note["message"].endswith("either")]
    return {f"{place['line'] - 1}: an unchecked launch" for place in [one, *others]}


def differences(path: Path) -> list[str]:
    source = path.read_text()
    flags = " ".join(re.findall(r"^// flags: (.*)", source, re.MULTILINE)).split()
    whole = findings_of({"program.cu": "\n" + source}, flags)
    parts = findings_of(split(source), flags)
    return [f"{path}: {'lost' if one in whole else 'gained'} {one}"
            for one in sorted(whole ^ parts)]


def main() -> None:
    programs = [path for folder in sys.argv[1:] for path in sorted(Path(folder).rglob("*.cu"))
                if re.search(r"^int main\(", path.read_text(), re.MULTILINE)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(differences, programs))
    print(f"{results.count([])} of {len(programs)} programs keep their findings")
    sys.exit("\n".join(line for lines in results for line in lines) or None)


if __name__ == "__main__":
    main()
