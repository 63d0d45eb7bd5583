"""What a resolver returns. It is plain data: it pickles, and reading it needs no model."""

from dataclasses import dataclass, field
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
    offset: int  # a dropped subject's is the start of its clause
    antecedent: Mention | None  # None if the text has not yet named what it refers to
    score: float  # the probability that a zero stands here, and that this is right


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
            "zeros": [
                vars(zero) | {"antecedent": zero.antecedent and _plain(zero.antecedent)}
                for zero in self.zeros
            ],
            "resolved_text": self.resolved_text,
        }

    def _offsets(self) -> list[list[tuple[int, int]]]:
        """The clusters, with each resolved zero as an empty mention in its antecedent's."""
        clusters = [[(mention.start, mention.end) for mention in cluster] for cluster in self.clusters]
        cluster_of = {mention: cluster for cluster in clusters for mention in cluster}
        for zero in self.zeros:
            if zero.antecedent:
                mention = (zero.antecedent.start, zero.antecedent.end)
                if mention not in cluster_of:
                    clusters.append(cluster_of.setdefault(mention, [mention]))
                cluster_of[mention].append((zero.offset, zero.offset))
        return clusters

    def _repr_html_(self) -> str:
        return display.html(self.text, self._offsets())

    def __rich__(self) -> "display.Text":
        return display.terminal(self.text, self._offsets())


def _plain(mention: Mention) -> dict[str, Any]:
    return vars(mention) | {"antecedent": mention.antecedent and list(mention.antecedent)}
