"""The max-margin loss with a fixed cost Δ for each type of error (Clark & Manning 2016)."""

from torch import Tensor

from corefrl.objectives.margin import max_margin
from corefrl.objectives.objective import LossSettings
from corefrl.objectives.rollout import Rollout


def loss(rollout: Rollout, settings: LossSettings) -> Tensor:
    costs = rollout.scores.new_tensor([0, settings.false_new, settings.false_anaphor, settings.wrong_link])
    return max_margin(rollout.scores, costs[rollout.errors], settings.margin)
