"""Each mention takes its best-scoring candidate, or NA. Clusters are the connected components."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from corefrl.language import Kind
from corefrl.model.batch import Batch
from corefrl.model.core import Core
from corefrl.model.detector import Detection
from corefrl.model.mentions import Mentions
from corefrl.model.rules import rule_mentions
from corefrl.model.shortlist import Shortlist
from corefrl.objectives.rollout import choose
from corefrl.tasks.calibration import IDENTITY, scale
from corefrl.tasks.links import Link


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
        return functional.pad(self.candidates, (1, 0), value=-1).gather(1, self.actions[:, None])[:, 0]

    @property
    def roots(self) -> Tensor:
        """[n_mentions] the first mention of each one's cluster."""
        roots: list[int] = []
        for i, antecedent in enumerate(self.antecedents.tolist()):
            roots.append(roots[antecedent] if antecedent >= 0 else i)
        return self.batch.tensor(roots)

    @property
    def confidence(self) -> Tensor:
        """[n_mentions] the log-odds of the options that lead to the same cluster as the one taken."""
        roots = self.roots
        same = torch.cat(
            [self.actions[:, None] == 0, roots[self.shortlist.candidates] == roots[:, None]], dim=1
        )
        return (self.scores.softmax(1) * same).sum(1).clamp(max=1).logit(eps=1e-6)

    @property
    def is_mention(self) -> Tensor:
        """[n_mentions] whether the detector takes the span for a mention, not just for a possible one."""
        return (self.detection.logits[self.detection.kept, 0] > 0) | self.batch.setting.gold_mentions

    @property
    def counts_alone(self) -> Tensor:
        """[n_mentions] whether a mention that nothing links is still put out, as a singleton."""
        return self.is_mention & self.batch.setting.keeps_singletons

    def episodes(self) -> Iterator[slice]:
        """Each document's mentions."""
        ends = self.mentions.document.bincount(minlength=len(self.batch.documents)).cumsum(0).tolist()
        return map(slice, [0, *ends], ends)

    def constrained(self) -> "Ranking":
        """Without the links that known speakers rule out, which little training data cannot teach for sure.

        Outside quotations, two speakers' "I" differ, and so do one speaker's "I" and "you".
        """
        mentions, candidates = self.mentions, self.shortlist.candidates
        personal = torch.isin(mentions.kind, self.batch.tensor([Kind.ME, Kind.YOU]))
        personal &= (mentions.speaker > 0) & (mentions.quotation == 0)
        me = mentions.kind == Kind.ME
        same_speaker = mentions.speaker[:, None] == mentions.speaker[candidates]
        clash = torch.where(same_speaker, me[:, None] != me[candidates], me[:, None] & me[candidates])
        ruled_out = functional.pad(clash & personal[:, None] & personal[candidates], (1, 0))
        return replace(self, scores=self.scores.masked_fill(ruled_out, -torch.inf)).biased(0)

    def biased(self, bias: float) -> "Ranking":
        """The greedy ranking once `bias` is added to every score of NA."""
        scores = torch.cat([self.scores[:, :1] + bias, self.scores[:, 1:]], dim=1)
        return replace(self, scores=scores, actions=choose(scores, sample=False))

    def links(self, scaling: Tensor = IDENTITY) -> Iterator[list[Link]]:
        """Each document's decisions."""
        spans = self.batch.local(self.mentions.spans, self.mentions.document)
        antecedents = [spans[i] if i >= 0 else None for i in self.antecedents.tolist()]
        scores = scale(scaling, self.confidence, self.actions > 0)
        links = list(map(Link, spans, antecedents, scores, self.is_mention.tolist()))
        return (links[episode] for episode in self.episodes())


def rank(core: Core, batch: Batch, sample: bool = False) -> Ranking:
    gold, by_rule = batch.setting.gold_mentions, core.architecture.rule_mentions
    given = batch.spans(
        each.mentions if gold else rule_mentions(each) if by_rule else () for each in batch.documents
    )
    detection, mentions = core.find_mentions(core.read(batch), given)
    order = torch.arange(len(mentions), device=batch.device)
    shortlist = core.shortlister(mentions, mentions, earlier=order < order[:, None])
    with batch.mixed_precision():
        links = core.pair(core.pair.first_layer(mentions, mentions, shortlist))  # [n_mentions, n_candidates]
    links = (links + shortlist.scores).masked_fill(~shortlist.offered, -torch.inf)
    scores = torch.cat([core.anaphoricity(mentions)[:, None], links], dim=1)
    return Ranking(batch, detection, mentions, shortlist, scores, choose(scores, sample))
