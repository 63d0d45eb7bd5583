"""The two classification losses that Clark & Manning (2016) pretrain with. p(c,m) is sigmoid s(c,m)."""

import torch
from torch import Tensor
from torch.nn import functional

from corefrl.objectives.objective import LossSettings
from corefrl.objectives.rollout import Rollout


def all_pairs(rollout: Rollout, settings: LossSettings) -> Tensor:
    """−Σ_m (Σ_{t right} log p(t,m) + Σ_{f wrong} log(1 − p(f,m)))"""
    scores, right = rollout.scores[rollout.offered], rollout.right[rollout.offered]
    return functional.binary_cross_entropy_with_logits(scores, right.float(), reduction="sum")


def top_pairs(rollout: Rollout, settings: LossSettings) -> Tensor:
    """The same, for each mention's best-scoring right option and best-scoring wrong one alone."""
    right = rollout.scores.masked_fill(~rollout.right, -torch.inf).amax(1)
    wrong = rollout.scores.masked_fill(rollout.right, -torch.inf).amax(1)
    return (functional.softplus(-right) + functional.softplus(wrong)).sum()
