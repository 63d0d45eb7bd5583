"""The trainable layer over the encoder."""

from collections.abc import Iterable
from itertools import groupby
from math import prod

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from corefrl.model.architecture import Architecture
from corefrl.model.batch import Batch


class Standardiser(nn.Module):
    """Gives each of the encoder's dimensions zero mean and unit variance, and drops some in training."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, shape: tuple[int, int], dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("deviation", torch.ones(shape))
        self.dropout = nn.Dropout(dropout)

    def fit(self, vectors: Iterable[Tensor]) -> None:
        sample = torch.cat(list(vectors)).float()
        self.mean.copy_(sample.mean(0))
        self.deviation.copy_(sample.std(0, correction=0).clamp(min=1e-3))

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean).mul_(self.dropout(1 / self.deviation))


class Context(nn.Module):
    """A projection and a residual BiLSTM."""

    def __init__(self, encoder_shape: tuple[int, int], architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.standardiser = Standardiser(encoder_shape, architecture.encoder_dropout)
        self.project = nn.Linear(prod(encoder_shape), width)
        # Two one-way LSTMs over padded rows are much faster on a CPU than one over packed rows.
        self.rightward = nn.LSTM(width, width // 2)
        self.leftward = nn.LSTM(width, width // 2)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(architecture.dropout)

    def forward(self, batch: Batch, style: Tensor) -> tuple[Tensor, Tensor]:
        """The standardised vectors, and the states, [n_pieces, width]. `style` is the corpus's embedding."""
        vectors = self.standardiser(batch.vectors)
        with batch.mixed_precision():
            projected = self.project(vectors.flatten(1))
        states, lengths = self.dropout(projected.float()) + style, batch.lengths
        rightward = _read(self.rightward, states, lengths)
        leftward = _read(self.leftward, states.flip(0), lengths.flip(0)).flip(0)
        return vectors, self.dropout(self.norm(states + torch.cat([rightward, leftward], dim=1)))


def _read(lstm: nn.LSTM, states: Tensor, lengths: Tensor) -> Tensor:
    """Documents of like length are read together, so that padding stays small."""
    rows = states.split(lengths.tolist())
    outputs: dict[int, Tensor] = {}
    by_length = sorted(range(len(rows)), key=lambda i: len(rows[i]))
    for _, group in groupby(by_length, key=lambda i: max(len(rows[i]), 16).bit_length()):
        alike = list(group)
        padded, _ = lstm(pad_sequence([rows[i] for i in alike]))  # [longest, n_documents, width]
        outputs |= {i: output[: len(rows[i])] for i, output in zip(alike, padded.unbind(1), strict=True)}
    return torch.cat([outputs[i] for i in range(len(rows))])
