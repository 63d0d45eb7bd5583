"""Where zeros stand. A place is the point before a word, or the end of a document."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefrl.model.architecture import Architecture
from corefrl.model.batch import Batch
from corefrl.model.detector import PRIOR
from corefrl.model.mentions import Text


class Places(NamedTuple):
    """Every place of a batch, in text order."""

    document: Tensor  # [n_places]
    position: Tensor  # [n_places] in the batch's numbering of words
    logits: Tensor  # [n_places, 2] that a zero stands here, and that an anaphoric one does
    marked: Tensor  # [n_places] whether the data would mark a zero here

    def loss(self, gold: Tensor) -> Tensor:
        """Cross-entropy against `gold_places`."""
        return functional.binary_cross_entropy_with_logits(
            self.logits[self.marked], gold[self.marked].float(), reduction="sum"
        )


class GapDetector(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.net = nn.Sequential(nn.Linear(2 * width + 1, width), nn.GELU(), nn.Linear(width, 2))

    def forward(self, text: Text) -> Places:
        batch = text.batch
        bounds = batch.tensor(batch.starts)
        document = torch.repeat_interleave(bounds.diff() + 1)
        position = torch.arange(len(document), device=batch.device) - document
        first, end = bounds[document], bounds[document + 1]

        piece, states = batch.offsets[position], text.states
        before = states.index_select(0, (piece - 1).clamp(min=0)) * (position > first)[:, None]
        after = states.index_select(0, piece.clamp(max=len(states) - 1)) * (position < end)[:, None]
        sentence = batch.sentence[position.minimum(end - 1)]
        opens_sentence = sentence != batch.sentence[(position - 1).maximum(first)]
        with batch.mixed_precision():
            logits = self.net(torch.cat([before, after, opens_sentence[:, None]], dim=1))

        marked = {
            "all": sentence >= 0,
            "last-sentence": sentence == batch.sentence[end - 1],
            "some": sentence < 0,
        }
        return Places(document, position, logits.float() + PRIOR, marked[batch.setting.gaps])


def gold_places(batch: Batch) -> Tensor:
    """[n_places, 2] whether the documents list a zero there, and an anaphoric one."""
    gold = torch.zeros(len(batch.words) + len(batch.documents), 2, dtype=torch.bool)
    for i, document in enumerate(batch.documents):
        for gap in document.gaps:
            gold[batch.starts[i] + i + gap.position, : 1 + bool(gap.antecedents)] = True
    return gold.to(batch.device)
