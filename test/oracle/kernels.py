"""Generates small kernels with their launches. Many are right, and many just barely wrong."""

import random
from typing import Any

BUFFERS = ["out", "tile"]


class Kernel:
    """Each access has a line of its own. Only `table`, which nobody writes, steers the threads."""

    def __init__(self, seed: str, name: str) -> None:
        self.random = random.Random(seed)
        self.name = name
        self.block = self.pick((8, 1), (32, 1), (64, 1), (96, 1), (4, 4), (16, 4))
        self.threads = self.block[0] * self.block[1]
        self.counters: list[str] = []
        # Most accesses of a kernel share an index, so that few kernels race by accident.
        self.habits = {"out": self.index("out"), "tile": self.index("tile")}

    def pick(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def small(self) -> str:
        return str(self.pick(1, 2, 3, 4, 7, 8, 16, 31, 32, "m", "m", *self.counters))

    def twisted(self, index: str) -> str:
        by, power = self.small(), self.pick(2, 4, 8, 32)
        return "(" + str(self.pick(
            f"{index} + {by}", f"{index} - {by}", f"{index} * {by}", f"{index} ^ {by}",
            f"{index} / {power}", f"{index} % m", f"{index} >> 1", f"{index} | {by}",
            f"{index} & ~{power}", f"{index} & {by}", f"{self.threads - 1} - {index}",
            f"{index} / m * m + {index} % m", f"{index} % m * n + {index} / m",
            f"{index} % {power} * {self.pick(8, 16, 64)} + {index} / {power}",
            f"2 * {index} - ({index} & {power - 1})", f"(unsigned char)({index} * {by})",
            f"(signed char){index}", f"(unsigned){index} * 0x{self.pick(1, 4, 8)}000000u >> 24",
            f"(int)((size_t)({index} - {by}) % 64)", f"least({index}, n - {self.pick(0, 1)})",
            f"{index} < {by} ? {index} : {self.small()}", f"table[{index} & 63]",
            f"{index} + table[{self.pick(0, 'blockIdx.x')}]", f"({index} - n) / {power}",
            f"({index} - n) % {power} + {power}", f"{index} << (m & 3)")) + ")"

    def index(self, buffer: str) -> str:
        own = ["t", "t", "t", "threadIdx.x"] if buffer == "tile" else [
            "i", "i", "i", "i", "(blockIdx.x * m + t)", "blockIdx.x", "t"]
        index = str(self.pick(*own))
        while self.chance(0.4):
            index = self.twisted(index)
        return index

    def access(self) -> list[str]:
        buffer = self.pick(*BUFFERS)
        index = self.habits[buffer]
        if self.counters and self.chance(0.5):
            counter = self.pick(*self.counters)
            index = self.pick(counter, f"{index} + {counter}", f"{index} * m + {counter}",
                              f"{counter} % 2 * {self.threads} + t")
        elif self.chance(0.35):
            index = self.twisted(index)
        action = self.pick("LOAD", "LOAD", "STORE", "STORE", "STORE", "BUMP")
        return [f"{action}({buffer}, {index});"]

    def guard(self) -> str:
        return str(self.pick(
            "i < n", "i < n", "i <= n", "t < m", "t == 0", "t % 2 == 0", "m > 2", "blockIdx.x == 1",
            "t < 32", "table[t & 63] > 3", f"{self.twisted('i')} < n", f"t < {self.small()}",
            f"(unsigned)(t - {self.small()}) < {self.small()}", f"{self.small()} != 1"))

    def loop(self, depth: int) -> list[str]:
        k = f"k{len(self.counters)}"
        head = self.pick(
            f"int {k} = 0; {k} < m; ++{k}", f"int {k} = 0; {k} < m; ++{k}",
            f"int {k} = m; {k} > 0; --{k}",
            f"int {k} = i; {k} < n; {k} += gridDim.x * {self.pick(self.threads, 'blockDim.x')}",
            f"unsigned {k} = t; {k} < n; {k} += {self.threads}", f"int {k} = 0; {k} < 3; ++{k}",
            f"int {k} = m; {k} > 0; {k} >>= 1", f"unsigned {k} = 1; {k} < n; {k} *= 2")
        self.counters.append(k)
        body = self.statements(depth + 1)
        if self.chance(0.25):
            leave = f"if ({self.guard()}) {self.pick('break', 'continue', 'return')};"
            body.insert(self.pick(0, len(body)), leave)
        self.counters.pop()
        return [f"for ({head}) {{", *body, "}"]

    def statements(self, depth: int) -> list[str]:
        lines = []
        for _ in range(self.random.randint(1, 4 - depth)):
            kind = self.random.random() * (1 if depth < 2 else 0.6)
            if kind < 0.35:
                lines += self.access()
            elif kind < 0.6:
                lines += [*self.access(), self.pick(*["__syncthreads();"] * 3, "__syncwarp();")]
            elif kind < 0.8:
                lines += [f"if ({self.guard()}) {{", *self.statements(depth + 1), "}"]
            else:
                lines += self.loop(depth)
        return lines

    def lines(self) -> list[str]:
        grid = self.pick(1, 3, 7, "m", *[f"(n + {self.threads - 1}) / {self.threads}"] * 3)
        size = self.pick("n", "n", "n + 1", "n * m", "2 * n + 64", 4096,
                         f"({grid}) * {self.threads}")
        return [
            f"__global__ void {self.name}(OUT, const int *table, int n, int m) {{",
            f"SHARED(tile, {self.threads * self.pick(1, 2, 4)});",
            "int t = threadIdx.y * blockDim.x + threadIdx.x;",
            f"int i = blockIdx.x * {self.threads} + t;",
            *(["if (i >= n) return;"] if self.chance(0.3) else []),
            *self.statements(0), "}",
            f"void run_{self.name}(const int *table, int n, int m) {{",
            "if (n < 1 || n > 300 || m < 1 || m > 9) return;",
            f"LAUNCH({self.name}, {grid}, {self.block[0]}, {self.block[1]}, {size});", "}"]
