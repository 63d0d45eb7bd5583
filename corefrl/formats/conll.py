"""CoNLL-2012: a word a line, coreference brackets in the last column."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import not_
from typing import NamedTuple

from corefrl.document import Document, Span
from corefrl.formats.brackets import OpenBrackets, bracket_cells, cell
from corefrl.formats.records import Mention, Record, known, ontonotes_genre
from corefrl.formats.source import BEGIN, Source
from corefrl.formats.trees import Parse

_END = re.compile(r"\s*#\s*end\s+document\b", re.IGNORECASE)
_PART = re.compile(r"\bpart\s+([0-9]{1,9})$", re.IGNORECASE)
_BRACKET = re.compile(r"\((\w+)\)|\((\w+)|(\w+)\)")
_BRACKETS = re.compile(r"(?:(?:\(\w++\)?+|\w++\))\|?+)++")
_NUMBERED = re.compile(r"\([0-9]|[0-9]\)")
_HASH_WORD = re.compile(r"#(\t| ++([-_]|(?=.*[()])[(|0-9)]++) *+$)")
_NO_MENTION = ("-", "_", "")
_WORD, _TAG, _PARSE, _SPEAKER, _NAMES = 3, 4, 5, 9, 10
_WIDEST = 32  # of the columns beyond these, only the last is read
_ABSENT = "\n"  # no cell can hold it


class _Table(NamedTuple):
    cells: list[str]  # row after row: a column is a slice, which is quicker than a list for each row
    width: int
    word: int  # the column of the words
    annotated: bool  # whether the last column holds coreference
    coreference: list[str]  # each row's cell, or "" if it has none


def parse(source: Source) -> Iterator[Record]:
    lines = source.lines
    comments = [number for number, line in enumerate(lines, 1) if "#" in line and _is_comment(line)]
    record = None
    blanks: list[int] = []  # the open document's blank lines
    for above, number in pairwise([0, *comments, len(lines) + 1]):
        between = list(map(str.strip, lines[above : number - 1]))
        if record:
            record.node_lines += compress(count(above + 1), between)
            blanks += compress(count(above + 1), map(not_, between))
        elif stray := next(compress(count(above + 1), between), None):
            source.error(stray, "text outside a document. Put '#begin document' before it, or remove it.")
        line = lines[number - 1] if number <= len(lines) else ""
        begin, end = BEGIN.match(line), _END.match(line)
        if record and (begin or end or not line):
            if not end:
                source.error(record.line, "this document has no '#end document'. Is the file cut short?")
            _fill(record, blanks)
            yield record
            record = None
        if begin:
            name = _document_id(line[begin.end() :])
            record, blanks = Record(source, number, name, ontonotes_genre(name)), []


def skeleton(document: Document) -> str:
    """The document in twelve columns, with no coreference yet."""
    name, part = cell(document.id), ""
    if numbered := re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,8})", name):
        name, part = numbered.groups()
    lines = [f"#begin document ({name});" + (f" part {part:0>3}" if part else "")]
    speakers = document.speakers or [""] * len(document.sentences)
    for sentence, speaker in zip(document.sentences, speakers, strict=True):
        for index, word in enumerate(sentence):
            start = [name.replace(" ", "_").lstrip("#") or "_", part or "0", str(index), cell(word)]
            lines.append("\t".join([*start, *"-----", cell(speaker or "-"), "*", "-"]))
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def annotate(record: Record, document: Document, number: int) -> None:
    mentions = ((span, str(entity), "") for entity, spans in enumerate(document.clusters) for span in spans)
    cells = bracket_cells(document.id, mentions)
    lines, table = record.source.lines, _table(record)
    olds = table.coreference
    nothing = next((old for old in olds if old in ("-", "_")), "" if any(olds) and "" in olds else "-")
    for node, (line, old) in enumerate(zip(record.node_lines, olds, strict=True)):
        text = lines[line - 1]
        if node not in cells and table.annotated and old in _NO_MENTION:
            continue
        kept = text.rstrip(" \t")
        if old:
            kept, trailing = kept.removesuffix(old), text[len(kept) :]
        else:
            kept, trailing = kept + ("\t" if "\t" in kept else " "), text[len(kept) :].removeprefix("\t")
        empty = nothing if "\t" in kept else nothing or "-"
        lines[line - 1] = kept + "|".join(cells.get(node, [empty])) + trailing


def _is_comment(line: str) -> bool:
    """`#` may also be a word in the first column."""
    return line.lstrip().startswith("#") and not _HASH_WORD.match(line)


def _document_id(header: str) -> str:
    """`name_3` for `(name); part 003`, as e2e-coref has it."""
    header = header.strip()
    part = _PART.search(header)
    name = (header[: part.start()] if part else header).rstrip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_{int(part[1])}" if part else name


def _cells(record: Record) -> tuple[list[str], int]:
    """The rows, all of one width and each followed by a spare cell; and that width."""
    lines = record.source.lines
    texts = [lines[line - 1] for line in record.node_lines]
    whole = f"\t{_ABSENT}\t".join(texts)
    if texts and " " not in whole:  # a regular table of tabs needs no more than a split
        cells, width = [*whole.split("\t"), _ABSENT], texts[0].count("\t") + 1
        if (
            cells[width :: width + 1] == [_ABSENT] * len(texts)
            and cells[0]
            and any(cells[width - 1 :: width + 1])
        ):
            return cells, width
    rows = list(map(_split, texts))
    width = min(max(map(len, rows), default=1), _WIDEST)
    cells = []
    for row in rows:
        last = row.pop() if len(row) >= min(width, _WORD + 2) else ""
        cells += *row[: width - 1], *[_ABSENT] * (width - 1 - len(row)), last, _ABSENT
    return cells, width


def _split(line: str) -> list[str]:
    text = line.strip(" \t")
    row = text.split("\t")
    if " " in text:  # between tabs, a word or a speaker may hold a space
        tabbed = len(row) > 1 and " " not in row[0].rstrip(" ") and " " not in row[-1].lstrip(" ")
        row = [column.strip(" ") for column in row] if tabbed else re.split(r"[ \t]+", text)
    if line[-1] == "\t" and row[-1] != "-" and not _NUMBERED.search(row[-1]) and "(" not in row[-1][:1]:
        row.append("")  # LitBank leaves the last cell empty where there is no mention
    return row


def _table(record: Record) -> _Table:
    """Files with under five columns have their words last, or just before the coreference."""
    cells, width = _cells(record)
    last = cells[width - 1 :: width + 1]
    texts = Counter(last)
    fitting = sum(times for text, times in texts.items() if text in _NO_MENTION or _brackets(text))
    annotated = width > 1 and 2 * fitting > len(last)
    if width > _WORD + 1:
        word, annotated = _WORD, annotated or any(_NUMBERED.match(text) for text in texts)
    else:
        word = width - 1 - annotated
    return _Table(cells, width, word, annotated, last if annotated else [""] * len(last))


def _fill(record: Record, blanks: list[int]) -> None:
    cells, width, column, annotated, coreference = _table(record)
    stride = width + 1
    words = cells[column::stride]
    if _ABSENT in words or "" in words:
        for line, word in zip(record.node_lines, words, strict=True):
            if not word.strip("\n"):
                record.source.error(
                    line, f"column {column + 1} has no word. Complete the line, or remove it."
                )
    bits = cells[_PARSE::stride] if width > _PARSE else []
    starts = sorted({0, len(words), *(bisect_left(record.node_lines, line) for line in blanks)})
    for start, end in pairwise(starts):
        record.sentences.append(words[start:end])
        record.speakers.append(
            _speaker(cells[start * stride + _SPEAKER : start * stride + width - annotated])
        )
        if bits and "*" in bits[start]:
            tags, names = (cells[start * stride + i : end * stride : stride] for i in (_TAG, _NAMES))
            record.parses.append(
                Parse(start, tags, bits[start:end], names if width - annotated > _NAMES else [])
            )
    _add_mentions(record, coreference)


def _speaker(cells: list[str]) -> str:
    """MMC has spaces in names as well as between columns. Its `na` cells show where a name ends."""
    end = cells.index("na", 1) if "na" in cells[1:] else 1
    return known(" ".join(cells[:end]).strip(_ABSENT))


def _add_mentions(record: Record, cells: list[str]) -> None:
    brackets, clusters = OpenBrackets(record), record.clusters
    for node in [node for node, text in enumerate(cells) if text not in {"-", "_", "", "*"}]:
        found = _brackets(cells[node])
        if not found:
            message = f"{cells[node][:40]!r} in the last column is not coreference."
            record.source.error(record.node_lines[node], f"{message} Write '(1', '1)', '(1)' or '-'.")
        for label, opens, closes in found:
            if opens and closes:
                clusters.setdefault(label, []).append(Mention((Span(node, node + 1),)))
            elif opens:
                brackets.open(label, node)
                clusters.setdefault(label, [])
            elif span := brackets.close(label, node):
                clusters[label].append(Mention((span,)))
    for line, message in brackets.unclosed():
        record.source.error(line, message)


@lru_cache(maxsize=4096)
def _brackets(text: str) -> list[tuple[str, bool, bool]]:
    """(label, opens, closes), in the reference scorer's order: one-word mentions, openings, closings."""
    found = _BRACKET.findall(text) if _BRACKETS.fullmatch(text) else []
    brackets = [(single or start or end, not end, not start) for single, start, end in found]
    return sorted(brackets, key=lambda bracket: bracket[1:], reverse=True)
