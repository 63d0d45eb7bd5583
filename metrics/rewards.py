"""The reward of every option of every mention at once.

Antecedents precede their mentions, so the actions form a forest. Changing mention i's action detaches the
subtree under i and attaches it to the cluster of its new antecedent, which is never inside that subtree.
Only two clusters change, and B³'s terms for both follow from histograms over the gold entities.
"""

from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corefrl.metrics.policy import Singletons

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

BLOCK = 20_000  # options worked on at once, so that they stay in the processor's cache


def action_rewards(
    gold: ArrayLike,
    actions: ArrayLike,
    candidates: ArrayLike | None = None,
    *,
    entity_sizes: ArrayLike | None = None,
    metric: Literal["b3"] = "b3",
    singletons: Singletons | NDArray[np.bool_] = "drop",
) -> Floats:
    """[T, 1 + K] the document's F1 had mention i alone taken that option. Column 0 is NA; padding is NaN.

    gold: [T] each mention's gold entity, 0 to E-1, or -1 for none.
    actions: [T] each mention's antecedent, an earlier index, or -1 for NA.
    candidates: [T, K] the antecedents on offer, padded with -1. By default, every earlier mention.
    entity_sizes: [E] the entities' true sizes, undetected mentions included. By default, counted from gold.
    singletons: whether a predicted cluster of one mention counts; or that for each mention, as [T] bools.
    """
    if metric != "b3":
        raise ValueError(f'metric must be "b3", not {metric!r}')
    gold = _integers("gold", gold, ndim=1)
    n = len(gold)
    actions = _antecedents("actions", actions, n, ndim=1)
    if candidates is None:
        candidates = np.where(np.tri(n, k=-1, dtype=bool), np.arange(n), -1)
    candidates = _antecedents("candidates", candidates, n, ndim=2)
    detected = np.bincount(gold[gold >= 0])
    sizes = detected if entity_sizes is None else _integers("entity_sizes", entity_sizes, ndim=1)
    if len(sizes) < len(detected) or (sizes[: len(detected)] < detected).any():
        raise ValueError("entity_sizes must give each entity in gold a size of at least its count there")
    if isinstance(singletons, str):
        if singletons not in ("keep", "drop"):
            raise ValueError(f'singletons must be "keep" or "drop", not {singletons!r}')
        singletons = np.full(n, singletons == "keep")
    if np.shape(singletons) != (n,):
        raise ValueError(f"singletons must hold one bool for each of the {n} mentions")

    rewards = np.zeros((n, 1 + candidates.shape[1]))
    if len(detected):
        _fill_b3(rewards, gold, actions, candidates, sizes, np.asarray(singletons, dtype=bool))
    rewards[:, 1:][candidates < 0] = np.nan
    return rewards


def _fill_b3(
    rewards: Floats, gold: Ints, actions: Ints, candidates: Ints, sizes: Ints, counts_alone: NDArray[np.bool_]
) -> None:
    """For n mentions with the histogram h, precision sums |h|² / n, and recall sums Σ_e h_e² / size_e.

    Both sums over entities ride in one complex number: precision's in the real part, recall's in the other.
    """
    mentions = np.arange(len(gold))
    histograms, size, root = _subtrees(gold, actions, len(sizes))
    weighted = histograms.astype(complex)
    weighted.data *= 1 + 1j / sizes[weighted.indices]
    square = weighted.multiply(histograms).sum(axis=1)  # [T]

    # A cluster is the subtree of its root.
    roots, cluster = np.flatnonzero(actions < 0), np.cumsum(actions < 0)[root] - 1
    products = 2 * histograms @ weighted[roots].T  # [T, n_clusters] the middle term of |S ± H|²
    products.sort_indices()

    def terms(square: NDArray[np.complex128], size: Ints, alone: NDArray[np.bool_]) -> Floats:
        """[3, T] a cluster's share of precision's numerator and denominator, and of recall's numerator."""
        return np.stack([square.real / np.maximum(size, 1), size, square.imag]) * ((size > 1) | alone)

    def f1(precise: Floats, predicted: Floats, recalled: Floats) -> Floats:
        # Where nothing is right, rounding can leave a trace in each numerator; a true one is at least 1 / T.
        divisor = precise * sizes.sum() + recalled * predicted
        return np.divide(2 * precise * recalled, divisor, out=np.zeros_like(divisor), where=precise > 1e-9)

    own = terms(square, size, counts_alone)
    total = own[:, roots].sum(axis=1, keepdims=True)
    remainder = terms(
        square[root] - products[mentions, cluster] + square, size[root] - size, counts_alone[root]
    )
    without = total - own[:, root] + remainder  # [3, T] the sums with i's subtree taken out
    rewards[:, 0] = f1(*(without + own))

    step = max(1, BLOCK // rewards.shape[1])
    for rows in (slice(start, start + step) for start in range(0, len(gold), step) if candidates.size):
        targets = root[candidates[rows]]  # [step, K]
        shared = products[mentions[rows].repeat(targets.shape[1]), cluster[targets].ravel()]
        merged = square[rows, None] + square[targets] + shared.reshape(targets.shape)
        merged_size = size[rows, None] + size[targets]
        joined = f1(
            without[0, rows, None] - own[0][targets] + merged.real / merged_size,
            without[1, rows, None] - own[1][targets] + merged_size,
            without[2, rows, None] - own[2][targets] + merged.imag,
        )
        rewards[rows, 1:] = np.where(targets == root[rows, None], f1(*total), joined)


def _subtrees(gold: Ints, actions: Ints, n_entities: int) -> tuple["csr_array", Ints, Ints]:
    """Each mention's subtree, as a histogram [T, E] and a size [T], and its root [T].

    Each round doubles the depth that has been summed, so even one long chain takes few rounds.
    """
    from scipy.sparse import csr_array  # slow to import, and not needed to score

    n = len(gold)
    known = np.flatnonzero(gold >= 0)
    cells, counts = known * n_entities + gold[known], np.ones_like(known)  # the histograms' nonzero cells
    size, ancestor, root = np.ones(n, dtype=np.int64), actions, np.where(actions < 0, np.arange(n), actions)
    while (linked := ancestor >= 0).any():
        mention, entity = np.divmod(cells, n_entities)
        moves = linked[mention]
        moved = ancestor[mention[moves]] * n_entities + entity[moves]
        cells, inverse = np.unique(np.concatenate([cells, moved]), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([counts, counts[moves]])).astype(np.int64)
        size = size + np.bincount(ancestor[linked], size[linked], minlength=n).astype(np.int64)
        ancestor, root = np.where(linked, ancestor[ancestor], -1), root[root]
    rows = np.searchsorted(cells, np.arange(n + 1) * n_entities)
    return csr_array((counts, cells % n_entities, rows), shape=(n, n_entities)), size, root


def _integers(name: str, values: ArrayLike, ndim: int) -> Ints:
    array = np.asarray(values)
    if array.ndim != ndim or (array.size and (array.dtype.kind not in "iu" or array.min() < -1)):
        raise ValueError(f"{name} must be a {ndim}-dimensional array of integers, none below -1")
    return array.astype(np.int64, copy=False)


def _antecedents(name: str, values: ArrayLike, n: int, ndim: int) -> Ints:
    array = _integers(name, values, ndim)
    if len(array) != n:
        raise ValueError(f"{name} has {len(array)} rows for the {n} mentions in gold")
    if len(late := np.argwhere((np.arange(n) <= array.T).T)):
        raise ValueError(
            f"{name}: mention {late[0, 0]} points at {array[*late[0]]}, which is not an earlier one"
        )
    return array
