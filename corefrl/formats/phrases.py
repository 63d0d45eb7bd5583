"""Noun phrases and heads from a dependency parse."""

from collections.abc import Iterator, Sequence

from corefrl.document import Span
from corefrl.formats.rows import Row

_NOMINAL = {"NOUN", "PROPN", "PRON"}
_MARKERS = {"case", "mark", "cc", "punct"}
_POSSESSIVES = {"'s", "’s", "'", "’"}  # markers that OntoNotes counts in
_NO_PHRASE = {"flat", "fixed", "goeswith", "expl", "reparandum"}  # parts of words and names, and dummies
_COORDINATION = {"conj", "cc"}
# A noun with a subject or a copula heads a clause, and these dependents belong to the clause.
_PREDICATION = {"cop", "nsubj", "csubj"}
_CLAUSAL = _PREDICATION | {"aux", "advcl", "advmod", "obl", "expl", "discourse", "vocative", "parataxis"}


def dependency_phrases(rows: Sequence[Row]) -> Iterator[Span]:
    """The subtree of each noun, proper noun and pronoun, less markers, clause and edge punctuation.

    The first of several conjuncts gives a phrase of its own, too.
    """
    words = [row for row in rows if row.is_word]
    relations = [word.deprel.partition(":")[0] for word in words]
    children: list[list[int]] = [[] for _ in words]
    order = []
    for index, word in enumerate(words):
        if word.head == 0:
            order.append(index)
        elif word.head is not None:
            children[index - word.id + word.head].append(index)
    for index in order:  # grows to every word under a root, parents first
        order.extend(children[index])

    extents: dict[int, tuple[int, int]] = {}  # each subtree's first and last word that is not punctuation
    for index in reversed(order):
        inside = [child for child in children[index] if child in extents]
        word, relation = words[index], relations[index]
        is_modifier = relation == "compound" and word.upos != "PROPN"
        if word.upos in _NOMINAL and relation not in _NO_PHRASE and not is_modifier:
            predicate = any(relations[child] in _PREDICATION for child in inside)
            left_out = _MARKERS | _CLAUSAL if predicate else _MARKERS
            kept = [i for i in inside if relations[i] not in left_out or words[i].form in _POSSESSIVES]
            for parts in (kept, [child for child in kept if relations[child] not in _COORDINATION]):
                edges = [index, *(i for child in parts for i in extents[child])]
                yield Span(min(edges), max(edges) + 1)
        edges = [i for child in inside for i in extents[child]]
        if word.upos != "PUNCT":
            edges.append(index)
        if edges:
            extents[index] = min(edges), max(edges)


def head_of(rows: Sequence[Row]) -> int:
    """The index of a mention's first word whose parent is outside it; punctuation comes last."""
    inside = {row.id for row in rows}
    words = [index for index, row in enumerate(rows) if row.is_word]
    return min(words, key=lambda i: (rows[i].head in inside, rows[i].upos == "PUNCT"), default=0)
