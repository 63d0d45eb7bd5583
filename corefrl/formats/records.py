"""A document as its file has it: what every reader yields, before it is reduced to a Document.

A record counts *nodes*: its words and, in CoNLL-U, the empty nodes among them.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from corefrl.document import Document, Gap, Span
from corefrl.exceptions import InputError
from corefrl.formats.phrases import dependency_phrases


class Mention(NamedTuple):
    entity: str
    pieces: tuple[Span, ...]  # runs of nodes: several if the mention is discontinuous
    line: int


@dataclass
class Record:
    path: Path
    line: int
    id: str = ""
    genre: str = ""
    sentences: list[list[str]] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)  # one a sentence
    mentions: list[Mention] = field(default_factory=list)  # repeats included
    gaps: list[Gap] = field(default_factory=list)  # jsonlines only; CoNLL-U's are among the mentions
    noun_phrases: list[Span] = field(default_factory=list)
    node_lines: list[int] = field(default_factory=list)  # the column formats: each node's line
    empty_nodes: list[int] = field(default_factory=list)
    tokens: list[dict[str, Any]] = field(default_factory=list)  # CoNLL-U: each node's columns

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.path}:{line}: {message}")

    @property
    def length(self) -> int:
        """The number of words."""
        return sum(map(len, self.sentences))

    def position(self, node: int) -> int:
        """The number of words before a node."""
        return node - bisect_left(self.empty_nodes, node)

    def word_spans(self, mention: Mention) -> tuple[Span, ...]:
        """A mention's runs of words: none for a zero."""
        if not self.empty_nodes:
            return mention.pieces
        spans = (Span(self.position(start), self.position(end)) for start, end in mention.pieces)
        return tuple(span for span in spans if span.start < span.end)

    def zeros(self) -> list[Mention]:
        """The mentions that hold no word, in the order of the text."""
        return sorted((m for m in self.mentions if not self.word_spans(m)), key=lambda m: m.pieces)

    def document(self) -> Document:
        overt: dict[str, set[Span]] = defaultdict(set)
        for mention in self.mentions:
            if spans := self.word_spans(mention):
                overt[mention.entity].add(Span(spans[0].start, spans[-1].end))
        clusters = {entity: tuple(sorted(spans)) for entity, spans in overt.items()}
        gaps = list(self.gaps)
        for zero in self.zeros():
            position = self.position(zero.pieces[0].start)
            gaps.append(Gap(position, tuple(s for s in clusters.get(zero.entity, ()) if s.end <= position)))
        return Document(
            id=self.id,
            sentences=tuple(map(tuple, self.sentences)),
            clusters=tuple(sorted(clusters.values())),
            gaps=tuple(gaps),
            speakers=tuple(self.speakers) if any(self.speakers) else (),
            genre=self.genre,
            noun_phrases=tuple(sorted({*self.noun_phrases, *dependency_phrases(self.tokens)})),
        )


def entities(document: Document) -> list[tuple[list[Span], list[int]]]:
    """Each entity's overt mentions and gaps (by index). A gap joins its nearest antecedent's cluster."""
    found: list[tuple[list[Span], list[int]]] = [(list(cluster), []) for cluster in document.clusters]
    owners = {span: entity for entity in found for span in entity[0]}
    for index, gap in enumerate(document.gaps):
        entity = next((owners[span] for span in sorted(gap.antecedents)[::-1] if span in owners), None)
        if entity is None:
            found.append(entity := ([], []))
        entity[1].append(index)
        for span in gap.antecedents:
            if span not in owners:
                owners[span] = entity
                entity[0].append(span)
    return found


def ontonotes_genre(name: str) -> str:
    """`nw` for `nw/xinhua/00/chtb_0001`."""
    return name.partition("/")[0] if "/" in name else ""


def known(speaker: str) -> str:
    """A speaker's name, or "" for the marks that files put in its place."""
    return "" if speaker in ("-", "_", "na") else speaker
