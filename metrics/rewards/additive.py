"""MUC, B³ and LEA, whose counts are sums over the predicted clusters.

A cluster's part follows from its size and from what it keeps of the gold entities, Σ_e kept(h_e), where h is
its histogram. Merging S with H adds a term in S·H to that sum, and one sparse product gives every S·H.
Precision's sum and recall's ride in one complex number: precision's in the real part, recall's in the other.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from corefrl.metrics.rewards.forest import Floats, Forest, Ints, rows_of

Sums = NDArray[np.complex128]

BLOCK = 20_000  # options worked on at once, so that they stay in the processor's cache


def muc(forest: Forest, candidates: Ints) -> Floats:
    """h mentions of an entity keep h - 1 links, so a merge gains one for each entity on both sides."""
    return _rewards(
        forest,
        candidates,
        kept=lambda h, entity_size: np.maximum(h - 1, 0) * (1 + 1j),
        precision=lambda kept, size: (kept, size - 1),
        recall_denominator=np.maximum(forest.entity_sizes - 1, 0).sum(),
        by_presence=True,
    )


def b3(forest: Forest, candidates: Ints) -> Floats:
    """Precision sums h² / size, and recall h² / entity_size."""
    return _rewards(
        forest,
        candidates,
        kept=lambda h, entity_size: h * h * (1 + 1j / entity_size),
        precision=lambda kept, size: (kept / np.maximum(size, 1), size),
        recall_denominator=forest.entity_sizes.sum(),
    )


def lea(forest: Forest, candidates: Ints) -> Floats:
    """Precision sums h (h - 1) / (size - 1), and recall h (h - 1) / (entity_size - 1)."""
    return _rewards(
        forest,
        candidates,
        kept=lambda h, entity_size: h * (h - 1) * (1 + 1j / np.maximum(entity_size - 1, 1)),
        precision=lambda kept, size: (kept / np.maximum(size - 1, 1), size),
        recall_denominator=forest.entity_sizes.sum(),
        self_links=True,
    )


def _rewards(
    forest: Forest,
    candidates: Ints,
    *,
    kept: Callable[[Ints, Ints], Sums],
    precision: Callable[[Floats, Ints], tuple[Floats, Ints]],  # a cluster's numerator and denominator
    recall_denominator: int,
    by_presence: bool = False,  # a merge's gain goes by which entities are there, not by their counts
    self_links: bool = False,  # a gold singleton that is predicted as one keeps a link to itself
) -> Floats:
    histograms, size, root = forest.histograms, forest.size, forest.root
    mentions, roots = np.arange(len(root)), np.flatnonzero(forest.is_root)
    cluster = np.searchsorted(roots, root)
    self_link = self_links * (forest.gold >= 0) * (forest.entity_sizes[forest.gold] == 1) * (1 + 1j)

    # [n_cells] the counts in each subtree, and in the cluster around it
    row, h, entity_size = rows_of(histograms), histograms.data, forest.entity_sizes[histograms.indices]
    around = histograms[root[row], histograms.indices]
    sums, lost = np.zeros((2, len(root)), dtype=complex)
    np.add.at(sums, row, kept(h, entity_size))
    np.add.at(lost, row, kept(around, entity_size) - kept(around - h, entity_size))

    factors = histograms.sign() if by_presence else histograms
    weighted, one = factors.astype(complex), np.ones_like(h)
    weighted.data *= kept(2 * one, entity_size) - 2 * kept(one, entity_size)  # the gain of joining one to one
    gains = factors @ weighted[roots].T  # [T, n_clusters]
    gains.sort_indices()

    def parts(sums: Sums, size: Ints, first: Ints) -> Floats:
        """[3, T] a cluster's part of precision's numerator and denominator, and of recall's numerator."""
        sums = sums + self_link[first] * (size == 1)
        return np.stack([*precision(sums.real, size), sums.imag]) * forest.scored(size, first)

    def f1(precise: Floats, predicted: Floats, recalled: Floats) -> Floats:
        # Where nothing is right, rounding can leave a trace in each numerator; a true one is at least 1 / T.
        divisor = precise * recall_denominator + recalled * predicted
        return np.divide(2 * precise * recalled, divisor, out=np.zeros_like(divisor), where=precise > 1e-9)

    own = parts(sums, size, mentions)
    total = own[:, roots].sum(axis=1, keepdims=True)
    without = total - own[:, root] + parts(sums[root] - lost, size[root] - size, root)  # [3, T] i's subtree
    rewards = np.empty((len(root), 1 + candidates.shape[1]))
    rewards[:, 0] = f1(*(without + own))

    step = max(1, BLOCK // rewards.shape[1])
    for rows in (slice(start, start + step) for start in range(0, len(root), step) if candidates.size):
        targets = root[candidates[rows]]  # [step, K]
        gain = gains[mentions[rows].repeat(targets.shape[1]), cluster[candidates[rows]].ravel()]
        merged = sums[rows, None] + sums[targets] + gain.reshape(targets.shape)
        added = *precision(merged.real, size[rows, None] + size[targets]), merged.imag
        joined = f1(*(without[k, rows, None] - own[k][targets] + added[k] for k in range(3)))
        rewards[rows, 1:] = np.where(targets == root[rows, None], f1(*total), joined)
    return rewards
