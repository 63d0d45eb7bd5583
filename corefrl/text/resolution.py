"""What a resolver returns. It is plain data: it pickles, and reading it needs no model."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from corefrl.text import display
from corefrl.text.rewriting import rewrite


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    antecedent: tuple[int, int] | None  # the offsets of the mention that it was linked to
    score: float  # the probability that this link, or the lack of one, is right


@dataclass(frozen=True)
class Zero:
    offset: int
    antecedent: Mention | None
    score: float


@dataclass(frozen=True)
class Resolution:
    text: str = field(repr=False)
    lang: str
    clusters: list[list[Mention]]
    zeros: list[Zero] = field(default_factory=list)

    @cached_property
    def resolved_text(self) -> str:
        return rewrite(self.text, self._offsets(), self.lang)

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "clusters": [[_plain(mention) for mention in cluster] for cluster in self.clusters],
            "zeros": [asdict(zero) for zero in self.zeros],
            "resolved_text": self.resolved_text,
        }

    def _offsets(self) -> list[list[tuple[int, int]]]:
        return [[(mention.start, mention.end) for mention in cluster] for cluster in self.clusters]

    def _repr_html_(self) -> str:
        return display.html(self.text, self._offsets())

    def __rich__(self) -> "display.Text":
        return display.terminal(self.text, self._offsets())


def _plain(mention: Mention) -> dict[str, Any]:
    return vars(mention) | {"antecedent": mention.antecedent and list(mention.antecedent)}
