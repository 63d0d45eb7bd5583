"""Each mention takes its best-scoring candidate, or NA. Clusters are the connected components."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from corefrl.document import Span
from corefrl.model.batch import Batch
from corefrl.model.core import Core
from corefrl.model.detector import Detection
from corefrl.model.mentions import Mentions
from corefrl.model.shortlist import Shortlist
from corefrl.objectives.rollout import choose


@dataclass(frozen=True)
class Ranking:
    batch: Batch
    detection: Detection
    mentions: Mentions
    shortlist: Shortlist
    scores: Tensor  # [n_mentions, 1 + n_candidates] column 0 is NA
    actions: Tensor  # [n_mentions] the column taken

    @property
    def candidates(self) -> Tensor:
        """[n_mentions, n_candidates] padded with -1."""
        return self.shortlist.candidates.masked_fill(~self.shortlist.offered, -1)

    @property
    def antecedents(self) -> Tensor:
        """[n_mentions] the mention taken, or -1."""
        return torch.nn.functional.pad(self.candidates, (1, 0), value=-1).gather(1, self.actions[:, None])[
            :, 0
        ]

    @property
    def counts_alone(self) -> Tensor:
        """[n_mentions] whether a mention that nothing links is still put out, as a singleton."""
        setting, detection = self.batch.setting, self.detection
        is_mention = (detection.logits[detection.kept, 0] > 0) | setting.gold_mentions
        return is_mention & (setting.singletons == "keep")

    def episodes(self) -> Iterator[slice]:
        """Each document's mentions."""
        ends = self.mentions.document.bincount(minlength=len(self.batch.documents)).cumsum(0).tolist()
        return map(slice, [0, *ends], ends)

    def clusters(self) -> Iterator[tuple[tuple[Span, ...], ...]]:
        """Each document's clusters."""
        spans = self.batch.local(self.mentions.spans, self.mentions.document)
        antecedents, counts_alone = self.antecedents.tolist(), self.counts_alone.tolist()
        for episode in self.episodes():
            cluster_of: dict[int, list[Span]] = {}
            for i in range(episode.start, episode.stop):
                cluster_of[i] = cluster_of.get(antecedents[i], [])
                cluster_of[i].append(spans[i])
            yield tuple(
                tuple(cluster)
                for i, cluster in cluster_of.items()
                if antecedents[i] < 0 and (len(cluster) > 1 or counts_alone[i])
            )


def rank(core: Core, batch: Batch, sample: bool = False) -> Ranking:
    given = batch.spans(
        document.mentions if batch.setting.gold_mentions else () for document in batch.documents
    )
    detection, mentions = core.find_mentions(core.read(batch), given)
    order = torch.arange(len(mentions), device=batch.device)
    shortlist = core.shortlister(mentions, mentions, earlier=order < order[:, None])
    # [n_mentions, n_candidates]
    links = core.pair(core.pair.first_layer(mentions, mentions, shortlist)) + shortlist.scores
    links = links.masked_fill(~shortlist.offered, -torch.inf)
    scores = torch.cat([core.anaphoricity(mentions)[:, None], links], dim=1)
    return Ranking(batch, detection, mentions, shortlist, scores, choose(scores, sample))
