"""The agent visits a gap's candidates in text order, and decides each in the light of those accepted."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefrl.document import Span
from corefrl.model.architecture import Architecture
from corefrl.model.batch import Batch
from corefrl.model.core import Core
from corefrl.model.detector import Detection
from corefrl.model.mentions import MentionEmbedder, Mentions
from corefrl.model.scorers import rows
from corefrl.model.shortlist import Shortlist
from corefrl.objectives.rollout import choose

REACH = 150  # how many pieces before its gap a candidate may end


@dataclass(frozen=True)
class Decisions:
    batch: Batch
    detection: Detection
    zeros: Mentions
    mentions: Mentions
    shortlist: Shortlist
    scores: Tensor  # [n_zeros, n_candidates, 2] of non-corefer and corefer
    accepted: Tensor  # [n_zeros, n_candidates] False for padding

    def answers(self) -> list[Span | None]:
        """For each zero, the candidate that most probably corefers; None if it has no candidate."""
        spans = self.batch.local(self.mentions.spans, self.mentions.document)
        odds = self.scores[..., 1] - self.scores[..., 0]
        by_zero = zip(
            odds.tolist(), self.shortlist.candidates.tolist(), self.shortlist.offered.sum(1), strict=True
        )
        return [
            spans[max(zip(row[:n], candidates, strict=False))[1]] if n else None
            for row, candidates, n in by_zero
        ]


class Policy(nn.Module):
    """What the core lacks for zeros: a vector for a gap, and a memory of the candidates accepted."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.embedder = MentionEmbedder(architecture)
        self.history = nn.Linear(2 * architecture.width, architecture.hidden[0], bias=False)

    def forward(self, core: Core, batch: Batch, sample: bool = False) -> Decisions:
        text = core.read(batch)
        gold = batch.setting.gold_mentions
        given = batch.spans(
            document.mentions if gold else document.noun_phrases for document in batch.documents
        )
        detection, mentions = core.find_mentions(text, given)

        gaps = (
            (i, batch.starts[i] + gap.position) for i, each in enumerate(batch.documents) for gap in each.gaps
        )
        document, position = batch.tensor(gaps).view(-1, 2).unbind(1)
        no_logits = text.states.new_zeros(len(position), 2)
        zeros = self.embedder(text, position[:, None].expand(-1, 2), document, no_logits)
        distance = batch.offsets[position, None] - batch.offsets[mentions.spans[:, 1]]
        shortlist = core.shortlister(zeros, mentions, earlier=(distance >= 0) & (distance <= REACH))
        return Decisions(
            batch, detection, zeros, mentions, shortlist, *self.roll(core, zeros, mentions, shortlist, sample)
        )

    def roll(
        self, core: Core, zeros: Mentions, mentions: Mentions, shortlist: Shortlist, sample: bool
    ) -> tuple[Tensor, Tensor]:
        """Scores and decisions. All zeros take their t-th step together."""
        pairs = core.pair.first_layer(zeros, mentions, shortlist)  # [n_zeros, n_candidates, hidden]
        vectors = rows(mentions.vectors, shortlist.candidates)  # [n_zeros, n_candidates, width]
        refuse = core.anaphoricity(zeros)

        count = refuse.new_zeros(len(zeros), 1)
        # The pools of the accepted candidates; 0 while there are none.
        largest = total = torch.zeros_like(zeros.vectors)
        scores, accepted = [refuse.new_zeros(len(zeros), 0, 2)], [shortlist.offered[:, :0]]
        steps = (each.unbind(1) for each in (pairs, vectors, shortlist.scores, shortlist.offered))
        for pair, vector, rough, offered in zip(*steps, strict=True):
            history = self.history(torch.cat([largest, total / count.clamp(min=1)], dim=1))
            options = torch.stack([refuse, core.pair(pair + history) + rough], dim=1)
            accept = (choose(options, sample).bool() & offered)[:, None]
            largest = torch.where(accept, torch.where(count > 0, largest.maximum(vector), vector), largest)
            total, count = total + accept * vector, count + accept
            scores.append(options[:, None])
            accepted.append(accept)
        return torch.cat(scores, dim=1), torch.cat(accepted, dim=1)
