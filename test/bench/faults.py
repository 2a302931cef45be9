"""The faults that mutations.py plants, and where. Sites are chosen from the text alone."""
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

# The start and end of the text to replace, and what replaces it.
Edit = tuple[int, int, str]
NOISE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|^[ \t]*#(?:[^\n]*\\\n)*[^\n]*""",
                   re.DOTALL | re.MULTILINE)


@dataclass
class Kind:
    checks: list[str]
    on_device: bool
    edits: Callable[[str], Iterator[Edit]]


@dataclass
class Mutant:
    kind: str
    line: int
    function: range
    source: str


def closing(text: str, start: int) -> int:
    """The index of the bracket that closes the one at `start`."""
    depth = 0
    for index in range(start, len(text)):
        depth += (text[index] in "([{") - (text[index] in ")]}")
        if depth == 0:
            return index
    return len(text) - 1


def arguments(text: str, start: int) -> list[str]:
    """Those of the call whose opening bracket is at `start`."""
    parts, index, end = [""], start + 1, closing(text, start)
    while index < end:
        after = closing(text, index) + 1 if text[index] in "([{" else index + 1
        if text[index] == ",":
            parts.append("")
        else:
            parts[-1] += text[index:after]
        index = after
    return [part.strip() for part in parts]


def functions(code: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each function, and whether it is device code."""
    end = 0
    for brace in re.finditer(r"\)\s*(?:const\s*)?\{", code):
        if brace.start() >= end:
            start = max(code.rfind(mark, 0, brace.start()) for mark in ";{}") + 1
            start += len(code[start:]) - len(code[start:].lstrip())
            end = closing(code, brace.end() - 1) + 1
            yield start, end, bool(re.search("__global__|__device__", code[start:brace.end()]))


def barriers(body: str) -> Iterator[Edit]:
    blocks = "|".join(re.findall(r"\bthread_block\b[\s&]*(\w+)", body) + [r"this_thread_block\(\)"])
    call = rf"(?:__syncthreads\(\)|(?:\w+::)?sync\((?:{blocks})\)|\b(?:{blocks})\.sync\(\))"
    for match in re.finditer(rf"(?<=[;{{}})\s]){call}\s*;", body):
        yield match.start(), match.end(), ";"


def bounds(body: str) -> Iterator[tuple[int, str, int]]:
    """Comparisons in an `if` that keep a grid-wide index below a limit: start, operator, end."""
    indices = re.findall(r"\b(\w+)\s*=[^;,=]*\bblockIdx\b[^;]*\bthreadIdx\b", body)
    indices += re.findall(r"\b(\w+)\s*=[^;,=]*\bthreadIdx\b[^;,]*\bblockIdx\b", body)
    for test in re.finditer(r"\bif\s*\(", body):
        end = closing(body, test.end() - 1)
        leaves = re.match(r"\s*\{?\s*return\b", body[end + 1:])
        operator = ">=" if leaves else "<"
        limit = r"(?:[\w.\s*+/-]|->|\([\w.\s*+/-]*\))+"
        pattern = rf"(?<=[(&|])\s*({'|'.join(indices)})\s*{operator}(?![<=]){limit}(?=[)&|])"
        for match in re.compile(pattern).finditer(body, test.end() - 1, end + 1) if indices else []:
            yield match.start(), operator, match.end()


def guards(body: str) -> Iterator[Edit]:
    for start, operator, end in bounds(body):
        yield start, end, "true" if operator == "<" else "false"


def inclusive_guards(body: str) -> Iterator[Edit]:
    for start, operator, end in bounds(body):
        yield start, end, body[start:end].replace(operator, "<=" if operator == "<" else ">", 1)


def atomics(body: str) -> Iterator[Edit]:
    updates = {"Add": "+=", "Sub": "-=", "And": "&=", "Or": "|=", "Xor": "^="}
    for match in re.finditer(r"(?<=[;{})])\s*(atomic(Add|Sub|And|Or|Xor|Min|Max))\s*\(", body):
        end = closing(body, match.end() - 1) + 1
        operands = arguments(body, match.end() - 1)
        if len(operands) == 2 and body[end:].lstrip().startswith(";"):
            place, name = f"*({operands[0]})", match[2]
            yield match.start(1), end, (
                f"{place} {updates[name]} ({operands[1]})" if name in updates
                else f"{place} = {name.lower()}({place}, {operands[1]})")


RACES = ["cuda-shared-race", "cuda-global-race"]
BOUNDS = ["cuda-missing-bounds-check", "cuda-out-of-bounds"]
KINDS = {
    "barrier": Kind([*RACES, "cuda-warp-mask"], True, barriers),
    "guard": Kind(BOUNDS, True, guards),
    "inclusive": Kind(BOUNDS, True, inclusive_guards),
    "atomic": Kind(RACES, True, atomics),
}


def mutants_of(source: str, kinds: list[str]) -> list[Mutant]:
    code = NOISE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), source)

    def line_at(index: int) -> int:
        return code.count("\n", 0, index) + 1

    mutants = []
    for first, last, on_device in functions(code):
        for kind in (one for one in kinds if KINDS[one].on_device == on_device):
            for start, end, text in KINDS[kind].edits(code[first:last]):
                start, end = first + start, first + end
                # Every line keeps its number.
                text = text.replace("\n", " ") + "\n" * code.count("\n", start, end)
                mutants.append(Mutant(kind, line_at(start),
                                      range(line_at(first), line_at(last) + 1),
                                      source[:start] + text + source[end:]))
    return mutants
