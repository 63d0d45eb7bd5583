"""What the two column formats share: mentions as brackets, and text that must fit a cell."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush

from corefrl.document import Span
from corefrl.exceptions import InputError
from corefrl.formats.records import Record

MAX_DEPTH = 1000  # mentions that hold one word


class OpenBrackets:
    """The mentions that have begun. A closing bracket ends the latest one with its label."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._starts: dict[str, list[int]] = defaultdict(list)
        self._depth = 0

    def open(self, label: str, node: int) -> None:
        self._starts[label].append(node)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            message = (
                f"more than {MAX_DEPTH:,} mentions are open, which is the limit. Close the earlier ones."
            )
            raise self._record.source.refusal(self._record.node_lines[node], message)

    def close(self, label: str, node: int) -> Span | None:
        if starts := self._starts[label]:
            self._depth -= 1
            return Span(starts.pop(), node + 1)
        message = f"'{label})' closes a mention that was never opened. Add '({label}' or remove it."
        self._record.source.error(self._record.node_lines[node], message)
        return None

    def unclosed(self) -> list[tuple[int, str]]:
        """The line of each bracket that is still open, with a message."""
        return sorted(
            (
                self._record.node_lines[node],
                f"'({label}' opens a mention that is never closed. Add '{label})'.",
            )
            for label, starts in self._starts.items()
            for node in starts
        )


def bracket_cells(name: str, mentions: Iterable[tuple[Span, str, str]]) -> dict[int, list[str]]:
    """Each node's brackets, properly nested, for mentions given as (nodes, label, attributes)."""
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)  # innermost last
    single: dict[int, list[str]] = defaultdict(list)
    open_ends: dict[str, list[int]] = defaultdict(list)
    all_ends: list[int] = []  # a heap
    for (start, end), label, attributes in sorted(mentions, key=lambda m: (m[0].start, -m[0].end)):
        while all_ends and all_ends[0] <= start:
            heappop(all_ends)
        heappush(all_ends, end)
        if len(all_ends) > MAX_DEPTH:
            raise InputError(f"{name}: more than {MAX_DEPTH:,} mentions hold word {start}. Write jsonlines.")
        ends = open_ends[label]
        while ends and ends[-1] <= start:
            ends.pop()
        if ends and ends[-1] < end:
            message = (
                f"{name}: two mentions of one cluster cross at word {start}. Brackets will read as nested."
            )
            warnings.warn(message, stacklevel=2)
        ends.append(end)
        if end - start == 1:
            single[start].append(f"({label}{attributes})")
        else:
            opening[start].append(f"({label}{attributes}")
            closing[end - 1].append(f"{label})")
    # An opening comes last beside a closing, or "(1" and "2)" would run together as "(12)".
    return {
        node: single[node] + closing[node][::-1] + opening[node]
        if closing[node]
        else opening[node] + single[node]
        for node in {*opening, *closing, *single}
    }


def cell(text: str) -> str:
    """`text` without the white space that would end its column or line."""
    return re.sub(r"[ \t\r\n]+", " ", text).strip() or "_"
