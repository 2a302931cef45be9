"""Usage: mutants.py SOURCES SCRATCH SEED COUNT, where COUNT is of mutants a source."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

sources, scratch = Path(sys.argv[1]), Path(sys.argv[2])
chance = random.Random(int(sys.argv[3]))
scratch.mkdir(parents=True)


def mutate(text):
    tokens = re.findall(r"\w+|\s+|.", re.sub(r"//.*", "", text))
    words = [index for index, token in enumerate(tokens) if not token.isspace()]
    for index in chance.sample(words, chance.randint(1, 1 + len(words) // 60)):
        # A token of the same kind often still parses, and so reaches further into the evaluator.
        alike = [t for t in tokens if t.isidentifier() == tokens[index].isidentifier()]
        tokens[index] = chance.choice(["", "0", "-1", "1e30", *chance.choices(alike, k=5)])
    return "".join(tokens[:chance.choice(words)] if chance.random() < 0.3 else tokens)


for source in sorted(sources.rglob("*.cu")):
    for number in range(int(sys.argv[4])):
        (scratch / f"{source.stem}-{number}.cu").write_text(mutate(source.read_text()))

mutants = sorted(scratch.glob("*.cu"))
run = subprocess.run(["warplint", "--no-toolkit", "--format=json", *mutants, "--",
                      f"-I{sources}/Inputs"], capture_output=True)
files = json.loads(run.stdout)["files"]
assert len(files) == len(mutants) > 0
accidents = [f"{file['path']}: {reason}" for file in files for reason in file["reasons"]
             if re.search("crashed|took longer|unexpectedly|needed more|no result", reason)]
sys.exit("\n".join(accidents) or None)
