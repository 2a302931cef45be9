import re
import sys
from pathlib import Path

source, log = (Path(name).read_text() for name in sys.argv[1:])
frames = dict(re.findall(r"properties for (\w+)\n\s+(\d+) bytes stack", log))
kernels = re.findall(r"^KERNEL\((\w+),.*?// (advice|quiet)", source, re.MULTILINE | re.DOTALL)
assert len(kernels) > 10
for name, marker in kernels:
    assert (frames[name] != "0") == (marker == "advice"), f"{name}: {frames[name]} bytes"
