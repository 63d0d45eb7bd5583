"""The two nets of Clark & Manning (2016): one scores a pair, the other scores having no antecedent."""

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

    def __init__(self, architecture: Architecture, n_layers: int) -> None:
        super().__init__()
        width, (first, second) = architecture.width, architecture.hidden
        self.anaphor = nn.Linear(width, first)
        self.candidate = nn.Linear(width, first, bias=False)
        self.product = nn.Linear(width, first, bias=False)
        self.features = nn.Linear(features.N_FEATURES + n_layers, first, bias=False)
        self.agreement = nn.Parameter(torch.zeros(features.N_AGREEMENTS, first))
        self.rest = nn.Sequential(nn.ReLU(), nn.Linear(first, second), nn.ReLU(), nn.Linear(second, 1))

    def first_layer(self, anaphors: Mentions, mentions: Mentions, shortlist: Shortlist) -> Tensor:
        """[n_anaphors, n_candidates, hidden]"""
        candidates = shortlist.candidates
        own = self.anaphor(anaphors.vectors)
        anaphor, mention, agreement = (
            each.to(own.dtype) for each in (anaphors.vectors, mentions.vectors, SCALE * self.agreement)
        )
        return (
            own[:, None]
            + rows(self.candidate(mention), candidates)
            + self.product(anaphor[:, None] * rows(mention, candidates))
            + self.features(SCALE * features.pair_features(anaphors, mentions, candidates, shortlist.between))
            + rows(agreement, features.agreement(anaphors, mentions, candidates))
        )

    def forward(self, first_layer: Tensor) -> Tensor:
        return self.rest(first_layer).squeeze(-1).float()


class AnaphoricityScorer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        first, second = architecture.hidden
        self.net = nn.Sequential(
            nn.Linear(architecture.width, first),
            nn.ReLU(),
            nn.Linear(first, second),
            nn.ReLU(),
            nn.Linear(second, 1),
        )

    def forward(self, anaphors: Mentions) -> Tensor:
        """[n_anaphors] the score of NA."""
        return self.net(anaphors.vectors).squeeze(-1)


def rows(table: Tensor, index: Tensor) -> Tensor:
    """table[index], with a backward pass that is several times as fast on a CPU."""
    return table.index_select(0, index.flatten()).unflatten(0, index.shape)
