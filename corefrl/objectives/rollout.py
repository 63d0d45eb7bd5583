"""What a task hands to an objective."""

from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor


class Error(IntEnum):
    NONE = 0
    FN = 1  # false new: an anaphor takes no antecedent
    FA = 2  # false anaphor: a mention with no right antecedent takes one
    WL = 3  # wrong link: an anaphor takes a wrong one


ERRORS = ("FN", "FA", "WL")


@dataclass(frozen=True)
class Rollout:
    """The steps of some episodes. Option 0 is to take no antecedent, and each step has a right option."""

    scores: Tensor  # [n_steps, n_options] -inf for padding
    actions: Tensor  # [n_steps] the option taken
    errors: Tensor  # [n_steps, n_options] the Error that each option would be
    rewards: Tensor  # [n_steps, n_options] the episode's reward had this step alone taken the option
    weights: Tensor  # [n_steps] makes differences in reward independent of the episode's length

    @property
    def offered(self) -> Tensor:
        return self.scores.isfinite()

    @property
    def right(self) -> Tensor:
        return (self.errors == Error.NONE) & self.offered

    @property
    def regrets(self) -> Tensor:
        """[n_steps, n_options] the reward lost against the step's best option; 0 for padding."""
        rewards = self.rewards.masked_fill(~self.offered, -torch.inf)
        return (rewards.amax(1, keepdim=True) - rewards).masked_fill(~self.offered, 0)

    def taken(self, values: Tensor) -> Tensor:
        """Of [n_steps, n_options] values, the [n_steps] of the options taken."""
        return values.gather(1, self.actions[:, None])[:, 0]


def choose(scores: Tensor, sample: bool) -> Tensor:
    """An option for each row of scores: the best, or one drawn with probability ∝ exp(score)."""
    if sample:  # as torch.multinomial draws, but a NaN is left for the loop to report
        scores = scores.detach().softmax(1) / torch.empty_like(scores).exponential_()
    return scores.argmax(1)


def label_errors(right: Tensor, anaphoric: Tensor) -> Tensor:
    """[n_steps, 1 + n_candidates], from which candidates are `right` and which steps are `anaphoric`."""
    no_antecedent = torch.where(right.any(1), Error.FN, Error.NONE)
    wrong = torch.where(anaphoric, Error.WL, Error.FA)
    return torch.cat([no_antecedent[:, None], wrong[:, None] * ~right], dim=1)
