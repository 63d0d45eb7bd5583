from itertools import product
from math import exp, inf, log, nan

import numpy as np
import pytest
import torch

from corefrl.metrics import action_rewards, score
from corefrl.objectives import OBJECTIVES
from corefrl.objectives.objective import LossSettings
from corefrl.objectives.rollout import Error, Rollout, choose, label_errors

PAPER = LossSettings(margin=1.0, false_new=0.8, false_anaphor=0.4, wrong_link=1.0)
ALL = {"pretraining": OBJECTIVES["likelihood"], **OBJECTIVES}


def worked_example():
    """An anaphor whose last two candidates are right, and a new mention with one candidate."""
    scores = torch.tensor([[1.0, 2.0, 0.5, 0.0], [0.0, 0.5, -inf, -inf]], requires_grad=True)
    right = torch.tensor([[False, True, True], [False, False, False]])
    rewards = torch.tensor([[0.6, 0.5, 0.8, 0.8], [0.7, 0.5, nan, nan]], dtype=torch.float64)
    errors = label_errors(right, right.any(1))
    return Rollout(scores, choose(scores, sample=False), errors, rewards, torch.tensor([2.0, 2.0]))


def test_each_wrong_option_gets_its_error():
    assert worked_example().errors[0].tolist() == [Error.FN, Error.WL, Error.NONE, Error.NONE]
    assert worked_example().errors[1, :2].tolist() == [Error.NONE, Error.FA]


Z1, Z2 = exp(1) + exp(2) + exp(0.5) + 1, 1 + exp(0.5)
REGRET1, REGRET2 = (0.2 * exp(1) + 0.3 * exp(2)) / Z1, 0.2 * exp(0.5) / Z2


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("pretraining", PAPER, -log((exp(0.5) + 1) / Z1) - log(1 / Z2)),
        ("heuristic", PAPER, max(0.8 * 1.5, 1.0 * 2.5) + 0.4 * 1.5),
        ("heuristic", LossSettings(margin=3, false_new=2, false_anaphor=1), max(2 * 3.5, 4.5) + 3.5),
        ("reward-rescaling", PAPER, 2 * (max(0.2 * 1.5, 0.3 * 2.5) + 0.2 * 1.5)),
        ("reinforce", PAPER, 2 * (REGRET1 + REGRET2)),
        (
            "reinforce",
            LossSettings(estimator="sampled"),
            -2 * (log(exp(2) / Z1) * (REGRET1 - 0.3) + log(exp(0.5) / Z2) * (REGRET2 - 0.2)),
        ),
    ],
)
def test_the_loss_of_a_worked_example(name, settings, expected):
    assert ALL[name].loss(worked_example(), settings).item() == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("name", ALL)
def test_a_step_raises_the_right_options_and_lowers_the_wrong_ones_taken(name):
    rollout = worked_example()
    (gradient,) = torch.autograd.grad(ALL[name].loss(rollout, PAPER), rollout.scores)
    assert gradient[0, 2] < 0 < gradient[0, 1]
    assert gradient[1, 0] < 0 < gradient[1, 1]
    assert gradient[1, 2:].tolist() == [0, 0]


@pytest.mark.parametrize("name", ["heuristic", "reward-rescaling"])
def test_a_margin_that_is_met_costs_nothing(name):
    example = worked_example()
    scores = torch.tensor([[0.0, 0.0, 1.0, -5.0], [1.0, 0.0, -inf, -inf]])
    rollout = Rollout(scores, scores.argmax(1), example.errors, example.rewards, example.weights)
    assert OBJECTIVES[name].loss(rollout, PAPER) == 0


@pytest.mark.parametrize("estimator", ["sampled", "expected"])
def test_reinforce_estimates_the_gradient_of_the_enumerated_expected_reward(estimator):
    gold, n = [0, 1, 0, 1], 4
    torch.manual_seed(0)
    logits = torch.randn(n, n + 1, dtype=torch.float64, requires_grad=True)
    scores = logits.masked_fill(torch.arange(n + 1) > torch.arange(n)[:, None], -inf)

    def estimate(actions):
        rewards = torch.from_numpy(action_rewards(gold, np.array(actions) - 1))
        rollout = Rollout(scores, torch.tensor(actions), torch.zeros(n, n + 1), rewards, torch.ones(n))
        loss = OBJECTIVES["reinforce"].loss(rollout, LossSettings(estimator=estimator))
        return -torch.autograd.grad(loss, logits, retain_graph=True)[0]

    def reward(actions):
        roots = []
        for i, action in enumerate(actions):
            roots.append(roots[action - 1] if action else i)
        clusters = [[i for i in range(n) if roots[i] == root] for root in set(roots)]
        return score([[[0, 2], [1, 3]]], [clusters], singletons="drop").b3.f1

    episodes = {
        actions: scores.softmax(1)[range(n), actions].prod()
        for actions in product(*map(range, range(1, n + 1)))
    }
    (truth,) = torch.autograd.grad(sum(p * reward(a) for a, p in episodes.items()), logits, retain_graph=True)
    estimates = {actions: estimate(actions) for actions in episodes}
    torch.testing.assert_close(sum(p.item() * estimates[a] for a, p in episodes.items()), truth)

    drawn = torch.stack([estimates[tuple(choose(scores, sample=True).tolist())] for _ in range(3000)])
    assert (drawn.mean(0) - truth).norm() < 0.1 * truth.norm()
