"""Policy gradient on the expected reward (Clark & Manning 2016; Yin et al. 2018).

With actions a drawn from p(c|m) ∝ exp s(c,m), and the baseline b_m = Σ_c p(c|m) · R(a: a_m = c):

    sampled:   Σ_m ∇log p(a_m) · (R(a) − b_m)
    expected:  Σ_m Σ_c ∇p(c|m) · R(a: a_m = c)

The second sums over the step's own action: the same expectation, with less variance. Where later scores
depend on an action, as for zero pronouns, holding the later actions as drawn makes both slightly biased.
"""

from torch import Tensor

from corefrl.objectives.objective import LossSettings
from corefrl.objectives.rollout import Rollout


def loss(rollout: Rollout, settings: LossSettings) -> Tensor:
    # A regret is the negated reward plus a constant for the step, which neither gradient depends on.
    regrets = (rollout.regrets * rollout.weights[:, None]).to(rollout.scores)
    expected = (rollout.scores.softmax(1) * regrets).sum(1)  # [n_steps]
    if settings.estimator == "expected":
        return expected.sum()
    advantage = expected.detach() - rollout.taken(regrets)
    return -(rollout.taken(rollout.scores.log_softmax(1)) * advantage).sum()
