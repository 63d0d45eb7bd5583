"""Marginal likelihood of the right options: -Σ_m log Σ_{c right} p(c|m), with p(c|m) ∝ exp s(c,m).

With two options a step, as for zero pronouns, this is the full cross-entropy.
"""

import torch
from torch import Tensor

from corefrl.objectives.objective import LossSettings
from corefrl.objectives.rollout import Rollout


def loss(rollout: Rollout, settings: LossSettings) -> Tensor:
    right = rollout.scores.masked_fill(~rollout.right, -torch.inf)
    return (rollout.scores.logsumexp(1) - right.logsumexp(1)).sum()
