"""Mentions as tensors: where they are, what they say, and their vectors. A gap is an empty mention."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefrl import language
from corefrl.model.architecture import Architecture
from corefrl.model.batch import Batch, fingerprint

N_TERMS = 10  # of a mention's words, how many are compared with another's
N_BUCKETS = 12


class Text(NamedTuple):
    """A batch as the network has read it."""

    batch: Batch
    vectors: Tensor  # [n_pieces, n_layers, encoder width] standardised
    states: Tensor  # [n_pieces, width]
    style: Tensor  # [n_documents, width] the embeddings of corpus and genre
    hears_speakers: Tensor  # [n_documents] False where training hides them


@dataclass(frozen=True)
class Mentions:
    """Each tensor's first axis is n_mentions, in text order. Strings are held as fingerprints."""

    spans: Tensor  # [n_mentions, 2]
    document: Tensor
    sentence: Tensor
    speaker: Tensor
    quotation: Tensor
    kind: Tensor
    text: Tensor
    head: Tensor
    terms: Tensor  # [n_mentions, N_TERMS] padded with 0
    meaning: Tensor  # [n_mentions, n_layers, encoder width] the encoder's own vectors, of unit length
    vectors: Tensor  # [n_mentions, width]

    def __len__(self) -> int:
        return len(self.spans)


class MentionEmbedder(nn.Module):
    """A mention's vector, from its first and last piece, a learned soft head, its length and its kind."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.max_span = architecture.max_span
        self.attention = nn.Linear(width, 1)
        self.join = nn.Linear(3 * width + N_BUCKETS + len(language.Kind) + 3, width)
        self.dropout = nn.Dropout(architecture.dropout)

    def forward(self, text: Text, spans: Tensor, document: Tensor, logits: Tensor) -> Mentions:
        """`spans` [n_mentions, 2], the `document` of each, and the detector's `logits` [n_mentions, 2]."""
        batch = text.batch
        # A gap's first piece is the one after it, and its last the one before, within its document.
        bounds = batch.tensor(batch.starts)
        word = spans[:, 0].minimum(bounds[document + 1] - 1)
        first = batch.offsets[spans[:, 0]].minimum(batch.offsets[bounds[document + 1]] - 1)
        last = (batch.offsets[spans[:, 1]] - 1).maximum(batch.offsets[bounds[document]])
        length = (last - first + 1).clamp(min=1)

        described = batch.tensor(
            _describe(tuple(batch.words[start:end]), () if start < end else _around(batch, at))
            for (start, end), at in zip(spans.tolist(), word.tolist(), strict=True)
        ).view(-1, 3 + N_TERMS)
        kind, string, head = described[:, :3].unbind(1)

        pooled, meaning = self._pool(text, first, length.clamp(max=self.max_span))
        parts = [
            text.states.index_select(0, first),
            text.states.index_select(0, last),
            pooled,
            buckets(length),
            functional.one_hot(kind, len(language.Kind)),
            batch.quotation[word, None] > 0,
            logits.detach(),
        ]
        vectors = self.dropout(self.join(torch.cat(parts, dim=1))) + text.style[document]
        sentence = batch.sentence[word]
        return Mentions(
            spans,
            document,
            sentence,
            batch.speaker[sentence] * text.hears_speakers[document],
            batch.quotation[word],
            kind,
            string,
            head,
            described[:, 3:],
            meaning,
            vectors,
        )

    def _pool(self, text: Text, first: Tensor, length: Tensor) -> tuple[Tensor, Tensor]:
        """The states, and the encoder's vectors, of each mention's pieces, averaged by attention."""
        steps = torch.arange(self.max_span, device=first.device)
        inside = steps < length[:, None]  # [n_mentions, max_span]
        pieces = (first[:, None] + steps) * inside
        weights = self.attention(text.states)[pieces, 0].masked_fill(~inside, -torch.inf).softmax(1)[inside]

        def average(table: Tensor, weights: Tensor) -> Tensor:
            starts = length.cumsum(0) - length
            return functional.embedding_bag(
                pieces[inside], table, starts, mode="sum", per_sample_weights=weights
            )

        meaning = average(text.vectors.flatten(1), weights.detach()).unflatten(1, text.vectors.shape[1:])
        return average(text.states, weights), functional.normalize(meaning, dim=2)


def bucket(distance: Tensor) -> Tensor:
    """0, 1, 2, 3, 4, 5-7, 8-15, 16-31, and so on to 256 and more."""
    edges = torch.tensor([1, 2, 3, 4, 5, 8, 16, 32, 64, 128, 256], device=distance.device)
    return torch.bucketize(distance, edges, right=True)


def buckets(distance: Tensor) -> Tensor:
    return functional.one_hot(bucket(distance), N_BUCKETS).float()


def _around(batch: Batch, word: int) -> tuple[str, ...]:
    """The words of the same sentence that are nearest to `word`, nearest first."""
    near = range(max(0, word - N_TERMS), min(len(batch.words), word + N_TERMS))
    sentence = dict(zip(near, batch.sentence[near.start : near.stop].tolist(), strict=True))
    return tuple(
        batch.words[i] for i in sorted(near, key=lambda i: abs(i - word)) if sentence[i] == sentence[word]
    )


@lru_cache(maxsize=2**17)
def _describe(words: tuple[str, ...], around: tuple[str, ...]) -> tuple[int, ...]:
    """Kind, text, head and terms. A gap's terms are those `around` it: what is said there is not left out."""
    text = "".join(language.terms(words))
    head = "".join(language.terms(language.core(words))[-1:])
    terms = [*dict.fromkeys(language.content_terms(words or around)), *[""] * N_TERMS][:N_TERMS]
    return (language.kind(words), *map(fingerprint, [text, head, *terms]))
