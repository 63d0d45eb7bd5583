"""Platt scaling on dev data, so that a decision's score is the probability that it is right."""

from collections.abc import Sequence

import torch
from scipy.optimize import minimize
from torch import Tensor
from torch.nn import functional

# A slope and an intercept for decisions to take no antecedent, and for links. These change nothing.
IDENTITY = torch.tensor([[1.0, 0.0], [1.0, 0.0]])


def fit_scaling(logits: Tensor, linked: Tensor, right: Tensor) -> Tensor:
    """[2, 2], from each decision's logit, whether it is a link, and whether it is right."""
    return torch.stack([_platt(logits[linked == kind], right[linked == kind]) for kind in (False, True)])


def scale(scaling: Tensor, logits: Tensor, linked: Tensor) -> list[float]:
    slope, intercept = scaling.to(logits)[linked.long()].unbind(1)
    return (slope * logits + intercept).sigmoid().tolist()


def _platt(logits: Tensor, right: Tensor) -> Tensor:
    def loss(parameters: Sequence[float]) -> float:
        slope, intercept = parameters
        fit = functional.binary_cross_entropy_with_logits(
            slope * logits.double() + intercept, right.double(), reduction="sum"
        )
        return fit.item() + (slope - 1) ** 2 + intercept**2  # with little data, stay near the raw scores

    return torch.tensor(minimize(loss, IDENTITY[0].tolist()).x, dtype=torch.float32)
