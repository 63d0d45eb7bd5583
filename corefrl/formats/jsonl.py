"""Jsonlines as e2e-coref writes it: a document a line, with inclusive ends."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import Any, NamedTuple, TypeVar

from corefrl.document import Constituent, Document, Gap, Span
from corefrl.exceptions import InputError
from corefrl.formats.json_text import with_members
from corefrl.formats.records import Mention, Record, known, ontonotes_genre
from corefrl.formats.source import Source

T = TypeVar("T")

_SPECIAL = ("[CLS]", "[SEP]", "<s>", "</s>")
_SURROGATE = re.compile("[\ud800-\udfff]")
_PIECE_MARK = re.compile(r"^(##|▁|Ġ)(?=.)")


class _Token(NamedTuple):
    """What the file's offsets count: a word or, with `subtoken_map`, a piece of one."""

    offset: int
    text: str
    word: int
    sentence: int
    speaker: str


def parse(source: Source) -> Iterator[Record]:
    warned = False
    for number, line in enumerate(source.lines, 1):
        if not line.strip():
            continue
        record = Record(source, number)
        try:
            fields = json.loads(line)
            _fill(record, fields)
        except json.JSONDecodeError as error:
            problem = f"not JSON at column {error.colno}: {error.msg}. Write one whole object a line."
            if line.lstrip().startswith("["):
                problem = (
                    "a JSON array. Write its objects one a line, with no brackets or commas around them."
                )
        except RecursionError:
            problem = "the JSON is nested too deeply. Flatten it."
        except InputError:
            raise
        except ValueError as error:
            problem = str(error)
        else:
            if "predicted_clusters" in fields and not source.is_response and not warned:
                warned = True
                source.warn(
                    number, '"predicted_clusters" is read only where the file is scored as a response.'
                )
            yield record
            continue
        source.error(number, problem)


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
    if document.constituents:
        fields["constituents"] = [[label, start, end - 1] for label, start, end in document.constituents]
    return json.dumps(fields, ensure_ascii=False) + "\n"


def annotate(record: Record, document: Document, number: int) -> None:
    lines = record.source.lines
    fields = json.loads(lines[record.line - 1])
    words = _words(_tokens(fields), "subtoken_map" in fields)
    starts = [word[0].offset for word in words] + [words[-1][-1].offset + 1 if words else 0]

    def offsets(spans: Iterable[Span]) -> list[list[int]]:
        return [[starts[start], words[end - 1][-1].offset] for start, end in spans]

    new: dict[str, Any] = {"clusters": [offsets(cluster) for cluster in document.clusters]}
    if "predicted_clusters" in fields:  # or the old prediction would be scored
        new["predicted_clusters"] = new["clusters"]
    if document.gaps or "zeros" in fields:
        new["zeros"] = [
            {"position": starts[gap.position], "antecedents": offsets(gap.antecedents)}
            for gap in document.gaps
        ]
    lines[record.line - 1] = with_members(lines[record.line - 1], new)


def _fill(record: Record, fields: Any) -> None:
    if not isinstance(fields, dict) or "sentences" not in fields:
        raise ValueError('no "sentences". Each line is an object such as {"sentences": [["Hello", "."]]}.')
    name = next((fields[key] for key in ("doc_key", "id") if fields.get(key) is not None), "")
    genre = fields.get("genre")
    if type(name) not in (str, int) or not isinstance(genre, str | None):
        raise ValueError('"doc_key" and "genre" must be strings.')
    record.id = str(name)
    record.genre = ontonotes_genre(record.id) if genre is None else genre

    tokens = _tokens(fields)
    in_pieces = "subtoken_map" in fields
    words = _words(tokens, in_pieces)
    for _, group in groupby(words, key=lambda word: word[0].sentence):
        sentence = list(group)
        record.speakers.append(known(sentence[0][0].speaker))
        record.sentences.append(
            ["".join(_PIECE_MARK.sub("", t.text) for t in w) if in_pieces else w[0].text for w in sentence]
        )
    if _SURROGATE.search("".join(chain([record.id, record.genre], record.speakers, *record.sentences))):
        raise ValueError("a string holds a lone surrogate, such as \\ud800. Write whole characters.")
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

    def constituent(phrase: Any) -> Constituent:
        if (
            not isinstance(phrase, list)
            or list(map(type, phrase)) != [str, int, int]
            or _SURROGATE.search(phrase[0])
        ):
            raise ValueError(f'{_quote(phrase)} is not a constituent. Write ["NP", first word, last word].')
        return Constituent(phrase[0], *span(phrase[1:]))

    def gap(zero: Any) -> Gap:
        end = words[-1][-1].offset + 1 if words else 0
        if not isinstance(zero, dict) or type(zero.get("position")) is not int:
            raise ValueError(
                f'{_quote(zero)} is not a zero. Write {{"position": 7, "antecedents": [[0, 1]]}}.'
            )
        if zero["position"] not in word_at and zero["position"] != end:
            raise ValueError(f"the zero at {zero['position']} stands before no word. Use 0 to {end}.")
        position = word_at.get(zero["position"], len(words))
        antecedents = sorted(set(each(span, zero.get("antecedents"), '"antecedents"')))
        if any(antecedent.end > position for antecedent in antecedents):
            raise ValueError(
                f"an antecedent of the zero at {zero['position']} does not precede it. Remove it."
            )
        return Gap(position, tuple(antecedents))

    def each(read: Callable[[Any], T], values: Any, name: str) -> list[T]:
        """The good items of a list. Each bad one is an error of its own."""
        items = []
        for value in _list(values, name):
            try:
                items.append(read(value))
            except InputError:
                raise
            except ValueError as error:
                record.source.error(record.line, str(error))
        return items

    name = (
        "predicted_clusters" if record.source.is_response and "predicted_clusters" in fields else "clusters"
    )
    clusters = each(lambda cluster: each(span, cluster, "a cluster"), fields.get(name), f'"{name}"')
    record.clusters = {str(i): [Mention((s,)) for s in cluster] for i, cluster in enumerate(clusters)}
    record.noun_phrases = each(span, fields.get("noun_phrases"), '"noun_phrases"')
    phrases = each(constituent, fields.get("constituents"), '"constituents"')
    record.constituents = sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end))
    record.gaps = each(gap, fields.get("zeros"), '"zeros"')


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
