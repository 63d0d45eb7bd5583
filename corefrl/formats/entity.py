"""Reading CoNLL-U's `Entity=` brackets, in the CorefUD, GUM and OntoGUM layouts."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from corefrl.document import Span
from corefrl.formats.brackets import OpenBrackets
from corefrl.formats.records import Mention, Record, runs

_ENTITY = re.compile(r"(?:^|\|) *+Entity=([^|]*)", re.IGNORECASE)
_BRACKET = re.compile(r"\(([^()]++)(\)?+)|([^()]++)\)")
_BRACKETS = re.compile(f"(?:{_BRACKET.pattern})+")
_PIECE = re.compile(r"(.+)\[([1-9][0-9]{0,3})/([1-9][0-9]{0,3})\]")
_COREFUD = ["eid", "etype", "head", "other"]


def add_mentions(record: Record, layout: list[str]) -> None:
    """`layout` names the attributes of an opening bracket, as `# global.Entity` declares them."""
    error, lines = record.source.error, record.node_lines
    sentence_starts = _sentence_starts(record)
    unfinished: dict[tuple[str, int, int], list[list[Span]]] = defaultdict(list)
    for label, span, head in _spans(record, layout or _COREFUD):
        pieces: tuple[Span, ...] = (span,)
        if label.endswith("]") and (piece := _PIECE.fullmatch(label)):  # e5[2/3]: the second of three pieces
            entity, index, count = piece[1], int(piece[2]), int(piece[3])
            if index > 1 and not unfinished[entity, index - 1, count]:
                error(
                    lines[span.start], f"'{label}' follows no piece {index - 1}. Number the pieces in order."
                )
                continue
            begun = unfinished[entity, index - 1, count].pop() if index > 1 else []
            begun.append(span)
            if index < count:
                unfinished[entity, index, count].append(begun)
                continue
            label, pieces = entity, runs(begun)
        start, last = pieces[0].start, pieces[-1].end - 1
        if bisect_right(sentence_starts, start) != bisect_right(sentence_starts, last):
            error(
                lines[start],
                f"'({label}' is closed in another sentence, at line {lines[last]}. Close it in this one.",
            )
        node = _head_node(pieces, head)
        if head and node is None:
            message = f"the head {head[:40]!r} of '{label}' is not among its words, so it is ignored."
            record.source.warn(lines[start], f"{message} Count from 1 within the mention.")
        record.clusters.setdefault(label, []).append(Mention(pieces, node))
    for (entity, index, count), mentions in unfinished.items():
        for begun in mentions:
            error(
                lines[begun[-1].start],
                f"'{entity}[{index}/{count}]' is followed by no piece {index + 1}. Add it.",
            )
    if record.clusters and not layout:
        message = f"no '# global.Entity' line, so the brackets are read as {'-'.join(_COREFUD)}. Add one."
        record.source.warn(record.line, message)


def _sentence_starts(record: Record) -> list[int]:
    """Each sentence's first node: its first word, or the empty nodes 0.1, 0.2 before it."""
    starts = []
    for node in [node for node, row in enumerate(record.rows) if row.id == 1]:
        while node and not record.rows[node - 1].is_word and record.rows[node - 1].id[0] == 0:
            node -= 1
        starts.append(node)
    return starts


def _spans(record: Record, layout: list[str]) -> Iterator[tuple[str, Span, str]]:
    """Each pair of brackets as it closes: its label, its nodes and its head attribute."""
    id_column = next((index for index, name in enumerate(layout) if name in ("eid", "grp")), 0)
    head_column = layout.index("head") if "head" in layout else None
    brackets = OpenBrackets(record)
    heads: dict[str, list[str]] = defaultdict(list)  # of the open brackets
    for node in [node for node, row in enumerate(record.rows) if "entity=" in row.misc.lower()]:
        for text in _ENTITY.findall(record.rows[node].misc):
            if not _BRACKETS.fullmatch(text := text.strip()):
                message = f"'Entity={text[:40]}' is not brackets. Write '(e1', 'e1)' or '(e1)'."
                record.source.error(record.node_lines[node], message)
                continue
            for opening, single, closing in _BRACKET.findall(text):
                attributes = (opening or closing).split("-")
                label = attributes[id_column if id_column < len(attributes) else 0]
                if opening:
                    brackets.open(label, node)
                    has_head = head_column is not None and head_column < len(attributes)
                    heads[label].append(attributes[head_column or 0] if has_head else "")
                if (single or closing) and (span := brackets.close(label, node)):
                    yield label, span, heads[label].pop()
    for line, message in brackets.unclosed():  # as in the CorefUD scorer
        record.source.warn(line, f"{message} Until then it is left out.")


def _head_node(pieces: tuple[Span, ...], head: str) -> int | None:
    """The node that `head` counts to, from 1."""
    offset = int(head) - 1 if head.isdecimal() and len(head) < 10 else -1
    for start, end in pieces:
        if 0 <= offset < end - start:
            return start + offset
        offset -= end - start
    return None
