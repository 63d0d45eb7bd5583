"""The clusters that the actions make, and the subtree that each action holds in place.

Antecedents precede their mentions, so the actions form a forest. Changing mention i's action detaches the
subtree under i and attaches it to the cluster of its new antecedent, which is never inside that subtree.
So only two clusters change, and a histogram over the gold entities says all that a metric asks of each.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Forest:
    """A cluster is the subtree of its root."""

    gold: Ints  # [T]
    entity_sizes: Ints  # [E]
    counts_alone: Bools  # [T]
    histograms: "csr_array"  # [T, E] of each mention's subtree
    size: Ints  # [T] of each mention's subtree
    root: Ints  # [T]

    @staticmethod
    def of(gold: Ints, actions: Ints, entity_sizes: Ints, counts_alone: Bools) -> "Forest":
        """Each round doubles the depth that has been summed, so even one long chain takes few rounds."""
        from scipy.sparse import csr_array  # slow to import, and not needed to score

        n, n_entities = len(gold), len(entity_sizes)
        known = np.flatnonzero(gold >= 0)
        cells, counts = known * n_entities + gold[known], np.ones_like(known)  # the histograms' nonzero cells
        size, ancestor, root = np.ones_like(gold), actions, np.where(actions < 0, np.arange(n), actions)
        while (linked := ancestor >= 0).any():
            mention, entity = np.divmod(cells, n_entities)
            moves = linked[mention]
            moved = ancestor[mention[moves]] * n_entities + entity[moves]
            cells, inverse = np.unique(np.concatenate([cells, moved]), return_inverse=True)
            counts = np.bincount(inverse, np.concatenate([counts, counts[moves]])).astype(np.int64)
            size = size + np.bincount(ancestor[linked], size[linked], minlength=n).astype(np.int64)
            ancestor, root = np.where(linked, ancestor[ancestor], -1), root[root]
        rows = np.searchsorted(cells, np.arange(n + 1) * n_entities)
        histograms = csr_array((counts, cells % n_entities, rows), shape=(n, n_entities))
        return Forest(gold, entity_sizes, counts_alone, histograms, size, root)

    @property
    def is_root(self) -> Bools:
        return self.root == np.arange(len(self.root))

    def scored(self, size: Ints, first: Ints) -> Bools:
        """Whether clusters count, given the size and the first mention of each."""
        return (size > 1) | ((size == 1) & self.counts_alone[first])


def rows_of(table: "csr_array") -> Ints:
    """The row of each stored cell."""
    return np.arange(table.shape[0]).repeat(np.diff(table.indptr))
