"""CEAF-e: an option replaces two clusters in the best pairing of clusters with entities."""

from typing import TYPE_CHECKING

import numpy as np

from corefrl.metrics.rewards.forest import Bools, Floats, Forest, Ints, rows_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BLOCK = 50_000  # moves worked on at once, to bound the memory


def ceafe(forest: Forest, candidates: Ints) -> Floats:
    from corefrl.metrics.rewards.pairing import Pairing  # with SciPy, which is not needed to score

    def dice(histograms: "csr_array", size: Ints, scored: Bools) -> "csr_array":
        similarity, row = histograms.astype(float), rows_of(histograms)
        similarity.data *= 2 * scored[row] / (size[row] + forest.entity_sizes[similarity.indices])
        similarity.eliminate_zeros()
        return similarity

    # NA moves a subtree to an empty cluster, which is row T.
    n, root = len(forest.root), forest.root
    histograms, size = forest.histograms.copy(), np.append(forest.size, 0)
    histograms.resize(n + 1, len(forest.entity_sizes))
    scored = np.append(forest.scored(forest.size, root) & forest.is_root, False)
    n_clusters = scored.sum() + np.count_nonzero(forest.entity_sizes)  # on both sides

    similarity = dice(histograms, size, scored)
    overlapping = np.flatnonzero(np.diff(similarity.indptr))
    pairing = Pairing(similarity[overlapping])
    node = np.full(n + 1, pairing.nobody)
    node[overlapping] = pairing.clusters

    def f1(moves: Ints) -> Floats:
        mention, target = np.divmod(moves, n + 1)
        source = root[mention]
        left_size, joined_size = size[source] - size[mention], size[target] + size[mention]
        left_scored, joined_scored = forest.scored(left_size, source), forest.scored(joined_size, mention)
        left = dice(histograms[source] - histograms[mention], left_size, left_scored)
        joined = dice(histograms[target] + histograms[mention], joined_size, joined_scored)
        total = pairing.total + pairing.gains(node[np.stack([source, target])], (left, joined))
        return 2 * total / (n_clusters - scored[source] - scored[target] + left_scored + joined_scored)

    # Candidates in one cluster are one move.
    targets = np.column_stack([np.full(n, n), root[candidates]])
    moving = np.column_stack([~forest.is_root, (candidates >= 0) & (root[candidates] != root[:, None])])
    moves, move = np.unique((np.arange(n)[:, None] * (n + 1) + targets)[moving], return_inverse=True)
    rewards = np.full(targets.shape, 2 * pairing.total / n_clusters)
    if len(moves):
        blocks = [f1(moves[start : start + BLOCK]) for start in range(0, len(moves), BLOCK)]
        rewards[moving] = np.concatenate(blocks).clip(min=0)[move]  # rounding can take a zero below zero
    return rewards
