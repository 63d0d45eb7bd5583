"""A document of any length is read a window at a time. Each task stitches its own answers together."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from corefrl.document import Document, Span
from corefrl.excerpts import parts

WINDOW, OVERLAP = 2500, 200  # words


class Window(NamedTuple):
    read: Span  # what the model reads
    first: int  # the first word that no earlier window had


def windows(document: Document) -> Iterator[Window]:
    for start, end in parts(document, WINDOW):
        sentence = document.boundaries[bisect_left(document.boundaries, start - OVERLAP)]
        yield Window(Span(sentence if sentence < start else max(0, start - OVERLAP), end), start)
