"""The cluster metrics of one document, as counts. The definitions follow the CoNLL reference scorer."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from corefrl.metrics.assignment import best_total
from corefrl.metrics.counts import Score
from corefrl.metrics.overlap import Integers, Overlap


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


def mentions(table: Overlap) -> Score:
    """Mention detection, whatever the clusters."""
    return _both_ways(table, lambda t: (t.shared.sum(), t.key_sizes.sum()))


def muc(table: Overlap) -> Score:
    """Vilain et al. (1995): the share of the links that span each cluster which the other side keeps."""
    return _both_ways(table, lambda t: ((t.shared - 1).sum(), (t.key_sizes - 1).sum()))


def b3(table: Overlap) -> Score:
    """Bagga and Baldwin (1998): for each mention, the share of its cluster that stays with it."""
    return _both_ways(table, lambda t: ((t.shared**2 / t.key_sizes[t.key]).sum(), t.key_sizes.sum()))


def ceafm(table: Overlap) -> Score:
    """Luo (2005): the mentions shared under the best pairing of clusters."""
    total = best_total(table.key, table.response, table.shared)
    return _both_ways(table, lambda t: (total, t.key_sizes.sum()))


def ceafe(table: Overlap) -> Score:
    """Luo (2005): the Dice similarity of clusters under their best pairing."""
    dice = 2 * table.shared / (table.key_sizes[table.key] + table.response_sizes[table.response])
    total = best_total(table.key, table.response, dice)
    return _both_ways(table, lambda t: (total, len(t.key_sizes)))


def lea(table: Overlap) -> Score:
    """Moosavi and Strube (2016): each cluster's share of links kept, weighted by its size."""

    def recall(t: Overlap) -> tuple[float, float]:
        size = t.key_sizes[t.key]
        self_link = (size == 1) & (t.response_sizes[t.response] == 1)  # a singleton's only link
        kept = (_pairs(t.shared) + self_link) / np.maximum(_pairs(size), 1)
        return (size * kept).sum(), t.key_sizes.sum()

    return _both_ways(table, recall)


def blanc(table: Overlap) -> Blanc:
    """Luo et al. (2014), with the pairs counted and never listed."""
    together = _pairs(table.shared).sum()
    # Of the mentions on both sides, the pairs that neither side joins, by inclusion and exclusion.
    apart = _pairs(table.shared.sum()) + together
    for side in (table.key, table.response):
        apart -= _pairs(np.bincount(side, table.shared).astype(np.int64)).sum()
    return Blanc(
        _both_ways(table, lambda t: (together, _pairs(t.key_sizes).sum())),
        _both_ways(table, lambda t: (apart, _pairs(t.key_sizes.sum()) - _pairs(t.key_sizes).sum())),
    )


def _both_ways(table: Overlap, recall: Callable[[Overlap], tuple[float, float]]) -> Score:
    return Score(*map(float, recall(table) + recall(table.swapped())))


def _pairs(sizes: Integers) -> Integers:
    return sizes * (sizes - 1) // 2
