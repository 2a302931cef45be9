"""The faults that mutations.py plants, and where. Sites are chosen from the text alone."""
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import order_faults
from syntax import Edit, arguments, closing, code_of, functions, statements


@dataclass
class Kind:
    checks: list[str]
    on_device: bool
    edits: Callable[[str], Iterator[Edit]]
    # Such a fault may lie in a binding or a header, and be told as a note on an earlier finding.
    of_extensions: bool = False
    # Such a fault may lie in a header, and in the text of an `asm` statement.
    of_order: bool = False
    # Such a fault may be told as a note on an earlier finding.
    is_habit: bool = False


@dataclass
class Mutant:
    kind: str
    line: int
    function: range
    source: str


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


def frees(body: str) -> Iterator[Edit]:
    for start, end in statements(body, "cudaFree|cudaFreeHost|cudaFreeAsync"):
        if not re.search(r"\(\s*(0|NULL|nullptr)\s*\)", body[start:end]):
            yield start, end, ""


def waits(body: str) -> Iterator[Edit]:
    """Each wait that alone stands between queued work and the host's use of its result."""
    buffers = re.findall(r"cuda(?:MallocHost|HostAlloc|MallocManaged)\s*\([^,]*&\s*(\w+)\s*,", body)
    blocks = r"Synchronize|Query|cudaMemcpy\s*\(|cudaFree"
    for start, end in statements(body, r"cuda(?:Device|Stream|Event)Synchronize"):
        before, after = re.split(blocks, body[:start])[-1], re.split(blocks, body[end:])[0]
        queued = " ".join(re.findall(r">>>[^;]*|cudaMemcpyAsync[^;]*", before))
        guards_time = "cudaEventRecord" in before and "cudaEventElapsedTime" in after
        if guards_time or any(re.search(rf"\b{name}\b", queued)
                              and re.search(rf"\b{name}\s*\[|[(,=]\s*\*\s*{name}\b", after)
                              for name in buffers):
            yield start, end, ""


def sizes(body: str) -> Iterator[Edit]:
    size = r"sizeof\s*\((?![^()]*(?:char|int8|bool|[Bb]yte))[^()]*\)"
    for call in re.finditer(r"\bcudaMem(?:cpy|set)(?:Async)?\s*\(", body):
        end = closing(body, call.end() - 1)
        if match := re.compile(rf"\*\s*{size}|{size}\s*\*").search(body, call.end(), end):
            yield match.start(), match.end(), ""


def kinds_of_copy(body: str) -> Iterator[Edit]:
    for call in re.finditer(r"\bcudaMemcpy(?:2D)?(?:Async)?\s*\(", body):
        kind = re.compile(r"cudaMemcpy(Host|Device)To(?!\1)(Host|Device)")
        if match := kind.search(body, call.end(), closing(body, call.end() - 1)):
            yield match.start(), match.end(), f"cudaMemcpy{match[2]}To{match[1]}"


def checks(body: str) -> Iterator[Edit]:
    for start, end in statements(body, r"cuda(?!GetLastError|GetError)[A-Z]\w+"):
        opening = body.index("(", start)
        if re.match(r"\s*cuda[A-Z]\w+\s*\(", body[opening + 1:]):
            yield start, end, arguments(body, opening)[0]


def launch_streams(body: str) -> Iterator[Edit]:
    for match in re.finditer(r"<<<(.*?)>>>", body, re.DOTALL):
        parts = arguments(f"({match[1]})", 0)
        if len(parts) == 4 and parts[3] not in ("0", "nullptr", "NULL"):
            yield match.start(1), match.end(1), ", ".join(parts[:3])


def device_guards(body: str) -> Iterator[Edit]:
    for match in re.finditer(r"(?:const\s+)?[\w:]*(?:CUDA|Device)Guard\s+\w+\s*[({]", body):
        yield match.start(), closing(body, match.end() - 1) + 1, ""


def contiguous_calls(body: str) -> Iterator[Edit]:
    """Only on parameters: a tensor that the function has made is contiguous as it is."""
    parameters = re.findall(r"Tensor(?:\s+const)?[\s&]+(\w+)\s*[,)]", body[:body.index("{")])
    for match in re.finditer(r"\b(\w+)(\.contiguous\(\))", body):
        if match[1] in parameters:
            yield match.start(2), match.end(2), ""


def zeros(body: str) -> Iterator[Edit]:
    for match in re.finditer(r"(?<=::)zeros(?=(?:_like)?\s*\()", body):
        yield match.start(), match.end(), "empty"


def output_shapes(body: str) -> Iterator[Edit]:
    """Halves the first extent that is no literal, of a tensor that is made and returned."""
    returned = re.findall(r"\w+", " ".join(re.findall(r"\breturn\b[^;]*", body)))
    for match in re.finditer(r"\b(\w+)\s*=\s*\w+::(?:empty|zeros|full)\s*\(\s*\{", body):
        extents = arguments(body, match.end() - 1)
        index = next((at for at, one in enumerate(extents) if one and not one.isdigit()), None)
        if match[1] in returned and index is not None:
            extents[index] = f"({extents[index]}) / 2"
            yield match.end(), closing(body, match.end() - 1), ", ".join(extents)


RACES = ["cuda-shared-race", "cuda-global-race"]
BOUNDS = ["cuda-missing-bounds-check", "cuda-out-of-bounds"]
ORDER = [*RACES, "cuda-barrier-misuse", "cuda-missing-fence"]
KINDS = {
    "barrier": Kind([*RACES, "cuda-warp-mask"], True, barriers),
    "guard": Kind(BOUNDS, True, guards),
    "inclusive": Kind(BOUNDS, True, inclusive_guards),
    "atomic": Kind(RACES, True, atomics),
    "free": Kind(["cuda-memory-leak"], False, frees),
    "wait": Kind(["cuda-missing-sync"], False, waits),
    "sizeof": Kind(["cuda-size-mismatch"], False, sizes),
    "direction": Kind(["cuda-memcpy-direction"], False, kinds_of_copy),
    "check": Kind(["cuda-unchecked-call"], False, checks, is_habit=True),
    "stream": Kind(["cuda-wrong-stream"], False, launch_streams, True),
    "device": Kind(["cuda-wrong-device"], False, device_guards, True),
    "contiguous": Kind(["cuda-tensor-layout"], False, contiguous_calls, True),
    "zeros": Kind(["cuda-uninitialized-global"], False, zeros, True),
    "shape": Kind([*BOUNDS, "cuda-size-mismatch", "cuda-library-argument"], False, output_shapes,
                  True),
    "async-wait": Kind(ORDER, True, order_faults.waits, of_order=True),
    "commit": Kind(ORDER, True, order_faults.commits, of_order=True),
    "fence": Kind(ORDER, True, order_faults.fences, of_order=True),
    "count": Kind(ORDER, True, order_faults.counts, of_order=True),
    "bytes": Kind(ORDER, True, order_faults.byte_totals, of_order=True),
    "parity": Kind(ORDER, True, order_faults.parities, of_order=True),
    "swizzle": Kind(["cuda-bank-conflict"], True, order_faults.swizzles, of_order=True),
}


def mutants_of(source: str, kind: str) -> Iterator[Mutant]:
    code = code_of(source, KINDS[kind].of_order)

    def line_at(index: int) -> int:
        return code.count("\n", 0, index) + 1

    for first, last, on_device in functions(code_of(source)):
        if on_device != KINDS[kind].on_device:
            continue
        for start, end, text in KINDS[kind].edits(code[first:last]):
            start, end = first + start, first + end
            # Every line keeps its number.
            text += "\n" * (code.count("\n", start, end) - text.count("\n"))
            yield Mutant(kind, line_at(start), range(line_at(first), line_at(last) + 1),
                         source[:start] + text + source[end:])
