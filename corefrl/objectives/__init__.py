"""Losses over a Rollout. None of them knows a task."""

from corefrl.objectives import heuristic, pretraining, reinforce, reward_rescaling
from corefrl.objectives.objective import Objective

PRETRAINING = Objective(pretraining.loss)
OBJECTIVES = {
    "heuristic": Objective(heuristic.loss),
    "reinforce": Objective(reinforce.loss, samples=True),
    "reward-rescaling": Objective(reward_rescaling.loss),
    "likelihood": Objective(pretraining.loss),  # the control: more of the same, for as many epochs
}
