"""The top K candidates of each anaphor, by a score that is cheap enough for all pairs."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from corefrl.language import Kind
from corefrl.model.architecture import Architecture
from corefrl.model.mentions import N_BUCKETS, Mentions, bucket

MATCH_SCALE = 4.0  # lets the few weights of the hand-made features keep pace with the bilinear term


class Shortlist(NamedTuple):
    candidates: Tensor  # [n_anaphors, n_candidates] in text order, then padding, which points at mention 0
    offered: Tensor  # [n_anaphors, n_candidates] False for padding
    between: Tensor  # [n_anaphors, n_candidates] how many mentions lie between the two
    all_scores: Tensor  # [n_anaphors, n_mentions] -inf for those that cannot be antecedents

    @property
    def scores(self) -> Tensor:
        return self.all_scores.gather(1, self.candidates).masked_fill(~self.offered, 0)

    def loss(self, right: Tensor) -> Tensor:
        """Marginal likelihood of the `right` antecedents, [n_anaphors, n_mentions], for anaphors with any."""
        right = right & self.all_scores.isfinite()
        scores, right = self.all_scores[right.any(1)], right[right.any(1)]
        return (scores.logsumexp(1) - scores.masked_fill(~right, -torch.inf).logsumexp(1)).sum()


class Shortlister(nn.Module):
    def __init__(self, architecture: Architecture, width: int) -> None:
        super().__init__()
        self.size = architecture.candidates
        self.query = nn.Linear(width, width // 2)
        self.key = nn.Linear(width, width // 2)
        self.match = nn.Parameter(torch.tensor([0.5, 0.5]))
        # Pronouns and zeros look less far back than other mentions do.
        self.distance = nn.Parameter(-0.05 * torch.arange(N_BUCKETS).repeat(len(Kind), 1))

    def forward(self, anaphors: Mentions, mentions: Mentions, earlier: Tensor) -> Shortlist:
        """`earlier`, [n_anaphors, n_mentions], says which mentions precede each anaphor."""
        allowed = earlier & (anaphors.document[:, None] == mentions.document)
        between = allowed.sum(1, keepdim=True) - allowed.cumsum(1)
        query, key = self.query(anaphors.vectors), self.key(mentions.vectors)
        features = (
            self.match[0] * (anaphors.text[:, None] == mentions.text)
            + self.match[1] * (anaphors.head[:, None] == mentions.head)
            + self.distance[anaphors.kind].gather(1, bucket(between))
        )
        scores = query @ key.T / key.shape[1] ** 0.5 + MATCH_SCALE * features
        scores = scores.masked_fill(~allowed, -torch.inf)

        best = scores.detach().topk(min(self.size, len(mentions)), dim=1)
        candidates = best.indices.masked_fill(best.values.isinf(), len(mentions)).sort(dim=1).values
        offered = candidates < len(mentions)
        candidates = candidates * offered
        return Shortlist(candidates, offered, between.gather(1, candidates), scores)
