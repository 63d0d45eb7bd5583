"""The agent visits a gap's candidates in text order, and decides each in the light of those accepted."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefrl.document import Span
from corefrl.model.architecture import Architecture
from corefrl.model.batch import Batch
from corefrl.model.core import Core
from corefrl.model.detector import Detection
from corefrl.model.embedders import make_embedder
from corefrl.model.mentions import Mentions, Text, embed
from corefrl.model.scorers import SCALE, rows
from corefrl.model.shortlist import Shortlist
from corefrl.objectives.rollout import choose
from corefrl.tasks.zp.features import N_FEATURES, zero_features
from corefrl.tasks.zp.gaps import GapDetector, Places

REACH = 150  # how many pieces before its gap a detected candidate may end
PARSED_REACH = 2  # how many sentences back a parse's may stand, as in Yin et al.


class Reading(NamedTuple):
    """What is known of a batch before any zero is resolved."""

    text: Text
    detection: Detection
    mentions: Mentions
    places: Places


@dataclass(frozen=True)
class Decisions:
    reading: Reading
    chosen: Tensor  # [n_places] those that were taken for zeros
    zeros: Mentions
    shortlist: Shortlist
    scores: Tensor  # [n_zeros, n_candidates, 2] of non-corefer and corefer
    accepted: Tensor  # [n_zeros, n_candidates] False for padding

    @property
    def batch(self) -> Batch:
        return self.reading.text.batch

    @property
    def odds(self) -> Tensor:
        """[n_zeros, n_candidates] the log-odds of corefer; -inf for padding."""
        return (self.scores[..., 1] - self.scores[..., 0]).masked_fill(~self.shortlist.offered, -torch.inf)

    def places(self) -> list[tuple[int, int]]:
        """Each zero's document, and its position there."""
        document = self.zeros.document
        position = self.zeros.spans[:, 0] - self.batch.tensor(self.batch.starts)[document]
        return list(zip(document.tolist(), position.tolist(), strict=True))

    def answers(self) -> tuple[list[Span | None], Tensor]:
        """For each zero, the candidate that most probably corefers, if it has any, and its log-odds."""
        mentions = self.reading.mentions
        spans = self.batch.local(mentions.spans, mentions.document)
        odds, column = functional.pad(self.odds, (1, 0), value=-torch.inf).max(1)
        best = functional.pad(self.shortlist.candidates, (1, 0), value=-1).gather(1, column[:, None])
        return [spans[i] if i >= 0 else None for i in best[:, 0].tolist()], odds


class Policy(nn.Module):
    """What the core lacks for zeros: their places, their vectors, and a memory of the candidates accepted."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        hidden = architecture.hidden[0]
        self.detector = GapDetector(architecture)
        self.embedder = make_embedder(architecture, for_zeros=True)
        self.features = nn.Linear(N_FEATURES, hidden, bias=False)
        nn.init.zeros_(self.features.weight)  # so that a feature that training never saw does nothing
        self.history = nn.Linear(2 * self.embedder.width, hidden, bias=False)
        self.remembers = architecture.history

    def read(self, core: Core, batch: Batch) -> Reading:
        text, gold = core.read(batch), batch.setting.gold_mentions
        given = batch.spans(each.mentions if gold else each.noun_phrases for each in batch.documents)
        return Reading(text, *core.find_mentions(text, given), self.detector(text))

    def forward(self, core: Core, reading: Reading, chosen: Tensor, sample: bool = False) -> Decisions:
        """Resolve a zero at each `chosen` place, [n_places]. No zero's answer depends on another's."""
        text, _, mentions, places = reading
        batch, document, position = text.batch, places.document[chosen], places.position[chosen]
        no_logits = text.states.new_zeros(len(position), 2)
        zeros = embed(self.embedder, text, position[:, None].expand(-1, 2), document, no_logits)

        distance = batch.offsets[position, None] - batch.offsets[mentions.spans[:, 1]]
        parsed = batch.tensor(bool(each.noun_phrases) for each in batch.documents)[document, None].bool()
        near = torch.where(
            parsed, zeros.sentence[:, None] - mentions.sentence <= PARSED_REACH, distance <= REACH
        )
        shortlist = core.shortlister(zeros, mentions, earlier=near & (distance >= 0))

        features = SCALE * zero_features(batch, zeros, mentions, shortlist.candidates)
        with batch.mixed_precision():
            pairs = core.pair.first_layer(zeros, mentions, shortlist) + self.features(features)
        rolled = self.roll(
            core, zeros, rows(mentions.vectors, shortlist.candidates), pairs, shortlist, sample
        )
        return Decisions(reading, chosen, zeros, shortlist, *rolled)

    def roll(
        self, core: Core, zeros: Mentions, vectors: Tensor, pairs: Tensor, shortlist: Shortlist, sample: bool
    ) -> tuple[Tensor, Tensor]:
        """Scores and decisions. All zeros take their t-th step together.

        vectors: [n_zeros, n_candidates, width]. pairs: [n_zeros, n_candidates, hidden], before any history.
        """
        refuse = core.anaphoricity(zeros)
        count = refuse.new_zeros(len(zeros), 1)
        # The pools of the accepted candidates; 0 while there are none.
        largest = total = torch.zeros_like(zeros.vectors)
        scores, accepted = [refuse.new_zeros(len(zeros), 0, 2)], [shortlist.offered[:, :0]]
        steps = (each.unbind(1) for each in (pairs, vectors, shortlist.scores, shortlist.offered))
        for pair, vector, rough, offered in zip(*steps, strict=True):
            history = self.history(torch.cat([largest, total / count.clamp(min=1)], dim=1))
            options = torch.stack([refuse, core.pair(pair + self.remembers * history) + rough], dim=1)
            accept = (choose(options, sample).bool() & offered)[:, None]
            largest = torch.where(accept, torch.where(count > 0, largest.maximum(vector), vector), largest)
            total, count = total + accept * vector, count + accept
            scores.append(options[:, None])
            accepted.append(accept)
        return torch.cat(scores, dim=1), torch.cat(accepted, dim=1)
