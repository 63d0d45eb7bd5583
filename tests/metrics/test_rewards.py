import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefrl.metrics import action_rewards, score


def brute_force(gold, actions, sizes, counts_alone):
    """B³ F1 by its definition, mention by mention."""
    clusters = []
    for i, antecedent in enumerate(actions):
        clusters.append(clusters[antecedent] if antecedent >= 0 else set())
        clusters[i].add(i)
    response = [i for i, cluster in enumerate(clusters) if len(cluster) > 1 or counts_alone[i]]
    shared = {i: sum(gold[j] == gold[i] for j in clusters[i]) for i in response if gold[i] >= 0}
    if not shared:
        return 0.0
    precision = sum(count / len(clusters[i]) for i, count in shared.items()) / len(response)
    recall = sum(count / sizes[gold[i]] for i, count in shared.items()) / sum(sizes)
    return 2 * precision * recall / (precision + recall)


@st.composite
def documents(draw):
    n = draw(st.integers(1, 12))
    gold = [draw(st.integers(-1, 3)) for _ in range(n)]
    actions = [draw(st.integers(-1, i - 1)) for i in range(n)]
    candidates = [[draw(st.integers(-1, i - 1)) for _ in range(3)] for i in range(n)]
    sizes = [gold.count(entity) + draw(st.integers(0, 2)) for entity in range(4)]
    singletons = draw(st.sampled_from(["keep", "drop"]) | st.lists(st.booleans(), min_size=n, max_size=n))
    return gold, actions, candidates, sizes, singletons


@settings(derandomize=True, max_examples=300, deadline=None)
@given(documents())
def test_every_option_equals_brute_force(document):
    gold, actions, candidates, sizes, singletons = document
    alone = [singletons == "keep"] * len(gold) if isinstance(singletons, str) else singletons
    expected = [
        [
            np.nan
            if column and option < 0
            else brute_force(gold, [*actions[:i], option, *actions[i + 1 :]], sizes, alone)
            for column, option in enumerate([-1, *row])
        ]
        for i, row in enumerate(candidates)
    ]
    rewards = action_rewards(gold, actions, candidates, entity_sizes=sizes, singletons=singletons)
    np.testing.assert_allclose(rewards, expected, rtol=0, atol=1e-9)


def test_by_default_every_earlier_mention_is_offered():
    # Mention 2 stays alone: P 1, R 4/9. It joins the others: P 1, R 1.
    rewards = action_rewards([0, 0, 0], [-1, 0, -1])
    np.testing.assert_allclose(rewards[2], [8 / 13, 1, 1, np.nan])


def test_the_reward_of_the_action_taken_is_the_scorers_b3():
    expected = score([[[0, 2, "undetected"], [1, 3]]], [[[0, 1, 2], [3, 4]]]).b3.f1
    rewards = action_rewards([0, 1, 0, 1, -1], [-1, 0, 1, -1, 3], entity_sizes=[3, 2])
    assert rewards[0, 0] == pytest.approx(expected)


def test_cutting_one_long_chain_in_the_middle():
    n = 30_000
    chain = np.arange(n) - 1
    rewards = action_rewards(np.zeros(n, int), chain, chain[:, None])
    np.testing.assert_allclose(rewards[n // 2], [2 / 3, 1])


def test_a_document_without_mentions_has_no_rewards():
    assert action_rewards([], []).shape == (0, 1)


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
