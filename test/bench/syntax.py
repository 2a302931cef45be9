"""Finds functions, statements and arguments in C++ by its text alone."""
import re
from collections.abc import Iterator

# The start and end of the text to replace, and what replaces it.
Edit = tuple[int, int, str]
NOISE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|^[ \t]*#(?:[^\n]*\\\n)*[^\n]*""",
                   re.DOTALL | re.MULTILINE)


def code_of(source: str, keeps_strings: bool = False) -> str:
    """With spaces for its comments, strings and directives, so that every offset stays."""
    return NOISE.sub(lambda match: match[0] if keeps_strings and match[0][0] == '"'
                     else re.sub(r"[^\n]", " ", match[0]), source)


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


def statements(body: str, calls: str) -> Iterator[tuple[int, int]]:
    """The start and end of each statement that is one of the calls, bare or inside a check."""
    for match in re.finditer(rf"(?<=[;{{}}])\s*((?:\w+\s*\(\s*)?(?:{calls})\s*\()", body):
        end = closing(body, body.index("(", match.start(1))) + 1
        if body[end:].lstrip().startswith(";") and not re.match(r"(if|while)\b", match[1]):
            yield match.start(1), end
