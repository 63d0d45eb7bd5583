"""The cluster metrics of one document, as counts."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from corefrl.metrics.assignment import best_pairs
from corefrl.metrics.counts import Score
from corefrl.metrics.overlap import Integers, Overlap
from corefrl.metrics.policy import Repeats


def muc(table: Overlap, repeats: Repeats) -> Score:
    """Vilain et al. (1995): the share of the links that span each cluster which the other side keeps."""

    def kept(t: Overlap) -> float:
        found = table.found_in_key if repeats == "conll2012" else t.found_in_response
        return np.maximum(found - 1, 0).sum()

    return _both_ways(table, lambda t: (kept(t), (t.key_sizes - 1).sum()))


def b3(table: Overlap, repeats: Repeats) -> Score:
    """Bagga and Baldwin (1998): for each mention, the share of its cluster that stays with it."""

    def kept(t: Overlap) -> float:
        pairs = table.found_in_key * t.shared if repeats == "conll2012" else t.found_in_response**2
        return (pairs / t.key_sizes[t.key]).sum()

    return _both_ways(table, lambda t: (kept(t), t.key_sizes.sum()))


def ceafm(table: Overlap) -> Score:
    """Luo (2005): the mentions shared under the best pairing of clusters."""
    total = _best_total(table, table.shared)
    return _both_ways(table, lambda t: (total, t.key_sizes.sum()))


def ceafe(table: Overlap) -> Score:
    """Luo (2005): the Dice similarity of clusters under their best pairing."""
    dice = 2 * table.shared / (table.key_sizes[table.key] + table.response_sizes[table.response])
    total = _best_total(table, dice)
    return _both_ways(table, lambda t: (total, len(t.key_sizes)))


def lea(table: Overlap) -> Score:
    """Moosavi and Strube (2016): each cluster's share of links kept, weighted by its size."""

    def recall(t: Overlap) -> tuple[float, float]:
        size, found = t.key_sizes[t.key], t.found_in_response
        self_link = found * (size == 1) * (t.response_sizes[t.response] == 1)  # a singleton's only link
        kept = (_pairs(found) + self_link) / np.maximum(_pairs(size), 1)
        return (size * kept).sum(), t.key_sizes.sum()

    return _both_ways(table, recall)


def _best_total(table: Overlap, similarity: NDArray[np.floating] | Integers) -> float:
    rows, columns = table.key, table.response
    alone = (np.bincount(rows)[rows] == 1) & (np.bincount(columns)[columns] == 1)
    cells = zip(rows[~alone].tolist(), columns[~alone].tolist(), strict=True)
    weights = dict(zip(cells, similarity[~alone].tolist(), strict=True))
    return similarity[alone].sum() + sum(weights[cell] for cell in best_pairs(weights))


def _both_ways(table: Overlap, recall: Callable[[Overlap], tuple[float, float]]) -> Score:
    return Score(*map(float, recall(table) + recall(table.swapped())))


def _pairs(sizes: Integers) -> Integers:
    return sizes * (sizes - 1) // 2
