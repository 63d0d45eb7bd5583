"""The slack-rescaled max-margin loss, which two objectives fill with their own costs."""

import torch
from torch import Tensor


def max_margin(scores: Tensor, costs: Tensor, margin: float) -> Tensor:
    """Σ_m max_c Δ(c,m) · (margin + s(c,m) − s(t̂,m)), with t̂ the best-scoring option that costs nothing.

    Both tensors are [n_steps, n_options], and padding has the score -inf.
    """
    target = scores.masked_fill(costs > 0, -torch.inf).amax(1, keepdim=True)
    return (costs * (margin + scores - target).relu()).amax(1).sum()
