import copy
import json
import re
import subprocess
from pathlib import Path

source = Path("local-arrays.cu").read_text()
frames = {name: int(size) for size, name in
          re.findall(r"Stack frame (\d+) bytes.*\nnamespace (\w+)", source)}
report = json.loads(subprocess.check_output(
    ["warplint", "--format=json", "--checks=cuda-local-array", "--arch=sm_90", "local-arrays.cu"]))
model = report["findings"][0]
reported = {finding["replay"]["symbol"] for finding in report["findings"]}
kernels = {kernel["symbol"]: kernel for kernel in report["files"][0]["instances"]}
for symbol in kernels.keys() - reported:
    planted = copy.deepcopy(model)
    planted["line"], planted["replay"]["symbol"] = kernels[symbol]["line"], symbol
    planted["evidence"]["bytes"] = 0
    report["findings"].append(planted)
Path("findings.json").write_text(json.dumps(report))

probed = json.loads(subprocess.check_output(["warplint-probe", "--no-gpu", "findings.json"]))
assert len(probed["findings"]) >= len(frames) > 40
for finding in probed["findings"]:
    frame = frames[kernels[finding["replay"]["symbol"]]["name"].split("::")[0]]
    assert finding["probe"]["numbers"]["stack_bytes"] == frame, finding
    assert (finding["probe"]["verdict"] == "refuted") == (frame == 0), finding
