"""Random expressions over the variables that are in scope."""

import random
from dataclasses import dataclass, field, replace

TYPES = ["int"] * 6 + ["unsigned", "unsigned", "long long", "size_t", "short", "unsigned char",
                       "signed char", "bool"]
FEATURES = ["loops", "arrays", "structs", "pointers", "lambdas", "functions", "classes", "jumps",
            "reals", "containers", "exceptions", "unseen"]
HOST_ONLY = {"containers", "exceptions", "unseen"}


@dataclass
class Scope:
    """Each list has C++ expressions. A nested block works on a copy."""
    readable: list[str] = field(default_factory=list)
    writable: list[str] = field(default_factory=list)
    # Those of type int that live as long as the scope, so that a pointer may hold them.
    addressable: list[str] = field(default_factory=list)
    arrays: list[tuple[str, int]] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    pointers: list[tuple[str, list[str]]] = field(default_factory=list)
    vectors: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    depth: int = 0
    loops: int = 0
    may_break: bool = False
    may_return: bool = False
    may_throw: bool = False
    may_show: bool = True
    may_copy: bool = True

    def nested(self) -> "Scope":
        inner = replace(self, depth=self.depth + 1)
        for name, value in vars(self).items():
            if isinstance(value, list):
                setattr(inner, name, list(value))
        return inner

    def add(self, place: str, is_int: bool = True) -> None:
        self.readable.append(place)
        self.writable.append(place)
        if is_int:
            self.addressable.append(place)


class Expressions:
    """None has a side effect, so the order of evaluation does not matter."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.is_kernel = self.chance(0.25)
        offered = [name for name in FEATURES if not (self.is_kernel and name in HOST_ONLY)]
        self.features = set(self.random.sample(offered, 3))
        if self.chance(0.5):
            self.features.add("loops")

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def number(self) -> int:
        return self.random.choice([0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 16, 31, 32, 100, 128, -1, -3])

    def element(self, scope: Scope) -> str:
        name, size = self.random.choice(scope.arrays)
        if self.chance(0.7):
            return f"{name}[{self.random.randrange(size)}]"
        return f"{name}[unsigned({self.random.choice(scope.readable)}) % {size}]"

    def place(self, scope: Scope) -> str:
        if scope.arrays and self.chance(0.25):
            return self.element(scope)
        return self.random.choice(scope.writable)

    def value(self, scope: Scope, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.45):
            if self.chance(0.35):
                return str(self.number())
            if scope.arrays and self.chance(0.2):
                return self.element(scope)
            return self.random.choice(scope.readable)
        x, y = self.value(scope, depth - 1), self.value(scope, depth - 1)
        small = self.random.choice([1, 2, 3, 4, 7, 8])
        if "reals" in self.features and self.chance(0.3):
            return self.rounded(x, small)
        return self.random.choice([
            f"({x} + {y})", f"({x} + {y})", f"({x} - {y})", f"({x} * {small})",
            f"({x} / {small})", f"({x} % {small})", f"({x} >> {small})",
            f"(unsigned({x}) << {small})", f"({x} & {y})", f"({x} | {y})", f"({x} ^ {y})",
            f"(- {x})", f"(~{x})", f"(({self.random.choice(TYPES)}){x})",
            f"({self.test(scope, depth - 1)} ? {x} : {y})", f"({x} < {y} ? {x} : {y})",
            f"int{self.test(scope, depth - 1)}"])

    def rounded(self, value: str, small: int) -> str:
        real = f"{self.random.choice(['float', 'double'])}(int({value} % 1000))"
        return self.random.choice([
            f"int({real} / {small})", f"int(ceil({real} / {small}))", f"int({real} * 0.25f + 0.5f)",
            f"int(floor({real} / {small}))", f"int({real} / 49 * 49)", f"int({real} / 3 > 2.5)"])

    def test(self, scope: Scope, depth: int = 1) -> str:
        if depth > 0 and self.chance(0.2):
            joint = self.random.choice(["&&", "||"])
            return f"({self.test(scope, depth - 1)} {joint} {self.test(scope, depth - 1)})"
        relation = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        left = self.random.choice(scope.readable) if self.chance(0.7) else self.value(scope, depth)
        return f"({left} {relation} {self.value(scope, 0)})"
