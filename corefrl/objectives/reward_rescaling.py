"""The max-margin loss with each option's regret as its cost (Clark & Manning 2016).

    Δ(c,m) = max_c' R(a: a_m = c') − R(a: a_m = c),   a being the greedy actions

The authors refresh the regrets once an epoch. Here they come from the current model at every step.
"""

from torch import Tensor

from corefrl.objectives.margin import max_margin
from corefrl.objectives.objective import LossSettings
from corefrl.objectives.rollout import Rollout

TIE = 1e-12  # rewards this close differ by rounding alone


def loss(rollout: Rollout, settings: LossSettings) -> Tensor:
    regrets = rollout.regrets
    costs = regrets * (regrets > TIE) * rollout.weights[:, None]
    return max_margin(rollout.scores, costs.to(rollout.scores), settings.margin)
