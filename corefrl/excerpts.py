"""Long documents in parts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from corefrl.document import Constituent, Document, Gap, Span


def parts(document: Document, words: int) -> Iterator[Span]:
    """Consecutive stretches of at most `words` words, of whole sentences unless one is longer than that."""
    ends = document.boundaries
    start = 0
    while start < ends[-1]:
        end = ends[bisect_right(ends, start + words) - 1]
        end = end if end > start else start + words
        yield Span(start, end)
        start = end


def excerpt(document: Document, part: Span) -> Document:
    """The part as a document of its own, with the labels that lie within it."""
    if part == (0, len(document.words)):
        return document

    def within(spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(
            Span(a - part.start, b - part.start) for a, b in spans if part.start <= a and b <= part.end
        )

    ends = document.boundaries
    first, last = bisect_right(ends, part.start) - 1, bisect_left(ends, part.end)
    return Document(
        document.id,
        tuple(
            document.words[max(ends[i], part.start) : min(ends[i + 1], part.end)] for i in range(first, last)
        ),
        clusters=tuple(filter(None, map(within, document.clusters))),
        gaps=tuple(
            Gap(gap.position - part.start, within(gap.antecedents))
            for gap in document.gaps
            if part.start <= gap.position < part.end + (part.end == ends[-1])
        ),
        speakers=document.speakers[first:last],
        genre=document.genre,
        noun_phrases=within(document.noun_phrases),
        constituents=tuple(
            Constituent(label, start - part.start, end - part.start)
            for label, start, end in document.constituents
            if part.start <= start and end <= part.end
        ),
    )
