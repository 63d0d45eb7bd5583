from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefrl.metrics import action_rewards, score
from corefrl.metrics.policy import Reward
from corefrl.metrics.rewards import additive, ceaf

REWARDS = get_args(Reward)


def rescore(gold, actions, sizes, counts_alone):
    """Each of REWARDS, from the scorer."""
    key = [[i for i, each in enumerate(gold) if each == entity] for entity in range(len(sizes))]
    key = [found + [(e, k) for k in range(sizes[e] - len(found))] for e, found in enumerate(key)]
    clusters = []
    for i, antecedent in enumerate(actions):
        clusters.append(clusters[antecedent] if antecedent >= 0 else [])
        clusters[i].append(i)
    response = [c for i, c in enumerate(clusters) if c[0] == i and (len(c) > 1 or counts_alone[i])]
    scores = score([key], [response], singletons="keep")
    return [scores.conll if metric == "conll" else getattr(scores, metric).f1 for metric in REWARDS]


def assert_equal_to_rescoring(gold, actions, candidates, sizes, singletons):
    alone = [singletons == "keep"] * len(gold) if isinstance(singletons, str) else singletons
    expected = np.full((len(REWARDS), len(gold), 1 + len(candidates[0])), np.nan)
    for i, row in enumerate(candidates):
        for column, option in enumerate([-1, *row]):
            if option >= 0 or not column:
                expected[:, i, column] = rescore(
                    gold, [*actions[:i], option, *actions[i + 1 :]], sizes, alone
                )
    for metric, each in zip(REWARDS, expected, strict=True):
        rewards = action_rewards(
            gold, actions, candidates, entity_sizes=sizes, metric=metric, singletons=singletons
        )
        np.testing.assert_allclose(rewards, each, rtol=0, atol=1e-12, err_msg=metric)


@st.composite
def documents(draw):
    n = draw(st.integers(1, 12))
    gold = [draw(st.integers(-1, 3)) for _ in range(n)]
    actions = [draw(st.integers(-1, i - 1)) for i in range(n)]
    candidates = [[draw(st.integers(-1, i - 1)) for _ in range(3)] for i in range(n)]
    sizes = [gold.count(entity) + draw(st.integers(0, 2)) for entity in range(4)]
    singletons = draw(st.sampled_from(["keep", "drop"]) | st.lists(st.booleans(), min_size=n, max_size=n))
    return gold, actions, candidates, sizes, singletons


@settings(derandomize=True, max_examples=150, deadline=None)
@given(documents())
def test_every_option_equals_brute_force(document):
    assert_equal_to_rescoring(*document)


@pytest.mark.parametrize("seed", range(8))
def test_tangled_clusters_equal_brute_force(seed, monkeypatch):
    # Random links among few entities make CEAF's paths long, and make them meet.
    monkeypatch.setattr(additive, "BLOCK", 50)
    monkeypatch.setattr(ceaf, "BLOCK", 50)
    rng, n, n_entities = np.random.default_rng(seed), 40, 5 + seed
    gold = rng.integers(-1, n_entities, n)
    earlier = rng.integers(-1, np.arange(n)[:, None], (n, 6))
    actions = np.where(rng.random(n) < 0.3, -1, earlier[:, 0])
    sizes = np.bincount(gold[gold >= 0], minlength=n_entities) + rng.integers(0, 2, n_entities)
    assert_equal_to_rescoring(gold, actions, earlier[:, 1:], sizes, rng.random(n) < 0.5)


def test_two_halves_of_an_entity_cannot_both_be_paired_with_it():
    # Whole, the cluster's Dice is 2·2 / (6 + 2). Each half's is 2·1 / (3 + 2), and one of them earns it.
    rewards = action_rewards([0, -1, -1, 0, -1, -1], [-1, 0, 1, 2, 3, 4], metric="ceafe")
    np.testing.assert_allclose(rewards[3, :2], [2 * 0.4 / 3, 2 * 0.5 / 2])


def test_by_default_every_earlier_mention_is_offered():
    # Mention 2 stays alone: P 1, R 4/9. It joins the others: P 1, R 1.
    rewards = action_rewards([0, 0, 0], [-1, 0, -1])
    np.testing.assert_allclose(rewards[2], [8 / 13, 1, 1, np.nan])


@pytest.mark.parametrize(
    ("metric", "cut"), [("muc", 59_996 / 59_997), ("b3", 2 / 3), ("lea", 14_999 / 22_499), ("ceafe", 4 / 9)]
)
def test_cutting_one_long_chain_in_the_middle(metric, cut):
    n = 30_000
    chain = np.arange(n) - 1
    rewards = action_rewards(np.zeros(n, int), chain, chain[:, None], metric=metric)
    np.testing.assert_allclose(rewards[n // 2], [cut, 1])


@pytest.mark.parametrize("metric", REWARDS)
def test_documents_without_mentions_or_candidates(metric):
    assert action_rewards([], [], metric=metric).shape == (0, 1)
    rewards = action_rewards([0, 0], [-1, 0], [[], []], metric=metric)
    np.testing.assert_allclose(rewards, [[1], [0]], atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"actions": [-1, 1]}, "mention 1 points at 1"),
        ({"actions": [-1]}, "1 rows for the 2 mentions"),
        ({"candidates": [[1], [0]]}, "mention 0 points at 1"),
        ({"gold": [0.5, 0.5]}, "integers"),
        ({"entity_sizes": [1]}, "at least its count"),
        ({"singletons": "kept"}, "singletons"),
        ({"metric": "bleu"}, "metric"),
    ],
)
def test_impossible_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        action_rewards(**{"gold": [0, 0], "actions": [-1, 0]} | arguments)
