"""The reward of every option of every mention at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from corefrl.metrics.policy import Reward, Singletons
from corefrl.metrics.rewards.additive import b3, lea, muc
from corefrl.metrics.rewards.ceaf import ceafe
from corefrl.metrics.rewards.forest import Bools, Floats, Forest, Ints

MEAN_OF: dict[Reward, list[Callable[[Forest, Ints], Floats]]] = {
    "muc": [muc],
    "b3": [b3],
    "lea": [lea],
    "ceafe": [ceafe],
    "conll": [muc, b3, ceafe],
}


def action_rewards(
    gold: ArrayLike,
    actions: ArrayLike,
    candidates: ArrayLike | None = None,
    *,
    entity_sizes: ArrayLike | None = None,
    metric: Reward = "b3",
    singletons: Singletons | Bools = "drop",
) -> Floats:
    """[T, 1 + K] the document's F1 had mention i alone taken that option. Column 0 is NA; padding is NaN.

    gold: [T] each mention's gold entity, 0 to E-1, or -1 for none.
    actions: [T] each mention's antecedent, an earlier index, or -1 for NA.
    candidates: [T, K] the antecedents on offer, padded with -1. By default, every earlier mention.
    entity_sizes: [E] the entities' true sizes, undetected mentions included. By default, counted from gold.
    metric: whose F1; "conll" is the mean of MUC's, B³'s and CEAF-e's.
    singletons: whether a predicted cluster of one mention counts; or that for each mention, as [T] bools.
    """
    if metric not in MEAN_OF:
        raise ValueError(f"metric must be one of {', '.join(MEAN_OF)}, not {metric!r}")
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
        forest = Forest.of(gold, actions, sizes, np.asarray(singletons, dtype=bool))
        for f1 in MEAN_OF[metric]:
            rewards += f1(forest, candidates) / len(MEAN_OF[metric])
    rewards[:, 1:][candidates < 0] = np.nan
    return rewards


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
