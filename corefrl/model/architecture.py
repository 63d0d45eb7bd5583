"""The shape of a task's network."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, with_config

Rate = Annotated[float, Field(ge=0, lt=1)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Architecture:
    # A mention's vector comes from a pretrained encoder, or from word embeddings: joined, or read by RNNs.
    vectors: Literal["encoder", "embeddings", "rnn"] = "encoder"
    width: Annotated[int, Field(gt=0, multiple_of=2)] = 256  # of a piece's state, or of an embedding
    hidden: Annotated[tuple[PositiveInt, ...], Field(min_length=1)] = (160, 64)  # the scorers' layers
    activation: Literal["relu", "tanh"] = "relu"
    product: bool = True  # whether the pair net also gets the product of the two vectors
    rule_mentions: bool = False  # whether coref takes its mentions from the data's parse, where there is one
    max_span: PositiveInt = 36  # pieces in the longest mention that can be detected
    spans_per_piece: PositiveFloat = 0.35  # how many the detector keeps
    candidates: PositiveInt = 24  # antecedents on offer to each anaphor
    history: bool = True  # whether a zero's decisions see the candidates accepted before them
    dropout: Rate = 0.3  # of states and mention vectors
    scorer_dropout: Rate = 0.0
    encoder_dropout: Rate = 0.3  # of the encoder's dimensions, drawn once a batch
