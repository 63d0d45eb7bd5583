"""The speed of action_rewards against rescoring each option: python benchmarks/rewards.py"""

import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from corefrl.metrics import action_rewards

Ints = NDArray[np.int64]
CANDIDATES = 50


def random_document(n: int, rng: np.random.Generator) -> tuple[Ints, Ints, Ints, Ints]:
    """Entities that recur locally, actions of which a fifth are random, the nearest candidates, sizes."""
    gold, actions = np.full(n, -1), np.full(n, -1)
    for i in range(n):
        recent = np.flatnonzero(gold[max(0, i - 30) : i] >= 0) + max(0, i - 30)
        if len(recent) and rng.random() < 0.6:
            gold[i] = gold[rng.choice(recent)]
            actions[i] = recent[gold[recent] == gold[i]][-1]
        elif rng.random() < 0.5:
            gold[i] = gold.max() + 1
        if rng.random() < 0.2:
            actions[i] = max(-1, i - rng.integers(1, CANDIDATES + 1))
    candidates = (np.arange(n)[:, None] - np.arange(1, CANDIDATES + 1)).clip(min=-1)
    return gold, actions, candidates, np.bincount(gold[gold >= 0]) + 1


def rescore(gold: Ints, actions: Ints, sizes: Ints) -> float:
    """B³ F1 from scratch, in numpy."""
    labels: list[int] = []
    for antecedent in actions.tolist():
        labels.append(len(labels) if antecedent < 0 else labels[antecedent])
    cluster = np.array(labels)
    size = np.bincount(cluster)[cluster]
    scored = (size > 1) & (gold >= 0)
    _, first, shared = np.unique((cluster * len(sizes) + gold)[scored], return_index=True, return_counts=True)
    precision = (shared**2 / size[scored][first]).sum() / (size > 1).sum()
    recall = (shared**2 / sizes[gold[scored][first]]).sum() / sizes.sum()
    return 2 * precision * recall / (precision + recall)


def seconds(function: Callable[[], object]) -> float:
    return min(timeit.repeat(function, number=1, repeat=30))


def main() -> None:
    rng = np.random.default_rng(0)
    gold, actions, candidates, sizes = random_document(1000, rng)
    large = random_document(10_000, rng)
    fast = seconds(lambda: action_rewards(gold, actions, candidates, entity_sizes=sizes))
    fast_large = seconds(lambda: action_rewards(*large[:3], entity_sizes=large[3]))

    rewards, started = np.full((len(gold), 1 + CANDIDATES), np.nan), timeit.default_timer()
    for i, row in enumerate(candidates):
        changed = actions.copy()
        for column, changed[i] in enumerate([-1, *row[row >= 0]]):
            rewards[i, column] = rescore(gold, changed, sizes)
    slow = timeit.default_timer() - started

    difference = np.nanmax(abs(rewards - action_rewards(gold, actions, candidates, entity_sizes=sizes)))
    print(f"1,000 mentions: {1000 * fast:.2f} ms against {slow:.1f} s, {slow / fast:,.0f} times as fast")
    print(f"largest difference: {difference:.1e}")
    print(f"10,000 mentions: {fast_large / fast:.1f} times the time of 1,000")


if __name__ == "__main__":
    main()
