"""What a parse tree says of a zero and its candidates, after Zhao & Ng (2007) and Chen & Ng (2013)."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from corefrl.document import Constituent, Document, Span

TAGS = ("SBJ", "OBJ", "ADV", "TMP", "PN", "TPC")
N_FACTS = len(TAGS) + 11


class Node(NamedTuple):
    facts: list[bool]  # [N_FACTS]
    parent: Constituent | None


class Parse:
    def __init__(self, document: Document) -> None:
        self.boundaries = document.boundaries
        self.by_sentence: dict[int, list[Constituent]] = defaultdict(list)
        for phrase in document.constituents:
            self.by_sentence[bisect_right(self.boundaries, phrase.start)].append(phrase)

    def node(self, span: Span) -> Node:
        """A zero is described by the verb phrase that follows it, or else by the next word."""
        phrases = self.by_sentence[bisect_right(self.boundaries, span.start)]
        if span.start == span.end:
            verbal = (each.end for each in phrases if each.start == span.start and _is(each, "VP"))
            span, label = Span(span.start, next(verbal, span.end + 1)), "VP"
        else:
            label = "NP"
        around = [each for each in phrases if each.start <= span.start and span.end <= each.end]
        own = next((i for i, each in enumerate(around) if each[1:] == span and _is(each, label)), len(around))
        tags = around[own].label.split("-") if own < len(around) else []
        above = [each.label.partition("-")[0] for each in around[:own]]  # from the root down
        clause = max((i for i, each in enumerate(above) if each == "IP"), default=0)
        facts = [
            bool(tags),
            *(tag in tags for tag in TAGS),
            *(each in above for each in ("NP", "VP", "CP")),
            *(each in above[clause:] for each in ("NP", "VP")),
            above[-1:] == ["IP"],  # a subject, or the predicate of a clause
            above[-1:] == ["VP"],  # an object
            above.count("IP") == 1,  # in the matrix clause
            above[clause - 1 : clause] == ["IP"],  # in one of several independent clauses
            any("HLN" in each.label for each in around),  # in a headline
        ]
        return Node(facts, around[own - 1] if own else None)


def _is(phrase: Constituent, category: str) -> bool:
    return phrase.label.partition("-")[0] == category
