"""Lint a file, and fail unless its findings are exactly those that its comments expect.

Usage: verify.py [WARPLINT OPTIONS] FILE [-- FLAGS]

    // error: TEXT, // warning: TEXT, // advice: TEXT   a finding on this line, with TEXT in it
    // note: TEXT                                       a note on this line, with TEXT in it
    // quiet                                            a case that is meant to give no finding
    // quiet: holds                                     every verdict on this line is a proof
    // quiet: EXEMPTION-NAME                            that exemption keeps this line quiet
    // quiet: unknown TEXT                              a verdict here is unknown, because of TEXT
    // status: partial                                  the file's status, if not complete

A line may have several, each after its own `//`. No check may say that a place holds where it has
a finding.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

MARKER = re.compile(r"// (error|warning|advice|note|status|quiet): (.*?)\s*(?=//|$)")
SHARED_HEADERS = Path(__file__).parent / "Inputs"


def lint(arguments: list[str]) -> Any:
    flags = [f"-I{SHARED_HEADERS}"] if "--" in arguments else ["--", f"-I{SHARED_HEADERS}"]
    command = ["warplint", "--format=json", "--verdicts", *arguments, *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if not run.stdout:
        sys.exit(run.stderr)
    return json.loads(run.stdout)


def is_quiet_because(verdicts: list[Any], why: str) -> bool:
    if why == "holds":
        return {v["verdict"] for v in verdicts} == {"holds"}
    unknowns = [v for v in verdicts if v["verdict"] == "unknown"]
    if why.split()[0] == "unknown":
        text = why.removeprefix("unknown").strip()
        return any(v["kind"] != "exempt" and text in v["reason"] for v in unknowns)
    return any(v["kind"] == "exempt" and v["reason"].split(":")[0] == why for v in unknowns)


def false_proofs(report: Any) -> list[str]:
    def place(one: Any) -> list[Any]:
        return [one[key] for key in ("check", "file", "line", "column", "end_column")]

    proved = [place(v) for v in report["files"][0].get("verdicts", []) if v["verdict"] == "holds"]
    return [f"{f['line']}: {f['check']} has a finding, and holds"
            for f in report["findings"] if place(f) in proved and "probe" not in f]


def mismatches(report: Any) -> list[str]:
    [file] = report["files"]
    findings = [(f["file"], f["line"], f["severity"], f["message"]) for f in report["findings"]]
    notes = [(n["file"], n["line"], "note", n["message"])
             for finding in report["findings"] for n in finding["notes"]]
    problems = false_proofs(report)
    status = "complete"
    for number, line in enumerate(Path(file["path"]).read_text().splitlines(), 1):
        for kind, text in MARKER.findall(line):
            pool = notes if kind == "note" else findings
            matches = [x for x in pool if x[:3] == (file["path"], number, kind) and text in x[3]]
            if kind == "status":
                status = text
            elif kind == "quiet":
                here = [v for v in file.get("verdicts", [])
                        if (v["file"], v["line"]) == (file["path"], number)]
                if not is_quiet_because(here, text):
                    found = sorted({v.get("reason", v["verdict"]) for v in here})
                    problems.append(f"{number}: not quiet as '{text}'; the verdicts are {found}")
            elif matches:
                pool.remove(matches[0])
            else:
                nearby = [x[3] for x in notes if kind == "note" and x[1] == number]
                problems.append(f"{number}: missing {kind}: {text} {nearby or ''}")
    problems += [f"{line}: unexpected {kind}: {message}" for _, line, kind, message in findings]
    if file["status"] != status:
        problems.append(f"the status is {file['status']}: {file['reasons']}")
    return problems


if __name__ == "__main__":
    sys.exit("\n".join(mismatches(lint(sys.argv[1:]))) or None)
