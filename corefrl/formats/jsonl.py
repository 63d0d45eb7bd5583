"""Jsonlines as e2e-coref writes it: a document a line, with inclusive ends."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from corefrl.document import Document, Gap, Span
from corefrl.formats.records import Mention, Record, known, ontonotes_genre

_SPECIAL = ("[CLS]", "[SEP]", "<s>", "</s>")
_PIECE_MARK = re.compile(r"^(##|▁|Ġ)(?=.)")


class _Token(NamedTuple):
    """What the file's offsets count: a word or, with `subtoken_map`, a piece of one."""

    offset: int
    text: str
    word: int
    sentence: int
    speaker: str


def parse(path: Path, lines: list[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            record = Record(path, number)
            try:
                _fill(record, json.loads(line))
            except json.JSONDecodeError as error:
                message = f"not JSON at column {error.colno}: {error.msg}. Write only one object a line."
                raise record.error(number, message) from None
            except RecursionError:
                raise record.error(number, "the JSON is nested too deeply.") from None
            except ValueError as error:
                raise record.error(number, str(error)) from None
            yield record


def skeleton(document: Document) -> str:
    """The document with no coreference yet."""
    fields: dict[str, Any] = {"doc_key": document.id, "sentences": document.sentences}
    if document.speakers:
        pairs = zip(document.speakers, document.sentences, strict=True)
        fields["speakers"] = [[speaker or "-"] * len(sentence) for speaker, sentence in pairs]
    if document.genre != ontonotes_genre(document.id):
        fields["genre"] = document.genre
    if document.noun_phrases:
        fields["noun_phrases"] = [[start, end - 1] for start, end in document.noun_phrases]
    return json.dumps(fields, ensure_ascii=False) + "\n"


def annotate(lines: list[str], record: Record, document: Document, number: int) -> None:
    fields = json.loads(lines[record.line - 1])
    words = _words(_tokens(fields), "subtoken_map" in fields)
    starts = [word[0].offset for word in words] + [words[-1][-1].offset + 1 if words else 0]

    def offsets(spans: Iterable[Span]) -> list[list[int]]:
        return [[starts[start], words[end - 1][-1].offset] for start, end in spans]

    fields["clusters"] = [offsets(cluster) for cluster in document.clusters]
    fields.pop("predicted_clusters", None)
    if document.gaps or "zeros" in fields:
        fields["zeros"] = [
            {"position": starts[gap.position], "antecedents": offsets(gap.antecedents)}
            for gap in document.gaps
        ]
    lines[record.line - 1] = json.dumps(fields, ensure_ascii=False)


def _fill(record: Record, fields: Any) -> None:
    if not isinstance(fields, dict) or "sentences" not in fields:
        raise ValueError('no "sentences". Each line is an object such as {"sentences": [["Hello", "."]]}.')
    name = next((fields[key] for key in ("doc_key", "id") if fields.get(key) is not None), "")
    genre = fields.get("genre")
    if type(name) not in (str, int) or not isinstance(genre, str | None):
        raise ValueError('"doc_key" and "genre" must be strings.')
    record.id = str(name)
    record.genre = ontonotes_genre(record.id) if genre is None else genre
    if "predicted_clusters" in fields:
        message = '"predicted_clusters" is not read. To score it, rename it "clusters".'
        warnings.warn(f"{record.path}: {message}", stacklevel=2)

    tokens = _tokens(fields)
    in_pieces = "subtoken_map" in fields
    words = _words(tokens, in_pieces)
    for _, group in groupby(words, key=lambda word: word[0].sentence):
        sentence = list(group)
        record.speakers.append(known(sentence[0][0].speaker))
        record.sentences.append(
            ["".join(_PIECE_MARK.sub("", t.text) for t in w) if in_pieces else w[0].text for w in sentence]
        )
    json.dumps(
        [name, genre, record.sentences, record.speakers], ensure_ascii=False
    ).encode()  # no lone surrogate
    word_at = {token.offset: index for index, word in enumerate(words) for token in word}

    def span(pair: Any) -> Span:
        if not isinstance(pair, list) or list(map(type, pair)) != [int, int]:
            raise ValueError(f"{_quote(pair)} is not a span. Write two integers: [first word, last word].")
        if not 0 <= pair[0] <= pair[1] < len(tokens):
            raise ValueError(
                f"span {pair} does not lie within the document's {len(tokens)} tokens. "
                "Count tokens from 0 through the whole document, with inclusive ends."
            )
        if not all(offset in word_at for offset in pair):
            raise ValueError(f"span {pair} starts or ends on a special token. Point it at words.")
        return Span(word_at[pair[0]], word_at[pair[1]] + 1)

    for entity, cluster in enumerate(_list(fields.get("clusters"), '"clusters"')):
        record.mentions += (
            Mention(str(entity), (span(p),), record.line) for p in _list(cluster, "a cluster")
        )
    record.noun_phrases += map(span, _list(fields.get("noun_phrases"), '"noun_phrases"'))
    end = words[-1][-1].offset + 1 if words else 0
    for zero in _list(fields.get("zeros"), '"zeros"'):
        if not isinstance(zero, dict) or type(zero.get("position")) is not int:
            raise ValueError(
                f'{_quote(zero)} is not a zero. Write {{"position": 7, "antecedents": [[0, 1]]}}.'
            )
        if zero["position"] not in word_at and zero["position"] != end:
            raise ValueError(f"the zero at {zero['position']} stands before no word. Use 0 to {end}.")
        position = word_at.get(zero["position"], len(words))
        antecedents = sorted(set(map(span, _list(zero.get("antecedents"), '"antecedents"'))))
        if any(antecedent.end > position for antecedent in antecedents):
            raise ValueError(
                f"an antecedent of the zero at {zero['position']} does not precede it. Remove it."
            )
        record.gaps.append(Gap(position, tuple(antecedents)))


def _tokens(fields: dict[str, Any]) -> list[_Token]:
    sentences = _list(fields["sentences"], '"sentences"')
    if not all(isinstance(s, list) and all(isinstance(word, str) for word in s) for s in sentences):
        raise ValueError('"sentences" must be lists of words, such as [["Hello", "."]].')
    texts = list(chain.from_iterable(sentences))
    numbers = [number for number, sentence in enumerate(sentences) for _ in sentence]
    given = _list(fields.get("speakers"), '"speakers"') or [""] * len(sentences)
    speakers = [
        name
        for entry, sentence in zip(given, sentences, strict=False)
        for name in (entry if isinstance(entry, list) else [entry] * len(sentence))
    ]
    if len(given) != len(sentences) or len(speakers) != len(texts):
        raise ValueError(
            '"speakers" does not fit "sentences". Give a name for each sentence, or for each word.'
        )
    columns = {"subtoken_map": list(range(len(texts))), "sentence_map": numbers}
    if "subtoken_map" in fields:
        for name in columns.keys() & fields.keys():
            columns[name] = _list(fields[name], f'"{name}"')
            if list(map(type, columns[name])) != [int] * len(texts):
                raise ValueError(f'"{name}" must hold a number for each of the {len(texts)} word pieces.')
    elif texts[:1] == ["[CLS]"] and texts[-1] == "[SEP]":
        raise ValueError('"sentences" holds word pieces. Add "subtoken_map", or give whole words.')
    names = ["" if name is None else str(name) for name in speakers]
    return list(map(_Token, range(len(texts)), texts, *columns.values(), names))


def _words(tokens: list[_Token], in_pieces: bool) -> list[list[_Token]]:
    kept = (token for token in tokens if not (in_pieces and token.text in _SPECIAL))
    return [list(word) for _, word in groupby(kept, key=lambda token: token.word)]


def _list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list | None):
        raise ValueError(f"{name} must be a list, not {_quote(value)}.")
    return value or []


def _quote(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:60]
