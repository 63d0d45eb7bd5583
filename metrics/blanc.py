"""BLANC (Luo et al. 2014) as the CoNLL reference scorer has it, with links counted and never listed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from math import comb

from corefrl.metrics.counts import Score
from corefrl.metrics.overlap import Side


@dataclass(frozen=True)
class Blanc:
    """The mean over coreference and non-coreference links. A kind that the key lacks is left out."""

    coref: Score = field(default_factory=Score)
    noncoref: Score = field(default_factory=Score)

    def __add__(self, other: "Blanc") -> "Blanc":
        return Blanc(self.coref + other.coref, self.noncoref + other.noncoref)

    @property
    def recall(self) -> float:
        return self.to_dict()["recall"]

    @property
    def precision(self) -> float:
        return self.to_dict()["precision"]

    @property
    def f1(self) -> float:
        return self.to_dict()["f1"]

    def to_dict(self) -> dict[str, float]:
        halves = [half for half in (self.coref, self.noncoref) if half.recall_denominator] or [Score()]
        return {name: sum(h.to_dict()[name] for h in halves) / len(halves) for name in Score().to_dict()}


def blanc(key: Side, response: Side) -> Blanc:
    """The response lists no key mention twice. A link counts once, however often its mentions are listed."""
    shared = [mention for mention in key.last if mention in response.last]
    rows, columns = ([side.last[mention] for mention in shared] for side in (key, response))
    cells = list(zip(rows, columns, strict=True))
    if key.has_repeats:
        memberships = key.memberships()
        groups = defaultdict(list)
        for mention, column in zip(shared, columns, strict=True):
            groups[column].append(tuple(memberships[mention]))
        together = sum(map(_pairs_that_meet, groups.values()))
        # A mention in two clusters has a non-coreference link to every other.
        cells = [cell for cell, m in zip(cells, shared, strict=True) if len(memberships[m]) == 1]
        rows = [row for row, _ in cells]
        in_both = _equal_pairs(cells)
    else:
        together = in_both = _equal_pairs(cells)
    apart = comb(len(shared), 2) - _equal_pairs(rows) - _equal_pairs(columns) + in_both
    (key_coref, key_noncoref), (response_coref, response_noncoref) = _links(key), _links(response)
    return Blanc(
        Score(together, key_coref, together, response_coref),
        Score(apart, key_noncoref, apart, response_noncoref),
    )


def _links(side: Side) -> tuple[int, int]:
    """How many links of each kind. A repeated mention has a link to itself."""
    pairs = comb(len(side.last), 2)
    if not side.has_repeats:
        coref = int((side.sizes * (side.sizes - 1)).sum()) // 2
        return coref, pairs - coref
    listed = side.memberships().values()
    distinct = [tuple(dict.fromkeys(clusters)) for clusters in listed]
    copied = sum(len(once) < len(clusters) for once, clusters in zip(distinct, listed, strict=True))
    in_one = [clusters for clusters in distinct if len(clusters) == 1]
    return _pairs_that_meet(distinct) + copied, pairs - _equal_pairs(in_one) + len(distinct) - len(in_one)


def _equal_pairs(labels: Iterable[object]) -> int:
    return sum(size * (size - 1) for size in Counter(labels).values()) // 2


def _pairs_that_meet(memberships: Collection[tuple[int, ...]]) -> int:
    """The pairs of mentions that have a cluster in common, given each mention's clusters."""
    members = defaultdict(set)
    for mention, clusters in enumerate(memberships):
        for cluster in clusters:
            members[cluster].add(mention)
    ends = 0
    for clusters, count in Counter(memberships).items():
        *others, largest = sorted((members[cluster] for cluster in clusters), key=len)
        ends += count * (len(largest) - 1 + len(set().union(*others) - largest))
    return ends // 2
