"""A document as its file has it: what every reader yields, before it is reduced to a Document.

A record counts *nodes*: its words and, in CoNLL-U, the empty nodes among them.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from corefrl.document import Constituent, Document, Gap, Span
from corefrl.formats.phrases import dependency_phrases
from corefrl.formats.rows import Row
from corefrl.formats.source import Source
from corefrl.formats.trees import Parse, noun_phrases


class Mention(NamedTuple):
    pieces: tuple[Span, ...]  # runs of nodes, in order and apart: several if the mention is discontinuous
    head: int | None = None  # a node, where the file names one


@dataclass
class Record:
    source: Source
    line: int
    id: str = ""
    genre: str = ""
    sentences: list[list[str]] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)  # one a sentence
    # By the file's label, in the order of first appearance, and with repeats.
    clusters: dict[str, list[Mention]] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)  # jsonlines and ONF; CoNLL-U's are among the mentions
    noun_phrases: list[Span] = field(default_factory=list)
    constituents: list[Constituent] = field(default_factory=list)
    parses: list[Parse] = field(default_factory=list)  # CoNLL-2012: more of both, not yet read
    node_lines: list[int] = field(default_factory=list)  # the column formats: each node's line
    empty_nodes: list[int] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)  # CoNLL-U: each node's columns

    def line_of(self, mention: Mention) -> int:
        return self.node_lines[mention.pieces[0].start] if self.node_lines else self.line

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
        return runs(Span(self.position(start), self.position(end)) for start, end in mention.pieces)

    def zeros(self) -> list[tuple[int, str]]:
        """The first node and the cluster of each mention that holds no word, in the order of the text."""
        mentions = ((m, label) for label, cluster in self.clusters.items() for m in cluster)
        return sorted({(m.pieces[0].start, label) for m, label in mentions if not self.word_spans(m)})

    def document(self) -> Document:
        clusters = {}
        for label, cluster in self.clusters.items():
            overt = filter(None, map(self.word_spans, cluster))
            clusters[label] = tuple(sorted({Span(spans[0].start, spans[-1].end) for spans in overt}))
        gaps = list(self.gaps)
        for node, label in self.zeros():
            position = self.position(node)
            gaps.append(Gap(position, tuple(span for span in clusters[label] if span.end <= position)))
        constituents = [*self.constituents, *(each for parse in self.parses for each in parse.constituents())]
        phrases = {*self.noun_phrases, *dependency_phrases(self.rows)}
        if self.source.format != "jsonl":  # which lists its own
            phrases.update(noun_phrases(constituents), *(parse.pronouns_and_names() for parse in self.parses))
        return Document(
            id=self.id,
            sentences=tuple(map(tuple, self.sentences)),
            clusters=tuple(sorted(filter(None, clusters.values()))),
            gaps=tuple(gaps),
            speakers=tuple(self.speakers) if any(self.speakers) else (),
            genre=self.genre,
            noun_phrases=tuple(sorted(phrases)),
            constituents=tuple(constituents),
        )


def runs(spans: Iterable[Span]) -> tuple[Span, ...]:
    """What the spans cover, as the fewest spans."""
    found: list[Span] = []
    for span in sorted(spans):
        if found and span.start <= found[-1].end:
            found[-1] = Span(found[-1].start, max(found[-1].end, span.end))
        elif span.start < span.end:
            found.append(span)
    return tuple(found)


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
