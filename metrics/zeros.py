"""The score and the reward of zero-pronoun resolution (Yin et al. 2018)."""

from collections.abc import Collection, Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corefrl.metrics.counts import Score


def score_zeros(
    keys: Sequence[Mapping[Hashable, Collection[Hashable]]], responses: Sequence[Mapping[Hashable, Hashable]]
) -> Score:
    """For each document, a key gives each zero's right antecedents, and a response each resolved zero's one.

    Recall is over the key's anaphoric zeros, and precision over the resolved ones.
    """
    total = Score()
    for key, response in zip(keys, responses, strict=True):
        right = sum(antecedent in key.get(zero, ()) for zero, antecedent in response.items())
        total += Score(right, sum(map(bool, key.values())), right, len(response))
    return total


def zero_rewards(right: ArrayLike, accepted: ArrayLike) -> NDArray[np.float64]:
    """[Z, K, 2] each zero's F1 had candidate k alone been refused (0) or accepted (1).

    right, accepted: [Z, K] bools, both False for padding. Accepting nothing where nothing is right earns 1.
    """
    right, accepted = np.asarray(right, dtype=bool), np.asarray(accepted, dtype=bool)
    if right.ndim != 2 or right.shape != accepted.shape:
        raise ValueError(f"right and accepted must both be [Z, K], not {right.shape} and {accepted.shape}")
    change = np.arange(2) - accepted[..., None]  # [Z, K, 2] in the number accepted
    hits = (right & accepted).sum(1)[:, None, None] + change * right[..., None]
    sizes = (right.sum(1) + accepted.sum(1))[:, None, None] + change
    return np.where(sizes > 0, 2 * hits / np.maximum(sizes, 1), 1.0)
