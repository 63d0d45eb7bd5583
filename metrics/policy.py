"""The choices behind a score."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Literal, get_args

Match = Literal["exact", "partial", "head"]
Singletons = Literal["keep", "drop"]
Zeros = Literal["dependent", "linear"]
Repeats = Literal["conll2012", "corefud"]
Reward = Literal["muc", "b3", "lea", "ceafe", "conll"]


@dataclass(frozen=True)
class Policy:
    match: Match = "exact"
    singletons: Singletons = "keep"
    zeros: Zeros | None = None  # None where the data has no zeros to match
    repeats: Repeats = "conll2012"  # whose rule holds for a mention that is listed more than once

    def __post_init__(self) -> None:
        for name, kind in (("match", Match), ("singletons", Singletons), ("zeros", Zeros)):
            value, choices = getattr(self, name), get_args(kind)
            if value not in choices and (name, value) != ("zeros", None):
                raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")

    @cached_property
    def signature(self) -> str:
        parts = {
            "corefrl": version("corefrl"),
            "repeats": self.repeats,
            "zeros": self.zeros,
            "match": self.match,
            "singletons": self.singletons,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value)
