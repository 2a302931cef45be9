"""Usage: sarif.py SCHEMA REPORT. It is valid, and has what GitHub's code scanning requires."""

import json
import sys
from pathlib import Path

import jsonschema

schema, report = (json.loads(Path(name).read_text()) for name in sys.argv[1:])
jsonschema.validate(report, schema)
[run] = report["runs"]
rules = run["tool"]["driver"]["rules"]
for rule in rules:
    assert rule["help"]["text"] and rule["help"]["markdown"]
    for key in "shortDescription", "fullDescription":
        assert 0 < len(rule[key]["text"]) <= 1024
conflict, bounds = run["results"]
for result in conflict, bounds:
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["partialFingerprints"]["primaryLocationLineHash"]
    assert result["relatedLocations"] and result["fixes"]
assert (conflict["level"], bounds["level"]) == ("note", "warning")
place = bounds["locations"][0]["physicalLocation"]
assert place["artifactLocation"]["uri"] == "src/a%2Cb%20%3Ci%3E.cu"
assert (place["region"]["startLine"], place["region"]["startColumn"]) == (10, 17)
assert "{{0}}" in bounds["message"]["text"]
[notification] = run["invocations"][0]["toolExecutionNotifications"]
assert "absent.h" in notification["message"]["text"]
