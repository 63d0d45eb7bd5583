"""Which spans are mentions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefrl.model.architecture import Architecture
from corefrl.model.batch import Batch

MIN_KEPT = 16  # spans, however short the document
PRIOR = -4.0  # the logit that training starts from: few spans are mentions


class Detection(NamedTuple):
    spans: Tensor  # [n_spans, 2] every span that was scored, by start and then end
    logits: Tensor  # [n_spans, 2] that it is a mention, and that it corefers with something
    kept: Tensor  # [n_mentions] indices of the spans that go on, in order

    def loss(self, mentions: Tensor, coreferent: Tensor) -> Tensor:
        """Cross-entropy against two sets of spans, each [n, 2]."""
        targets = [torch.isin(_keys(self.spans), _keys(spans)) for spans in (mentions, coreferent)]
        return functional.binary_cross_entropy_with_logits(
            self.logits, torch.stack(targets, dim=1).float(), reduction="sum"
        )


class SpanDetector(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.max_span, self.spans_per_piece = architecture.max_span, architecture.spans_per_piece
        width, hidden = architecture.width, architecture.width // 2
        self.first = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, hidden))
        self.last = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, hidden))
        self.length = nn.Embedding.from_pretrained(torch.zeros(self.max_span, hidden), freeze=False)
        self.output = nn.Linear(hidden, 2)

    def forward(self, batch: Batch, states: Tensor, given: Tensor) -> Detection:
        """A document with spans in `given`, [n, 2], keeps just those; the others keep their best.

        Every span is scored either way, so that the detector learns in every setting.
        """
        keys = torch.cat([_keys(self._propose(batch)), _keys(given)]).unique()
        spans = torch.stack([keys >> 32, keys & 0xFFFFFFFF], dim=1)

        first, end = batch.offsets[spans].unbind(1)
        with batch.mixed_precision():
            as_first, as_last = self.first(states), self.last(states)
        hidden = as_first.float().index_select(0, first) + as_last.float().index_select(0, end - 1)
        hidden += self.length.weight.index_select(0, (end - 1 - first).clamp(max=self.max_span - 1))
        logits = self.output(hidden.relu_()) + PRIOR

        document = batch.document[spans[:, 0]]
        budget = (batch.lengths * self.spans_per_piece).clamp(min=MIN_KEPT)
        best = _ranks(logits.detach().sum(1), document) < budget[document]
        supplied = torch.isin(document, batch.document[given[:, 0]]) | batch.setting.gold_mentions
        kept = torch.where(supplied, torch.isin(keys, _keys(given)), best)
        return Detection(spans, logits, kept.nonzero()[:, 0])

    def _propose(self, batch: Batch) -> Tensor:
        """[n_spans, 2] every run of words within a sentence that is short enough."""
        n_words = len(batch.words)
        start = torch.arange(n_words, device=batch.device)[:, None]
        last = start + torch.arange(self.max_span, device=batch.device)  # [n_words, max_span]
        inside = last.clamp(max=n_words - 1)
        fits = (last < n_words) & (batch.sentence[inside] == batch.sentence[start])
        fits &= batch.offsets[inside + 1] - batch.offsets[start] <= self.max_span
        return torch.stack([start.expand_as(last)[fits], last[fits] + 1], dim=1)


def _keys(spans: Tensor) -> Tensor:
    return spans[:, 0] << 32 | spans[:, 1]


def _ranks(scores: Tensor, group: Tensor) -> Tensor:
    """Each score's place in its group, the highest being 0. The groups are in ascending order."""
    order = scores.argsort(descending=True, stable=True)
    order = order[group[order].argsort(stable=True)]
    return order.argsort() - torch.searchsorted(group, group)
