"""The sizes of a task's network."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, with_config

Rate = Annotated[float, Field(ge=0, lt=1)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Architecture:
    width: Annotated[int, Field(gt=0, multiple_of=2)] = 256  # of a piece's state and a mention's vector
    hidden: tuple[PositiveInt, PositiveInt] = (160, 64)  # layers of the pair and anaphoricity nets
    max_span: PositiveInt = 36  # pieces in the longest mention that can be detected
    spans_per_piece: PositiveFloat = 0.35  # how many the detector keeps
    candidates: PositiveInt = 24  # antecedents on offer to each anaphor
    history: bool = True  # whether a zero's decisions see the candidates accepted before them
    dropout: Rate = 0.3
    encoder_dropout: Rate = 0.3  # of the encoder's dimensions, drawn once a batch
