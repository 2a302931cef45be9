#!/usr/bin/env python3
"""Print test/data/instruction-lanes.tsv anew: what a GPU's counters show for random requests of
ldmatrix, stmatrix and cp.async. Needs nvcc, ncu and a GPU of compute capability 9.0 or later.
"""
import csv
import random
import subprocess
import tempfile
from pathlib import Path

WARPS_EACH = 50
MEMORY = 16384
# The counters' name for each instruction, the bytes of a lane, and the lanes that give an address.
INSTRUCTIONS = {
    **{f"{side}matrix.{shape}": (f"{side}sm", 16, 8 * int(shape[1]))
       for side in ("ld", "st") for shape in ("x1", "x2", "x4", "x4.trans")},
    **{f"cp.async.ca.{size}": ("ldgsts", size, 32) for size in (4, 8, 16)},
    "cp.async.cg.16": ("ldgsts", 16, 32),
}
COUNTERS = ["sm__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_{}.sum",
            "sm__sass_l1tex_data_bank_conflicts_pipe_lsu_mem_shared_op_{}.sum"]


def addresses(dice: random.Random, name: str) -> list[int]:
    """Scattered, or the rows of a tile that may be padded or swizzled. Only loads share a place."""
    width = INSTRUCTIONS[name][1]
    slots = MEMORY // width
    if dice.random() < 0.4:
        span = range(dice.choice([32, 64, slots]))
        chosen = dice.choices(span, k=32) if name.startswith("ld") else dice.sample(span, 32)
    else:
        rows = dice.choice([2, 4, 8, 16, 32])
        pitch = dice.randint(32 // rows, 32 // rows + 16)
        shift, mask = dice.randint(3, 5), dice.choice([0, 0, 1, 3, 7])
        chosen = [lane % rows * pitch + lane // rows for lane in range(32)]
        chosen = [slot ^ (slot >> shift & mask) for slot in chosen]
    absent = dice.choice([0, 0, 0.3]) if name.startswith("cp") else 0
    return [-1 if lane > 0 and dice.random() < absent else slot * width
            for lane, slot in enumerate(chosen)]


def main() -> None:
    dice = random.Random(1)
    warps = [(name, addresses(dice, name)) for name in INSTRUCTIONS for _ in range(WARPS_EACH)]
    metrics = {counter.format(row[0]) for counter in COUNTERS for row in INSTRUCTIONS.values()}
    with tempfile.TemporaryDirectory() as scratch:
        program = f"{scratch}/requests"
        source = Path(__file__).parent / "Inputs/bank-requests.cu"
        subprocess.run(["nvcc", "-arch=native", source, "-o", program], check=True)
        report = subprocess.run(
            ["ncu", "--clock-control=none", "--csv", "--page=raw",
             "--metrics=" + ",".join(metrics), program],
            input="\n".join(" ".join([name, *map(str, lanes)]) for name, lanes in warps),
            stdout=subprocess.PIPE, text=True, check=True, timeout=400).stdout
    # The line after the heading has the units.
    launches = list(csv.DictReader(line for line in report.splitlines() if line[:1] == '"'))[1:]
    print("instruction", "width", "lane_byte_addresses", "wavefronts", "conflicts", sep="\t")
    for (name, lanes), launch in zip(warps, launches, strict=True):
        unit, width, used = INSTRUCTIONS[name]
        print(name, width, " ".join(map(str, lanes[:used] + [-1] * (32 - used))),
              *(launch[counter.format(unit)] for counter in COUNTERS), sep="\t")


if __name__ == "__main__":
    main()
