"""Random statements: assignments, branches, loops and jumps."""

from typing import Callable

from expressions import TYPES, Expressions, Scope

Maker = Callable[[Scope], list[str]]


class Statements(Expressions):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.names = 0
        self.makers: dict[str, list[Maker]] = {
            "loops": [self.loop, self.loop], "jumps": [self.switch, self.goto]}

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def block(self, scope: Scope, most: int = 3) -> list[str]:
        return ["  " + line for _ in range(self.random.randint(1, most))
                for line in self.statement(scope)]

    def exit_test(self, scope: Scope) -> str:
        if "unseen" in self.features and self.chance(0.4):
            return f"(hiddenTest({self.test(scope)}))"
        return self.test(scope)

    def statement(self, scope: Scope) -> list[str]:
        if scope.may_break and self.chance(0.1):
            return [f"if {self.exit_test(scope)} {self.random.choice(['break', 'continue'])};"]
        if scope.may_return and self.chance(0.12):
            return [f"if {self.exit_test(scope)} return {self.value(scope)};"]
        if scope.may_throw and self.chance(0.25):
            return [f"if {self.exit_test(scope)} throw {self.exception(scope)};"]
        if scope.may_show and scope.loops <= 1 and self.chance(0.1):
            return [f"SHOW{'_EACH' if scope.loops else ''}({self.value(scope, 1)});"]
        if scope.depth < 3 and self.chance(0.55 if scope.depth == 0 else 0.3):
            feature = self.random.choice(sorted(self.features))
            return self.random.choice(self.makers.get(feature, [self.branch]))(scope)
        if scope.depth < 3 and self.chance(0.2):
            return self.branch(scope)
        return self.declare(scope) if self.chance(0.15) else self.assign(scope)

    def exception(self, scope: Scope) -> str:
        code = f"int({self.value(scope, 1)})"
        return self.random.choice([code, f"Failure{{{code}}}", f"WorseFailure({code})",
                                   'std::out_of_range("")'])

    def declare(self, scope: Scope) -> list[str]:
        kind, name = self.random.choice(TYPES), self.name("v")
        line = f"{kind} {name} = {self.value(scope, 1)};"
        scope.add(name, kind == "int")
        return [line]

    def assign(self, scope: Scope) -> list[str]:
        place, value = self.place(scope), self.value(scope)
        return [self.random.choice([
            f"{place} = {value};", f"{place} = {value};", f"{place} = {self.value(scope, 0)};",
            f"{place} += {self.value(scope, 0)};", f"{place} -= {self.number()};",
            f"{self.random.choice(scope.addressable)}++;", f"{place} ^= 1;", f"{place} += 1;",
            f"{place} = 1 - {place};", f"{place} /= 2;", f"{place} >>= 1;",
            f"{place} = unsigned({place}) * 2;"])]

    def branch(self, scope: Scope) -> list[str]:
        lines = [f"if {self.test(scope)} {{", *self.block(scope.nested())]
        if self.chance(0.4):
            lines += ["} else {", *self.block(scope.nested())]
        return [*lines, "}"]

    def trips(self, scope: Scope) -> str:
        if self.chance(0.25):
            return self.random.choice(["a", "b", f"int({self.value(scope, 1)} % 50)"])
        return str(self.random.choice([0, 1, 2, 3, 4, 5, 20, 33, 70, 100]))

    def loop(self, scope: Scope) -> list[str]:
        if scope.loops >= 2:
            return self.assign(scope)
        i, n = self.name("i"), self.name("n")
        step = self.random.choice([1, 1, 2, 3, 8])
        kind = self.random.choice(["int", "int", "long long"])
        before, head, tail = self.random.choice([
            ("", f"for ({kind} {i} = 0; {i} < {n}; ++{i})", ""),
            ("", f"for ({kind} {i} = 0; {i} < {n}; ++{i})", ""),
            (f"int {i} = {self.number() % 9};", f"for (; {i} <= {n}; {i} += {step})", ""),
            (f"int {i} = {n};", f"for (; {i} > 0; {i} -= {step})", ""),
            ("", f"for (unsigned {i} = {n}; {i} < 40; {i} += {step})", ""),
            ("", f"for (size_t {i} = 0; {i} != size_t({n} < 0 ? 0 : {n}); ++{i})", ""),
            ("", f"for (int {i} = 2; {i} != {n} && {i} < 60; {i} += {step})", ""),
            (f"int {i} = {n} < 0 ? 0 : {n};", f"while ({i}--)", ""),
            (f"int {i} = 0;", f"while (++{i} < {n})", ""),
            (f"int {i} = 0;", "do", f" while (++{i} < {n});"),
            (f"int {i} = 1;", f"for (; {i} < {n} * 9000; {i} *= 2)", ""),
            (f"int {i} = {n} * 9000;", f"for (; {i} > 0; {i} /= 2)", ""),
            (f"unsigned {i} = {n};", f"for (; {i} != 0; {i} >>= 1)", ""),
            (f"int {i} = 0;", f"for (;; ++{i})", ""),
            (f"unsigned char {i} = 250;", f"for (; {i} != ({n} & 63); ++{i})", ""),
            (f"int {i} = 0;", f"for (; {i} * {i} < {n} * 50; ++{i})", ""),
            (f"int {i} = {n} * 9000;", f"for (; {i} > 1; {i} = ({i} + 1) / 2)", ""),
            *[("", f"for (int {i} = blockIdx.x * blockDim.x + threadIdx.x; {i} < {n}; "
               f"{i} += blockDim.x * gridDim.x)", "")] * (4 if self.is_kernel else 0)])
        lines = [f"const int {n} = {self.trips(scope)};", *filter(None, [before]), head + " {"]
        if head.startswith("for (;;"):
            lines.append(f"  if ({i} >= {n}) break;")
        inner = self.in_loop(scope)
        inner.readable += [i, i]
        if before:
            scope.readable.append(i)
        return [*lines, *self.block(inner), "}" + tail]

    @staticmethod
    def in_loop(scope: Scope) -> Scope:
        inner = scope.nested()
        inner.loops += 1
        inner.may_break = True
        return inner

    def switch(self, scope: Scope) -> list[str]:
        lines = [f"switch (int({self.value(scope, 1)} % 4)) {{"]
        for label in self.random.sample(["case 0", "case 1", "case 2", "case -1", "default"], 3):
            lines += [label + ": {", *self.block(scope.nested(), 2), "}"]
            lines += ["break;"] if self.chance(0.7) else []
        return [*lines, "}"]

    def goto(self, scope: Scope) -> list[str]:
        label = self.name("label")
        if self.chance(0.8):
            return [f"if {self.test(scope)} goto {label};", "{", *self.block(scope.nested()), "}",
                    f"{label}:;"]
        count, inner = self.name("tries"), scope.nested()
        inner.loops += 1
        return [f"int {count} = 0;", f"{label}: {{", *self.block(inner, 2), "}",
                f"if (++{count} < 3) goto {label};"]
