"""CoNLL-2012: a word a line, coreference brackets in the last column."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corefrl.document import Document, Span
from corefrl.exceptions import InputError
from corefrl.formats.brackets import OpenBrackets, bracket_cells, cell
from corefrl.formats.records import Mention, Record, known, ontonotes_genre

BEGIN = re.compile(r"\s*#\s*begin\s+document\b", re.IGNORECASE)
_END = re.compile(r"\s*#\s*end\s+document\b", re.IGNORECASE)
_PART = re.compile(r"\bpart\s+([0-9]{1,9})$", re.IGNORECASE)
_BRACKET = re.compile(r"\((\w+)\)|\((\w+)|(\w+)\)")
_BRACKETS = re.compile(r"(?:(?:\(\w++\)?+|\w++\))\|?+)++")
_NUMBERED = re.compile(r"\([0-9]|[0-9]\)")
_NO_MENTION = ("-", "_", "")
_WORD, _PARSE, _SPEAKER = 3, 5, 9


class _Layout(NamedTuple):
    word: int  # the column of the words
    annotated: bool  # whether the last column holds coreference

    def coreference(self, row: list[str]) -> str | None:
        return row[-1] if self.annotated and len(row) > self.word + 1 else None


def parse(path: Path, lines: list[str]) -> Iterator[Record]:
    record = None
    for number, line in enumerate(lines, 1):
        if "#" in line and line.lstrip().startswith("#") and not line.startswith("#\t"):
            if begin := BEGIN.match(line):
                if record:
                    break
                name = _document_id(line[begin.end() :])
                record = Record(path, number, name, ontonotes_genre(name))
            elif record and _END.match(line):
                _fill(record, lines)
                yield record
                record = None
        elif line.strip():
            if not record:
                raise InputError(
                    f"{path}:{number}: text outside a document. Put '#begin document' before it."
                )
            record.node_lines.append(number)
    if record:
        raise record.error(record.line, "this document has no '#end document'. Is the file cut short?")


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


def annotate(lines: list[str], record: Record, document: Document, number: int) -> None:
    mentions = ((span, str(entity), "") for entity, spans in enumerate(document.clusters) for span in spans)
    cells = bracket_cells(document.id, mentions)
    rows = [_split(lines[line - 1]) for line in record.node_lines]
    layout = _layout(rows)
    for node, (line, row) in enumerate(zip(record.node_lines, rows, strict=True)):
        text, old = lines[line - 1].rstrip(" \t"), layout.coreference(row)
        kept = text.removesuffix(old) if old else text + ("\t" if "\t" in text else " ")
        lines[line - 1] = kept + "|".join(cells.get(node, "-"))


def _document_id(header: str) -> str:
    """`name_3` for `(name); part 003`, as e2e-coref has it."""
    header = header.strip()
    part = _PART.search(header)
    name = (header[: part.start()] if part else header).rstrip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_{int(part[1])}" if part else name


def _split(line: str) -> list[str]:
    text = line.strip(" \t")
    row = text.split("\t")
    if " " in text:  # between tabs, a word or a speaker may hold a space
        tabbed = len(row) > 1 and " " not in row[0].rstrip(" ") and " " not in row[-1].lstrip(" ")
        row = [column.strip(" ") for column in row] if tabbed else re.split(r"[ \t]+", text)
    if line[-1] == "\t" and row[-1] != "-" and not _NUMBERED.search(row[-1]) and "(" not in row[-1][:1]:
        row.append("")  # LitBank leaves the last cell empty where there is no mention
    return row


def _layout(rows: list[list[str]]) -> _Layout:
    """Files with under five columns have their words last, or just before the coreference."""
    width = min(max(map(len, rows), default=0), _WORD + 2)
    last = [row[-1] if len(row) >= width else "" for row in rows]
    fitting = sum(text in _NO_MENTION or bool(_BRACKETS.fullmatch(text)) for text in last)
    annotated = width > 1 and 2 * fitting > len(rows)
    if width <= _WORD + 1:
        return _Layout(width - 1 - annotated, annotated)
    return _Layout(_WORD, annotated or any(_NUMBERED.match(text) for text in last))


def _fill(record: Record, lines: list[str]) -> None:
    rows = [_split(lines[line - 1]) for line in record.node_lines]
    layout = _layout(rows)
    brackets = OpenBrackets(record)
    constituents: list[tuple[str, int]] = []
    previous = 0
    for node, (line, row) in enumerate(zip(record.node_lines, rows, strict=True)):
        if len(row) <= layout.word:
            raise record.error(line, f"{len(row)} columns, but the words are in column {layout.word + 1}.")
        if not node or (line > previous + 1 and not all(map(str.strip, lines[previous : line - 1]))):
            record.sentences.append([])
            record.speakers.append(_speaker(row) if len(row) > _SPEAKER + layout.annotated else "")
            constituents.clear()
        previous = line
        record.sentences[-1].append(row[layout.word])
        if len(row) > _PARSE and "*" in row[_PARSE]:
            record.noun_phrases += _noun_phrases(row[_PARSE], node, constituents)
        if (text := layout.coreference(row)) and text not in (*_NO_MENTION, "*"):
            record.mentions += _mentions(text, node, record, brackets)
    brackets.finish()


def _speaker(row: list[str]) -> str:
    """MMC has spaces in names as well as between columns. Its `na` cells show where a name ends."""
    end = row.index("na", _SPEAKER + 1) if "na" in row[_SPEAKER + 1 :] else _SPEAKER + 1
    return known(" ".join(row[_SPEAKER:end]))


def _mentions(text: str, node: int, record: Record, brackets: OpenBrackets) -> Iterator[Mention]:
    """The mentions that end here. As in the reference scorer, a word's openings precede its closings."""
    if not _BRACKETS.fullmatch(text):
        message = f"{text[:40]!r} in the last column is not coreference. Write '(1', '1)', '(1)' or '-'."
        raise record.error(record.node_lines[node], message)
    found = _BRACKET.findall(text)
    for single, opening, _ in found:
        if single:
            yield Mention(single, (Span(node, node + 1),), record.node_lines[node])
        elif opening:
            brackets.open(opening, node)
    for *_, closing in found:
        if closing:
            span = brackets.close(closing, node)
            yield Mention(closing, (span,), record.node_lines[span.start])


def _noun_phrases(bit: str, node: int, constituents: list[tuple[str, int]]) -> Iterator[Span]:
    """The noun phrases that a parse bit such as `(VP(NP*))` ends. `constituents` are those still open."""
    opening, _, closing = bit.partition("*")
    constituents += ((label, node) for label in opening.split("(")[1:])
    for _ in range(min(closing.count(")"), len(constituents))):
        label, start = constituents.pop()
        if label.partition("-")[0] == "NP":
            yield Span(start, node + 1)
