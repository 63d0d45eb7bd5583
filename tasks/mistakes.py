"""What went wrong, in the same form for both tasks and for any system."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from corefrl import language
from corefrl.document import Document, Span


@dataclass(frozen=True)
class Mistake:
    document: str
    genre: str
    error: str  # FN, FA or WL
    mention_class: str
    start: int
    end: int
    mention: str
    antecedent: str  # the one that was taken, if any
    antecedent_start: int | None
    antecedent_end: int | None
    expected: str  # the key's nearest antecedent, if it has any
    distance: int  # in sentences: to the antecedent that was expected or, for FA, taken
    regret: float

    @staticmethod
    def at(
        key: Document, span: Span, error: str, *, taken: Span | None, expected: Span | None, regret: float
    ) -> "Mistake":
        """A zero's span is empty."""
        target = (taken if error == "FA" else expected) or span
        here, there = (bisect_right(key.boundaries, at, hi=len(key.sentences)) for at, _ in (span, target))
        return Mistake(
            key.id,
            key.genre,
            error,
            language.kind(key.words[span.start : span.end]).mention_class,
            span.start,
            span.end,
            mention=key.text(span),
            antecedent=key.text(taken) if taken else "",
            antecedent_start=taken.start if taken else None,
            antecedent_end=taken.end if taken else None,
            expected=key.text(expected) if expected else "",
            distance=abs(here - there),
            regret=regret,
        )


class Step(NamedTuple):
    """The policy's decision on one of a zero's candidates."""

    candidate: Span
    probability: float  # of corefer
    accepted: bool
    right: bool  # whether the candidate is an antecedent in the key


Steps = dict[tuple[str, int], list[Step]]  # by the zero's document and position


def nearest_antecedents(document: Document) -> dict[Span, Span]:
    """For each anaphor, the mention before it in its cluster."""
    return {span: before for cluster in document.clusters for before, span in pairwise(sorted(set(cluster)))}
