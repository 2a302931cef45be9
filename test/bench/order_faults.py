"""Faults in kernels that use asynchronous copies, barriers with phases, fences and swizzles.

Projects wrap the instructions in functions and macros, which are known by their customary names.
"""
import re
from collections.abc import Callable, Iterator

from syntax import Edit, arguments, closing

TEMPLATE = r"(?:\s*<[^;(){}]*>)?"


def deletions(body: str, names: str, opcodes: str) -> Iterator[Edit]:
    """Each statement that is such a call or, in a kernel, such an instruction."""
    is_kernel = "__global__" in body[:body.index("{")]
    call = rf"[\w:.\[\]]*(?i:{names})\w*{TEMPLATE}\s*(?P<open>\()"
    instruction = rf'asm\s+(?:volatile\s*)?(?P<open>\()\s*"[^"]*(?:{opcodes})'
    for pattern in [call, instruction] if is_kernel else [call]:
        for match in re.finditer(rf"(?<=[;{{}})])\s*({pattern})", body):
            end = closing(body, match.start("open")) + 1
            if body[end:].lstrip().startswith(";"):
                yield match.start(1), end, ""


def changes(body: str, names: str, change: Callable[[str], str]) -> Iterator[Edit]:
    """Of the last argument that is not 0, in each such call with a barrier and more."""
    inside = re.compile(rf"\b(?:{names}){TEMPLATE}\s*\(")
    for match in inside.finditer(body, body.index("{")):
        parts = arguments(body, match.end() - 1)
        if len(parts) > 1:
            index = max([1, *(at for at, part in enumerate(parts) if part != "0")])
            parts[index] = change(parts[index])
            yield match.end(), closing(body, match.end() - 1), ", ".join(parts)


def waits(body: str) -> Iterator[Edit]:
    return deletions(body, "wait", r"wait_group|wait_all|cluster\.wait")


def commits(body: str) -> Iterator[Edit]:
    return deletions(body, "commit|cp_async_fence", "commit_group")


def fences(body: str) -> Iterator[Edit]:
    return deletions(body, "(?<!cp_async_)fence|warpgroup_arrive", r"fence\.|membar")


def counts(body: str) -> Iterator[Edit]:
    """One arrival more for an mbarrier, one warp more for a named barrier."""
    if re.search(r"barrier", body):
        yield from changes(body, r"init|init_barrier|\w*mbarrier_init", "({}) + 1".format)
    for match in re.finditer(r"\bbar(?:rier)?\.(?:sync|arrive)\S*\s+\S+,\s*(\d+)", body):
        yield match.start(1), match.end(1), str(int(match[1]) + 32)


def byte_totals(body: str) -> Iterator[Edit]:
    return changes(body, r"\w*(?:expect_bytes|expect_tx|arrive_tx)", "({}) / 2".format)


def parities(body: str) -> Iterator[Edit]:
    return changes(body, r"wait|wait_cluster|\w*wait_parity|\w*barrier_wait", "({}) ^ 1".format)


def swizzles(body: str) -> Iterator[Edit]:
    """All of a kernel's calls of one swizzle, each of which gives its last argument instead."""
    if "__global__" not in body[:body.index("{")]:
        return
    for name in sorted(set(re.findall(rf"\b(swizzle\w*){TEMPLATE}\s*\(", body))):
        calls = list(re.finditer(rf"\b{name}{TEMPLATE}\s*\(", body))
        end = closing(body, calls[-1].end() - 1) + 1
        text = body[:end]
        for call in reversed(calls):
            after = closing(text, call.end() - 1) + 1
            column = " ".join(arguments(text, call.end() - 1)[-1].split())
            lines = "\n" * text.count("\n", call.start(), after)
            text = f"{text[:call.start()]}({column}){lines}{text[after:]}"
        yield calls[0].start(), end, text[calls[0].start():]
