"""Three ways to give a mention its vector: the default's, Clark & Manning's, and Yin et al.'s."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefrl.language import Kind
from corefrl.model.architecture import Architecture
from corefrl.model.mentions import N_BUCKETS, Extents, Text, buckets

RNN_WORDS = 10  # read on each side of a zero, and of a candidate's end


class Embedded(NamedTuple):
    vectors: Tensor  # [n_mentions, the embedder's width]
    meaning: Tensor  # [n_mentions, n_layers, encoder width]


class SpanEmbedder(nn.Module):
    """The first and last piece, a learned soft head, length, kind, and the detector's opinion."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.width, self.max_span = architecture.width, architecture.max_span
        self.attention = nn.Linear(self.width, 1)
        self.join = nn.Linear(3 * self.width + N_BUCKETS + len(Kind) + 3, self.width)
        self.dropout = nn.Dropout(architecture.dropout)

    def forward(self, text: Text, extents: Extents) -> Embedded:
        first, last, length = extents.first, extents.last, extents.length
        steps = torch.arange(self.max_span, device=first.device)
        inside = steps < length[:, None]  # [n_mentions, max_span]
        pieces = (first[:, None] + steps) * inside
        weights = self.attention(text.states)[pieces, 0].masked_fill(~inside, -torch.inf).softmax(1)[inside]

        def average(table: Tensor, weights: Tensor) -> Tensor:
            starts = inside.sum(1).cumsum(0) - inside.sum(1)
            return functional.embedding_bag(
                pieces[inside], table, starts, mode="sum", per_sample_weights=weights
            )

        parts = [
            text.states.index_select(0, first),
            text.states.index_select(0, last),
            average(text.states, weights),
            buckets(length),
            functional.one_hot(extents.kind, len(Kind)),
            text.batch.quotation[extents.word, None] > 0,
            extents.logits.detach(),
        ]
        meaning = average(text.vectors.flatten(1), weights.detach()).unflatten(1, text.vectors.shape[1:])
        return Embedded(self.dropout(self.join(torch.cat(parts, dim=1))), meaning)


class WordEmbedder(nn.Module):
    """The embeddings of seven words and five averages, joined with length, kind, position and nesting."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.width = 12 * architecture.width + N_BUCKETS + len(Kind) + 2
        self.dropout = nn.Dropout(architecture.dropout)

    def forward(self, text: Text, extents: Extents) -> Embedded:
        first, end, (low, high) = extents.first, extents.last + 1, extents.bounds.unbind(1)
        sentences = text.batch.sentence
        sentence = [
            torch.searchsorted(sentences, sentences[extents.word], right=side) for side in (False, True)
        ]
        words = torch.stack([first + extents.head, first, end - 1, first - 2, first - 1, end, end + 1], dim=1)
        stretches = [
            (first, first + extents.length),
            (first - 5, first),
            (end, end + 5),
            sentence,
            (low, high),
        ]
        averages = [
            _average(text.states, start.maximum(low), stop.minimum(high)) for start, stop in stretches
        ]
        is_nested = ((first <= first[:, None]) & (end >= end[:, None])).sum(1) > 1
        parts = [
            self.dropout(torch.cat([_at(text, words, extents).flatten(1), *averages], dim=1)),
            buckets(extents.length),
            functional.one_hot(extents.kind, len(Kind)),
            torch.stack([(first - low) / (high - low), is_nested], dim=1),
        ]
        return Embedded(torch.cat(parts, dim=1), averages[0][:, None].detach())


class RecurrentEmbedder(nn.Module):
    """One RNN over a candidate's words; or two that read towards a zero, one from each side."""

    def __init__(self, architecture: Architecture, for_zeros: bool) -> None:
        super().__init__()
        self.width, count = 2 * architecture.width, 1 + for_zeros
        self.rnns = nn.ModuleList(
            nn.RNN(architecture.width, self.width // count, batch_first=True) for _ in range(count)
        )
        self.dropout = nn.Dropout(architecture.dropout)

    def forward(self, text: Text, extents: Extents) -> Embedded:
        away = torch.arange(RNN_WORDS, 0, -1, device=extents.first.device)
        start, end = extents.spans[:, :1], extents.spans[:, 1:]
        before = _at(text, end - away, extents)  # [n_mentions, RNN_WORDS, width]
        if len(self.rnns) == 1:
            readings = [before * (end - away >= start)[..., None]]
        else:
            readings = [before, _at(text, start - 1 + away, extents)]
        last_states = [rnn(self.dropout(words))[1][0] for rnn, words in zip(self.rnns, readings, strict=True)]
        return Embedded(torch.cat(last_states, dim=1), readings[0].sum(1, keepdim=True).detach())


def make_embedder(
    architecture: Architecture, for_zeros: bool = False
) -> SpanEmbedder | WordEmbedder | RecurrentEmbedder:
    if architecture.vectors == "rnn":
        return RecurrentEmbedder(architecture, for_zeros)
    return SpanEmbedder(architecture) if architecture.vectors == "encoder" else WordEmbedder(architecture)


def _at(text: Text, words: Tensor, extents: Extents) -> Tensor:
    """[n_mentions, n, width] the states of `words`, [n_mentions, n]; 0 outside the mention's document."""
    inside = (extents.bounds[:, :1] <= words) & (words < extents.bounds[:, 1:])
    return functional.embedding(words * inside, text.states) * inside[..., None]


def _average(states: Tensor, start: Tensor, end: Tensor) -> Tensor:
    sums = functional.pad(states.cumsum(0), (0, 0, 1, 0))
    return (sums[end] - sums[start]) / (end - start).clamp(min=1)[:, None]
