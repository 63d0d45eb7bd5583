"""The speed of action_rewards, and its equality with rescoring each option: python benchmarks/rewards.py"""

import timeit
from collections.abc import Callable
from functools import partial
from time import process_time
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from corefrl.metrics import Scores, action_rewards, score
from corefrl.metrics.policy import Reward

Ints = NDArray[np.int64]
SAMPLES = 100  # options of a document that the scorer checks
DOCUMENTS = [(400, 24, 0.1, 0.5), (1000, 50, 0.1, 0.5), (1000, 50, 1, 0), (1000, 50, 1, 0.5)]


def random_document(
    rng: np.random.Generator, n: int, k: int = 50, noise: float = 0.2, new: float = 0
) -> tuple[Ints, Ints, Ints, Ints]:
    """Entities that recur locally, actions, the k nearest candidates, and the entities' sizes.

    The share `noise` of the actions is random, and the share `new` of those is NA.
    """
    gold, actions = np.full(n, -1), np.full(n, -1)
    for i in range(n):
        recent = np.flatnonzero(gold[max(0, i - 30) : i] >= 0) + max(0, i - 30)
        if len(recent) and rng.random() < 0.6:
            gold[i] = gold[rng.choice(recent)]
            actions[i] = recent[gold[recent] == gold[i]][-1]
        elif rng.random() < 0.5:
            gold[i] = gold.max() + 1
        if rng.random() < noise:
            actions[i] = -1 if new and rng.random() < new else max(-1, i - rng.integers(1, k + 1))
    candidates = (np.arange(n)[:, None] - np.arange(1, k + 1)).clip(min=-1)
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


def scores(gold: Ints, actions: Ints, sizes: Ints) -> Scores:
    """Every metric, from the scorer. Each entity has a mention that is undetected."""
    key = [[*np.flatnonzero(gold == entity).tolist(), -1 - entity] for entity in range(len(sizes))]
    clusters: list[list[int]] = []
    for i, antecedent in enumerate(actions.tolist()):
        clusters.append(clusters[antecedent] if antecedent >= 0 else [])
        clusters[i].append(i)
    return score([key], [[clusters[root] for root in np.flatnonzero(actions < 0)]], singletons="drop")


def seconds(function: Callable[[], object]) -> float:
    """The least processor time of 3 to 30 runs."""
    run = partial(timeit.repeat, function, timer=process_time, number=1)
    first = run(repeat=3)
    return min(first + run(repeat=min(27, int(0.2 / min(first)))))


def compare_metrics(
    rng: np.random.Generator, gold: Ints, actions: Ints, candidates: Ints, sizes: Ints
) -> None:
    options = np.column_stack([np.full(len(gold), -1), candidates])
    sample = rng.choice(np.argwhere((options >= 0) | (np.arange(options.shape[1]) == 0)), SAMPLES)
    mentions = np.arange(len(gold))
    truth = [scores(gold, np.where(mentions == i, options[i, k], actions), sizes) for i, k in sample]
    rewards = partial(action_rewards, gold, actions, candidates, entity_sizes=sizes)
    times = {metric: seconds(partial(rewards, metric=metric)) for metric in get_args(Reward)}
    for metric, time in times.items():
        expected = [each.conll if metric == "conll" else getattr(each, metric).f1 for each in truth]
        difference = abs(rewards(metric=metric)[*sample.T] - expected).max()
        print(
            f"  {metric:5}  F1 {np.mean(expected):.2f}  {1000 * time:6.1f} ms"
            f"  {time / times['b3']:5.1f} times B³  largest difference on {SAMPLES} options: {difference:.1e}"
        )


def compare_with_rescoring(rng: np.random.Generator) -> None:
    gold, actions, candidates, sizes = random_document(rng, 1000)
    large = random_document(rng, 10_000)
    fast = seconds(lambda: action_rewards(gold, actions, candidates, entity_sizes=sizes))
    fast_large = seconds(lambda: action_rewards(*large[:3], entity_sizes=large[3]))

    rewards, started = np.full((len(gold), 1 + candidates.shape[1]), np.nan), process_time()
    for i, row in enumerate(candidates):
        changed = actions.copy()
        for column, changed[i] in enumerate([-1, *row[row >= 0]]):
            rewards[i, column] = rescore(gold, changed, sizes)
    slow = process_time() - started

    difference = np.nanmax(abs(rewards - action_rewards(gold, actions, candidates, entity_sizes=sizes)))
    print(
        f"B³ at 1,000 mentions: {1000 * fast:.2f} ms against {slow:.1f} s, {slow / fast:,.0f} times as fast"
    )
    print(f"largest difference: {difference:.1e}")
    print(f"10,000 mentions: {fast_large / fast:.1f} times the time of 1,000")


def compare_documents(rng: np.random.Generator) -> None:
    for n, k, noise, new in DOCUMENTS:
        print(f"{n:,} mentions, {k} candidates, {noise:.0%} of the actions random and {new:.0%} of those NA")
        compare_metrics(rng, *random_document(rng, n, k, noise, new))


def main() -> None:
    compare_with_rescoring(np.random.default_rng(0))
    compare_documents(np.random.default_rng(0))


if __name__ == "__main__":
    main()
