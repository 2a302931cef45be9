import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

root, scratch = (Path(name) for name in sys.argv[1:])
scratch.mkdir(parents=True, exist_ok=True)


def warplint(*arguments):
    return subprocess.run(["warplint", *arguments], capture_output=True, text=True).stdout


rows = [line.split(maxsplit=2) for line in warplint("checks").splitlines()]
assert len(rows) == len(list((root / "docs/checks").glob("*.md"))) > 0, \
    "a check has no page, or a page's check is not compiled in"
for name, group, summary in rows:
    stem = name.removeprefix("cuda-")
    page = warplint("explain", name)
    assert page == (root / f"docs/checks/{stem}.md").read_text(), name
    assert re.findall(r"^## (.*)", page, re.MULTILINE) == ["What", "Why", "Bad", "Good", "Limits"]
    row = f"| [{name}](docs/checks/{stem}.md) | {summary} |"
    assert row in (root / "README.md").read_text(), f"the README lacks {row}"

    bad, good = re.findall(r"```cuda\n(.*?)```", page, re.DOTALL)
    command = ["probe"] if "warplint probe" in summary else []
    if command and not shutil.which("nvcc"):
        print(f"skipped the examples of {name}, which need nvcc")
        continue
    checks = f"{name},cuda-unchecked-call" if "NOLINT" in bad else name
    for source, fires in (bad, True), (good, False):
        (scratch / "example.cu").write_text('#include "common.h"\n' + source)
        report = json.loads(warplint(*command, "--format=json", f"--checks={checks}",
                                     scratch / "example.cu", "--", f"-I{root}/test/Inputs"))
        assert report["files"][0]["status"] == "complete", (name, report["files"])
        assert bool(report["findings"]) == fires, (name, source)

    tests = (root / f"test/checks/{group}/{stem}.cu").read_text()
    firing = len(re.findall(r"// (?:error|warning|advice):", tests))
    assert tests.count("// quiet") >= firing > 0, f"{name} needs more quiet tests"
