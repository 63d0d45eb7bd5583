"""Reading CoNLL-U with `Entity=` brackets, in the CorefUD, GUM and OntoGUM layouts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_comment_line, parse_line

from corefrl.document import Span
from corefrl.formats.brackets import OpenBrackets
from corefrl.formats.records import Mention, Record, known, ontonotes_genre

# The other columns stay as text, which is quicker and writes back unchanged.
_PARSERS = {name: DEFAULT_FIELD_PARSERS[name] for name in ("id", "head")}
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)", re.IGNORECASE)
_BRACKET = re.compile(r"\(([^()]++)(\)?+)|([^()]++)\)")
_BRACKETS = re.compile(f"(?:{_BRACKET.pattern})+")
_PIECE = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")
_GUM_ID = re.compile(r"(?:GUM|GENTLE|AMALGUM)_([a-z]+)_")


def parse(path: Path, lines: list[str]) -> Iterator[Record]:
    record = Record(path, 1)
    layout = ["eid"]  # the attributes of an opening bracket
    announced, speaker, length = False, "", 0  # `length` counts the words of the sentence so far
    first = 0  # the sentence's first node
    for number, line in enumerate([*lines, ""], 1):
        line = line.strip()
        if line and not line.startswith("#"):
            token = _token(record, number, line, length)
            if isinstance(token["id"], int):
                if not length:
                    record.sentences.append([])
                    record.speakers.append(speaker)
                record.sentences[-1].append(token["form"])
                length += 1
            elif token["id"][1] == ".":
                record.empty_nodes.append(len(record.tokens))
            else:
                continue  # a multiword token
            record.tokens.append(token)
            record.node_lines.append(number)
            continue
        key, value = comment(line)
        if length and (not line or key in ("newdoc", "newdoc id")):
            _check_heads(record, first, length)
            speaker, length, first = "", 0, len(record.tokens)
        if key in ("newdoc", "newdoc id"):
            if announced or record.tokens:
                yield _with_mentions(record, layout)
            genre = gum[1] if (gum := _GUM_ID.match(value)) else ontonotes_genre(value)
            record, announced, first = Record(path, number, value, genre), True, 0
        elif key == "global.entity":
            layout = value.lower().split("-")
        elif key == "speaker":
            speaker = known(value)
    if announced or record.tokens:
        yield _with_mentions(record, layout)


def comment(line: str) -> tuple[str, str]:
    """A comment's key, in lower case, and its value. Both are "" for any other line."""
    pairs = parse_comment_line(line) if line.lstrip().startswith("#") else []
    return (" ".join(pairs[0][0].lower().split()), pairs[0][1] or "") if pairs else ("", "")


def _token(record: Record, number: int, line: str, length: int) -> dict[str, Any]:
    advice = "CoNLL-U has ten columns, separated by tabs."
    try:
        token = parse_line(line, (*DEFAULT_FIELDS, "surplus"), _PARSERS)
    except (ParseException, ValueError) as error:
        raise record.error(number, f"{str(error)[:120]} {advice}") from None
    if len(token) != len(DEFAULT_FIELDS):
        raise record.error(number, f"too {'many' if 'surplus' in token else 'few'} columns. {advice}")
    if not isinstance(token["id"], tuple) and token["id"] != length + 1:
        message = f"word {line.split()[0]} stands where word {length + 1} is due."
        raise record.error(
            number, f"{message} Number the words from 1, with a blank line between sentences only."
        )
    return token


def _check_heads(record: Record, first: int, length: int) -> None:
    for token, line in zip(record.tokens[first:], record.node_lines[first:], strict=True):
        if not 0 <= (token["head"] or 0) <= length:
            raise record.error(line, f"head {token['head']} is not among the sentence's {length} words.")


def _with_mentions(record: Record, layout: list[str]) -> Record:
    column = next((index for index, name in enumerate(layout) if name in ("eid", "grp")), 0)
    brackets = OpenBrackets(record)
    unfinished: dict[tuple[str, int, int], list[tuple[Span, ...]]] = defaultdict(list)
    for label, span in _spans(record, column, brackets):
        entity = label
        pieces: tuple[Span, ...] = (span,)
        if piece := _PIECE.fullmatch(label):  # e5[2/3] is the second of a mention's three pieces
            entity, index, count = piece[1], int(piece[2]), int(piece[3])
            if index > 1:
                if not unfinished[entity, index - 1, count]:
                    message = f"'{label}' follows no piece {index - 1}. Number a mention's pieces in order."
                    raise record.error(record.node_lines[span.start], message)
                pieces = tuple(sorted((*unfinished[entity, index - 1, count].pop(), span)))
            if index < count:
                unfinished[entity, index, count].append(pieces)
                continue
        record.mentions.append(Mention(entity, pieces, record.node_lines[pieces[0].start]))
    brackets.finish()
    for (entity, index, count), begun in unfinished.items():
        if begun:
            message = f"'{entity}[{index}/{count}]' is followed by no piece {index + 1}. Add it."
            raise record.error(record.node_lines[begun[0][-1].start], message)
    return record


def _spans(record: Record, column: int, brackets: OpenBrackets) -> Iterator[tuple[str, Span]]:
    """Each pair of brackets, as it closes. `column` is the place of the id among a bracket's attributes."""
    for node, token in enumerate(record.tokens):
        for text in _ENTITY.findall(token["misc"]):
            if not _BRACKETS.fullmatch(text):
                message = f"'Entity={text[:40]}' is not brackets. Write '(e1', 'e1)' or '(e1)'."
                raise record.error(record.node_lines[node], message)
            for opening, single, closing in _BRACKET.findall(text):
                attributes = (opening or closing).split("-")
                label = attributes[column if column < len(attributes) else 0]
                if opening:
                    brackets.open(label, node)
                if single or closing:
                    yield label, brackets.close(label, node)
