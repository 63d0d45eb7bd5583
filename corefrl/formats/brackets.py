"""What the two column formats share: mentions as brackets, and text that must fit a cell."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable

from corefrl.document import Span
from corefrl.formats.records import Record


class OpenBrackets:
    """The mentions that have begun. A closing bracket ends the latest one with its label."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._starts: dict[str, list[int]] = defaultdict(list)

    def open(self, label: str, node: int) -> None:
        self._starts[label].append(node)

    def close(self, label: str, node: int) -> Span:
        if not self._starts[label]:
            message = f"'{label})' closes a mention that was never opened. Add '({label}' or remove it."
            raise self._record.error(self._record.node_lines[node], message)
        return Span(self._starts[label].pop(), node + 1)

    def finish(self) -> None:
        if unclosed := [(starts[0], label) for label, starts in self._starts.items() if starts]:
            node, label = min(unclosed)
            message = f"'({label}' opens a mention that is never closed. Add '{label})' or remove it."
            raise self._record.error(self._record.node_lines[node], message)


def bracket_cells(name: str, mentions: Iterable[tuple[Span, str, str]]) -> dict[int, list[str]]:
    """Each node's brackets, properly nested, for mentions given as (nodes, label, attributes)."""
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)  # innermost last
    single: dict[int, list[str]] = defaultdict(list)
    open_ends: dict[str, list[int]] = defaultdict(list)
    for (start, end), label, attributes in sorted(mentions, key=lambda m: (m[0].start, -m[0].end)):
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
