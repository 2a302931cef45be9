"""Usage: action.py ROOT. Runs the GitHub action's own steps, as after a hit in its cache."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

action = yaml.safe_load(Path(sys.argv[1], "action.yml").read_text())


def run(**given):
    inputs = {name: given.get(name, one["default"]) for name, one in action["inputs"].items()}
    context = {f"inputs.{name}": value for name, value in inputs.items()} | {"runner.temp": "."}
    runner = {"GITHUB_ACTION_PATH": sys.argv[1], "RUNNER_TEMP": ".",
              "GITHUB_OUTPUT": str(Path("outputs").absolute())}
    for step in action["runs"]["steps"]:
        if "run" in step and "if" not in step:
            own = {name: re.sub(r"\$\{\{ (.*?) \}\}", lambda match: context[match[1]], value)
                   for name, value in step.get("env", {}).items()}
            result = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], text=True,
                                    env=os.environ | runner | own, capture_output=True)
    return result


faulty = run(sarif="out.sarif")
assert faulty.returncode == 1 and faulty.stdout.startswith("::warning file=scale.cu,line=14,")
assert len(json.loads(Path("out.sarif").read_text())["runs"][0]["results"]) == 1
assert re.fullmatch(r"key=\w{64}\nfindings=.*json\n", Path("outputs").read_text())
assert run(paths="scale.cu", args="--fail-on=error\n-- -DFAST").returncode == 0
assert run(paths="absent.cu").returncode == 2
