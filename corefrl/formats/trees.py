"""Constituency parses, and the mentions that rules take from them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corefrl.document import Constituent, Span

_BRACKET = re.compile(r"\(([^()*]*)|\)")
_PRONOUNS = ("PRP", "PRP$", "PN")
_NUMERIC = ("CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME")


class Parse(NamedTuple):
    """A sentence's columns, as CoNLL-2012 has them. Scoring never needs them, so they are read on demand."""

    first: int  # the offset of its first word
    tags: list[str]
    bits: list[str]  # such as `(VP(NP*))`
    names: list[str]  # such as `(ORG*`; or none at all

    def constituents(self) -> list[Constituent]:
        return _bracketed(self.bits, self.first)

    def pronouns_and_names(self) -> Iterator[Span]:
        yield from (Span(i, i + 1) for i, tag in enumerate(self.tags, self.first) if tag in _PRONOUNS)
        yield from (Span(a, b) for kind, a, b in _bracketed(self.names, self.first) if kind not in _NUMERIC)


def noun_phrases(constituents: Iterable[Constituent]) -> Iterator[Span]:
    return (Span(phrase.start, phrase.end) for phrase in constituents if is_noun_phrase(phrase))


def is_noun_phrase(phrase: Constituent) -> bool:
    return re.match(r"NP\b", phrase.label) is not None


def _bracketed(cells: list[str], first: int) -> list[Constituent]:
    """The labelled brackets that are closed, in preorder."""
    found: list[Constituent] = []
    opened: list[int] = []
    for word, cell in enumerate(cells, first):
        for bracket in _BRACKET.finditer(cell):
            if bracket[0] != ")":
                opened.append(len(found))
                found.append(Constituent(bracket[1], word, word))
            elif opened:
                index = opened.pop()
                found[index] = found[index]._replace(end=word + 1)
    return [phrase for phrase in found if phrase.label and phrase.start < phrase.end]
