"""The two nets of Clark & Manning (2016): one scores a pair, the other scores having no antecedent."""

from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn

from corefrl.model import features
from corefrl.model.architecture import Architecture
from corefrl.model.mentions import Mentions
from corefrl.model.shortlist import Shortlist

SCALE = 4  # lets the few hand-made features keep pace with the many dimensions of the vectors


class PairScorer(nn.Module):
    """A feed-forward net on [anaphor, candidate, their product, features].

    Its first layer is a sum of one term for each part, so a task can add a term of its own.
    """

    def __init__(self, architecture: Architecture, width: int, n_layers: int) -> None:
        super().__init__()
        first = architecture.hidden[0]
        self.anaphor = nn.Linear(width, first)
        self.candidate = nn.Linear(width, first, bias=False)
        self.product = nn.Linear(width, first, bias=False) if architecture.product else None
        self.features = nn.Linear(features.N_FEATURES + n_layers, first, bias=False)
        self.agreement = nn.Parameter(torch.zeros(features.N_AGREEMENTS, first))
        self.rest = nn.Sequential(*_upper_layers(architecture))

    def first_layer(self, anaphors: Mentions, mentions: Mentions, shortlist: Shortlist) -> Tensor:
        """[n_anaphors, n_candidates, hidden]"""
        candidates = shortlist.candidates
        own = self.anaphor(anaphors.vectors)
        anaphor, mention, agreement = (
            each.to(own.dtype) for each in (anaphors.vectors, mentions.vectors, SCALE * self.agreement)
        )
        layer = (
            own[:, None]
            + rows(self.candidate(mention), candidates)
            + self.features(SCALE * features.pair_features(anaphors, mentions, candidates, shortlist.between))
            + rows(agreement, features.agreement(anaphors, mentions, candidates))
        )
        return layer + self.product(anaphor[:, None] * rows(mention, candidates)) if self.product else layer

    def forward(self, first_layer: Tensor) -> Tensor:
        return self.rest(first_layer).squeeze(-1).float()


class AnaphoricityScorer(nn.Module):
    def __init__(self, architecture: Architecture, width: int) -> None:
        super().__init__()
        self.net = nn.Sequential(nn.Linear(width, architecture.hidden[0]), *_upper_layers(architecture))

    def forward(self, anaphors: Mentions) -> Tensor:
        """[n_anaphors] the score of NA."""
        return self.net(anaphors.vectors).squeeze(-1)


def _upper_layers(architecture: Architecture) -> Iterator[nn.Module]:
    """From the first layer's sum to one score."""
    for inputs, outputs in pairwise([*architecture.hidden, 1]):
        activation = nn.ReLU() if architecture.activation == "relu" else nn.Tanh()
        yield nn.Sequential(activation, nn.Dropout(architecture.scorer_dropout))
        yield nn.Linear(inputs, outputs)


def rows(table: Tensor, index: Tensor) -> Tensor:
    """table[index], with a backward pass that is several times as fast on a CPU."""
    return table.index_select(0, index.flatten()).unflatten(0, index.shape)
