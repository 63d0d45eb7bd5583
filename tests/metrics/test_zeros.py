from itertools import product

import pytest

from corefrl.metrics import score_zeros, zero_rewards


def test_recall_is_over_anaphoric_zeros_and_precision_over_resolved_ones():
    key = {0: {"a", "b"}, 1: {"c"}, 2: {"d"}, 3: set()}
    score = score_zeros([key, {0: {"e"}}], [{0: "b", 1: "a", 3: "a", 9: "a"}, {0: "e"}])
    assert (score.recall, score.precision) == (2 / 4, 2 / 5)


def test_every_decision_of_three_candidates_equals_brute_force():
    cases = list(product(product([False, True], repeat=3), repeat=2))
    rewards = zero_rewards([right for right, _ in cases], [accepted for _, accepted in cases])
    for (zero, (right, accepted)), step, action in product(enumerate(cases), range(3), range(2)):
        gold = {k for k in range(3) if right[k]}
        chosen = {k for k in range(3) if (action if k == step else accepted[k])}
        expected = 2 * len(gold & chosen) / (len(gold) + len(chosen)) if gold or chosen else 1
        assert rewards[zero, step, action] == pytest.approx(expected)
