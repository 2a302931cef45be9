"""Random programs, each a function of the inputs a and b that shows some of its values."""

from expressions import Scope
from statements import Statements


class Program(Statements):
    """Adds data structures, calls and exceptions to the plain statements."""

    def __init__(self, seed: str, name: str) -> None:
        super().__init__(seed)
        self.entry = name
        self.outside: list[str] = []
        self.makers |= {
            "arrays": [self.array, self.array_loop],
            "structs": [self.record, self.packed, self.tables],
            "pointers": [self.pointer, self.retarget, self.retarget, self.chain],
            "lambdas": [self.closure, self.call],
            "functions": [self.function, self.call], "classes": [self.virtual, self.guard],
            "containers": [self.vector, self.vector, self.owner, self.library],
            "exceptions": [self.attempt], "unseen": [self.unseen]}

    def lines(self) -> list[str]:
        scope = Scope(readable=["a", "b"])
        if self.is_kernel:
            scope.readable += ["threadIdx.x", "int(threadIdx.y)", "blockIdx.x", "blockDim.x"]
        body = []
        for _ in range(3):
            name = self.name("v")
            body.append(f"int {name} = {self.value(scope, 0)};")
            scope.add(name)
        if "functions" in self.features and not self.is_kernel:
            self.outside.append(f"static int {self.entry}_global;")
            body.append(f"{self.entry}_global = {self.number()};")
            scope.add(f"{self.entry}_global")
        for _ in range(self.random.randint(3, 6)):
            body += self.statement(scope)
        shown = scope.readable[6 if self.is_kernel else 2:]
        shown += [self.element(scope) for _ in scope.arrays]
        body += [f"SHOW({one});" for one in self.random.sample(shown, min(len(shown), 6))]
        head = f"void {self.entry}(int a, int b) {{"
        lines = [*self.outside, f"__global__ {head}" if self.is_kernel else f"{head} ENTRY",
                 *("  " + line for line in body), "}"]
        if self.is_kernel and self.chance(0.5):
            lines += ["#ifndef NATIVE", f"void {self.entry}_launch(int a, int b) {{",
                      f"  {self.entry}<<<3, dim3(8, 2)>>>(a, b);", "}", "#endif"]
        return lines

    def integer(self, scope: Scope) -> str:
        return f"(int){self.value(scope, 1)}"

    def array(self, scope: Scope) -> list[str]:
        name, size = self.name("row"), self.random.choice([2, 3, 4, 6, 20])
        values = ", ".join(self.integer(scope) for _ in range(self.random.randint(0, min(size, 4))))
        scope.arrays.append((name, size))
        scope.addressable.append(f"{name}[{size - 1}]")
        if self.is_kernel or self.chance(0.7):
            return [f"int {name}[{size}] = {{{values}}};"]
        return [f"std::array<int, {size}> {name}{{{values}}};"]

    def array_loop(self, scope: Scope) -> list[str]:
        if not scope.arrays or scope.loops >= 2:
            return self.array(scope)
        (name, size), each = self.random.choice(scope.arrays), self.name("e")
        inner = self.in_loop(scope)
        head, place = self.random.choice([
            (f"int &{each} : {name}", each),
            (f"int {each} = 0; {each} < {size}; ++{each}", f"{name}[{each}]"),
            (f"int *{each} = &{name}[0]; {each} != &{name}[0] + {size}; ++{each}", f"(*{each})")])
        inner.add(place, False)
        return [f"for ({head}) {{", *self.block(inner, 2), "}"]

    def record(self, scope: Scope) -> list[str]:
        if not scope.records or self.chance(0.3):
            name = self.name("record")
            start = self.random.choice(["", f"{{{self.integer(scope)}}}",
                                        *(f" = {other}" for other in scope.records)])
            scope.records.append(name)
            scope.add(f"{name}.x")
            scope.add(f"{name}.y")
            scope.add(f"{name}.small", False)
            scope.readable.append(f"{name}.sum()")
            scope.arrays.append((f"{name}.row", 3))
            return [f"Record {name}{start};"]
        one, other = self.random.choices(scope.records, k=2)
        member, value = self.name("member"), self.integer(scope)
        return self.random.choice([
            [f"{one} = {other};"], [f"{one}.larger() = {value};"], [f"{one}.add({value}).add(1);"],
            [f"int Record::*{member} = {self.test(scope)} ? &Record::x : &Record::y;",
             f"{one}.*{member} = {value};"],
            [f"auto {member} = &Record::add;", f"(&{one}->*{member})({value});"]])

    def packed(self, scope: Scope) -> list[str]:
        if self.chance(0.6):
            return self.record(scope)
        name, value, place = self.name("packed"), self.integer(scope), self.place(scope)
        return self.random.choice([
            [f"Bits {name}{{1, 2}};", f"{place} = ({name}.low = {value}) + {name}.high;"],
            [f"Overlay {name}{{70000}};", f"{name}.halves[0] = {value};",
             f"{place} = {name}.whole % 100000;"]])

    def tables(self, scope: Scope) -> list[str]:
        name, value = self.name("tables"), self.integer(scope)
        index, place = self.random.choice(scope.readable), self.place(scope)
        scope.arrays += [(f"{name}.first", 3), (f"{name}.second", 3), (f"{name}.grid[1]", 2)]
        return [f"Tables {name}{{{{1, 2}}, {{{value}}}}};", *self.random.choice([
            [f"{name}.second[int(unsigned({index}) % 3 + 1) - 1] = 9;"],
            [f"{name}.grid[unsigned({index}) % 2][1] = 9;"],
            [f"memset({name}.first, 0, sizeof(int));"],
            [f"memcpy({name}.second, {name}.first, sizeof({name}.first));"],
            [f"auto [{name}A, {name}B, {name}C] = {name};", f"{place} = {name}B[0];"]])]

    def chain(self, scope: Scope) -> list[str]:
        if scope.loops >= 2:
            return self.assign(scope)
        tail, head, each = self.name("link"), self.name("link"), self.name("each")
        lines = [f"Link {tail}{{{self.integer(scope)}, nullptr}}, {head}{{2, &{tail}}};"]
        scope.add(f"{tail}.value")
        inner = self.in_loop(scope)
        inner.add(f"{each}->value", False)
        if not self.is_kernel and self.chance(0.4):
            lines += [f"for (int {each} = 0; {each} < {self.trips(scope)}; ++{each})",
                      f"  {head}.next = new Link{{{each}, {head}.next}};"]
            scope.readable.append(f"{head}.next->value")
        return [*lines, f"for (Link *{each} = &{head}; {each}; {each} = {each}->next) {{",
                *self.block(inner, 2), "}"]

    def pointer(self, scope: Scope) -> list[str]:
        name, targets = self.name("p"), list(scope.addressable)
        one, other = self.random.choices(targets, k=2)
        if self.chance(0.25):
            scope.add(name)
            return [f"int &{name} = {self.test(Scope(['a', 'b']))} ? {one} : {other};"]
        scope.pointers.append((name, targets))
        scope.add(f"(*{name})", False)
        return [f"int *{name} = &{one};"]

    def retarget(self, scope: Scope) -> list[str]:
        if not scope.pointers:
            return self.pointer(scope)
        name, targets = self.random.choice(scope.pointers)
        one, other = self.random.choices(targets, k=2)
        return [self.random.choice([
            f"{name} = &{one};", f"{name} = {name} == &{one} ? &{other} : &{one};",
            f"if {self.test(scope)} {name} = &{one};"])]

    def callable_body(self, inner: Scope) -> list[str]:
        inner.may_break = inner.may_show = False
        inner.may_return = True
        inner.add("x")
        return [*self.block(inner), f"  return {self.value(inner)};"]

    def closure(self, scope: Scope) -> list[str]:
        name, inner = self.name("lambda"), scope.nested()
        capture = "[=](int x) mutable" if self.chance(0.3) and scope.may_copy else "[&](int x)"
        if "mutable" in capture:
            # The copy of a pointer must not be set to the copy of a variable, which may die first.
            inner.pointers = []
        is_erased = not self.is_kernel and self.chance(0.15)
        kind = "std::function<int(int)>" if is_erased else "auto"
        lines = [f"{kind} {name} = {capture} -> int {{", *self.callable_body(inner), "};"]
        scope.functions.append(name + "({value})")
        if not self.is_kernel and self.chance(0.15):
            row = self.name("row")
            return [*lines, f"int {row}[] = {{1, 2, 3}};",
                    f"std::for_each({row}, {row} + 3, {name});"]
        return lines + self.call(scope)

    def function(self, scope: Scope) -> list[str]:
        name = self.name(f"{self.entry}_function")
        inner = Scope(readable=["a", "b"], depth=1, loops=scope.loops, may_throw=scope.may_throw)
        inner.add("out")
        if not self.is_kernel:
            inner.add(f"{self.entry}_global")
        again = [f"  if (x > 0 && x < 4) return {name}(a, b, x - 1, out) + 1;"]
        body = (again if self.chance(0.1) else []) + self.callable_body(inner)
        self.outside += [f"static {'__device__ ' if self.is_kernel else ''}int {name}"
                         "(int a, int b, int x, int &out) {", *body, "}"]
        scope.functions.append(name + "(a, b, {value}, {place})")
        return self.call(scope)

    def call(self, scope: Scope) -> list[str]:
        if not scope.functions:
            return self.assign(scope)
        call = self.random.choice(scope.functions).format(
            value=self.integer(scope), place=self.random.choice(scope.addressable))
        name = self.name("result")
        scope.add(name)
        return [f"int {name} = {call};"]

    def virtual(self, scope: Scope) -> list[str]:
        joined, plain, base = self.name("joined"), self.name("plain"), self.name("base")
        value = self.integer(scope)
        if not self.is_kernel and self.chance(0.2):
            scope.readable += [f"{joined}.rootOfUpper()", f"{joined}.lower"]
            return [f"Diamond {joined}({value});", f"{joined}.addToRoot(5);"]
        test = self.test(scope)
        scope.readable += [f"{base}->get()", f"{joined}.atStart", f"{joined}.kind()"]
        scope.add(f"{joined}.own")
        return [f"Joined {joined};", f"Right {plain};",
                f"Right *{base} = {test} ? &{joined} : &{plain};", f"{base}->set({value});"]

    def guard(self, scope: Scope) -> list[str]:
        place = self.random.choice(scope.addressable)
        return ["{", f"  AddOnExit {self.name('guard')}{{&{place}, {self.integer(scope)}}};",
                *self.block(scope.nested()), "}"]

    def vector(self, scope: Scope) -> list[str]:
        value = self.integer(scope)
        if not scope.vectors or self.chance(0.25):
            name = self.name("list")
            start = self.random.choice(["(3)", f"(4, {value})", f"{{1, {value}, 3}}",
                                        *(f" = {other}" for other in scope.vectors)])
            scope.vectors.append(name)
            scope.readable += [f"{name}.size()", f"{name}.back()"]
            scope.arrays.append((name, 3))
            return [f"std::vector<int> {name}{start};"]
        one, other = self.random.choices(scope.vectors, k=2)
        # A loop over the vector must keep its storage.
        if scope.may_break:
            return [f"{one}.at(1) = {value};"]
        moved, place = self.name("moved"), self.random.choice(scope.addressable)
        return self.random.choice([
            [f"{one}.push_back({value});"], [f"if ({one}.size() > 3) {one}.pop_back();"],
            [f"{one}.resize(5);"], [f"{one} = {other};"], [f"{one}.swap({other});"],
            [f"{one}.assign(3, {value});"], [f"*{one}.rbegin() = {value};"],
            [f"for (int {moved} = 0; {moved} < 30; ++{moved}) {one}.push_back({moved});"],
            [f"std::vector<int> {moved} = std::move({one});", f"{place} = {one}.size();",
             f"{one} = {moved};"]]) if "list" not in place else []

    def owner(self, scope: Scope) -> list[str]:
        first, second = self.name("owner"), self.name("owner")
        kind, value = self.random.choice(["unique", "shared"]), self.integer(scope)
        if self.chance(0.25):
            place = self.random.choice(scope.addressable)
            return [f"{{ auto {first} = std::make_{kind}<Counted>(&{place}); {place} = 1; }}"]
        start = self.random.choice([f"(new int({value}))", f" = std::make_{kind}<int>({value})"])
        source = first if kind == "shared" and self.chance(0.5) else f"std::move({first})"
        scope.readable += [f"bool({first})", f"({first} ? *{first} : 0)"]
        scope.add(f"(*{second})")
        scope.may_copy = False
        return [f"std::{kind}_ptr<int> {first}{start};", f"auto {second} = {source};"]

    def library(self, scope: Scope) -> list[str]:
        name, value = self.name("made"), self.integer(scope)
        one, other = self.random.choices(scope.addressable, k=2)
        return self.random.choice([
            [f"std::swap({one}, {other});"], [f"{one} = std::max({other}, {value});"],
            [f"auto {name} = std::make_pair({one}, {value});", f"{other} = {name}.second;"],
            [f"auto {name} = std::ref({one});", f"{one} = 1;", f"{name}.get() = {value};"],
            [f"std::map<int, int> {name};", f"int &{name}Entry = {name}[1];",
             f"{name}Entry = 2;", f"{name}[1] = {value};", f"{one} = {name}Entry;"],
            [f"int {name}[] = {{1, 9, 2}};", f"*std::max_element({name}, {name} + 3) = {value};",
             f"{one} = {name}[1];"],
            [f"std::optional<int> {name};", f"if {self.test(scope)} {name} = {value};",
             f"{one} = {name}.value_or(7);"],
            [f"std::tie({one}, std::ignore) = std::make_tuple({value}, 1);"],
            [f"int {name}[4] = {{1}};", f"std::fill({name} + 1, {name} + 3, {value});",
             f"{one} = {name}[0] + {name}[2];"],
            [f"int *{name} = new int[3]{{{value}}};", f"{one} = {name}[0] + {name}[2];",
             f"delete[] {name};"]])

    def attempt(self, scope: Scope) -> list[str]:
        inner = scope.nested()
        inner.may_throw = True
        lines = ["try {", *self.block(inner, 4)]
        kinds = ["int", "const WorseFailure &", "const Failure &", "const std::exception &", "..."]
        chosen = [kind for kind in kinds[:-1] if self.chance(0.5)]
        for kind in chosen + kinds[-1:] if not scope.may_throw or not chosen else chosen:
            handler, name = scope.nested(), "" if kind == "..." else self.name("caught")
            if name and "std::" not in kind:
                handler.readable += [name if kind == "int" else f"{name}.code"] * 3
            lines += [f"}} catch ({kind} {name}) {{", *self.block(handler, 2)]
            if scope.may_throw and self.chance(0.2):
                lines.append("  throw;")
        return [*lines, "}"]

    def unseen(self, scope: Scope) -> list[str]:
        place, value = self.random.choice(scope.addressable), self.integer(scope)
        if scope.may_throw and self.chance(0.6):
            return [f"hiddenThrow({value});"]
        if self.chance(0.5):
            return [f"hiddenAdd(&{place}, {value});"]
        name = self.name("alias")
        scope.add(f"(*{name})", False)
        return [f"int *{name} = hiddenSame(&{place});"]
