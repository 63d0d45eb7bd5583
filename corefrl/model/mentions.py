"""Mentions as tensors: where they are, what they say, and their vectors. A gap is an empty mention."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefrl import language
from corefrl.model.batch import Batch, fingerprint

N_TERMS = 10  # of a mention's words, how many are compared with another's
N_BUCKETS = 12


class Text(NamedTuple):
    """A batch as the network has read it."""

    batch: Batch
    vectors: Tensor  # [n_pieces, n_layers, encoder width] standardised
    states: Tensor  # [n_pieces, width]
    style: Tensor  # [n_documents, mention width] the embeddings of corpus and genre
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
    vectors: Tensor  # [n_mentions, mention width]

    def __len__(self) -> int:
        return len(self.spans)


class Extents(NamedTuple):
    """What an embedder is told of the mentions. Each tensor's first axis is n_mentions."""

    spans: Tensor  # [n_mentions, 2]
    bounds: Tensor  # [n_mentions, 2] the span of its document
    word: Tensor  # its first word, or the nearest to a gap
    first: Tensor  # piece; a gap's first is the one after it, and its last the one before
    last: Tensor
    length: Tensor  # in pieces, and 1 for a gap
    head: Tensor  # counted from its first word
    kind: Tensor
    logits: Tensor  # [n_mentions, 2] the detector's


def embed(embedder: nn.Module, text: Text, spans: Tensor, document: Tensor, logits: Tensor) -> Mentions:
    """`spans` [n_mentions, 2], the `document` of each, and the detector's `logits` [n_mentions, 2]."""
    batch = text.batch
    bounds = batch.tensor(batch.starts).unfold(0, 2, 1)[document]
    word = spans[:, 0].minimum(bounds[:, 1] - 1)
    first = batch.offsets[spans[:, 0]].minimum(batch.offsets[bounds[:, 1]] - 1)
    last = (batch.offsets[spans[:, 1]] - 1).maximum(batch.offsets[bounds[:, 0]])
    length = (last - first + 1).clamp(min=1)

    sentences = batch.sentence.tolist()
    described = batch.tensor(
        _describe(tuple(batch.words[start:end]), () if start < end else _around(batch.words, sentences, at))
        for (start, end), at in zip(spans.tolist(), word.tolist(), strict=True)
    ).view(-1, 4 + N_TERMS)
    kind, head_word, string, head = described[:, :4].unbind(1)

    vectors, meaning = embedder(
        text, Extents(spans, bounds, word, first, last, length, head_word, kind, logits)
    )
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
        described[:, 4:],
        functional.normalize(meaning, dim=2),
        vectors + text.style[document],
    )


def bucket(distance: Tensor) -> Tensor:
    """0, 1, 2, 3, 4, 5-7, 8-15, 16-31, and so on to 256 and more."""
    edges = torch.tensor([1, 2, 3, 4, 5, 8, 16, 32, 64, 128, 256], device=distance.device)
    return torch.bucketize(distance, edges, right=True)


def buckets(distance: Tensor) -> Tensor:
    return functional.one_hot(bucket(distance), N_BUCKETS).float()


def _around(words: list[str], sentence: list[int], word: int) -> tuple[str, ...]:
    """The words of the same sentence that are nearest to `word`, nearest first."""
    near = sorted(range(max(0, word - N_TERMS), min(len(words), word + N_TERMS)), key=lambda i: abs(i - word))
    return tuple(words[i] for i in near if sentence[i] == sentence[word])


@lru_cache(maxsize=2**17)
def _describe(words: tuple[str, ...], around: tuple[str, ...]) -> tuple[int, ...]:
    """Kind, the head's index, text, head and terms. A gap's terms are those `around` it."""
    text = "".join(language.terms(words))
    head = "".join(language.terms(language.core(words))[-1:])
    terms = [*dict.fromkeys(language.content_terms(words or around)), *[""] * N_TERMS][:N_TERMS]
    return (
        language.kind(words),
        max(len(language.core(words)) - 1, 0),
        *map(fingerprint, [text, head, *terms]),
    )
