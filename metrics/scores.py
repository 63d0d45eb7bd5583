"""Every cluster metric over a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from corefrl.metrics import clusters
from corefrl.metrics.clusters import Blanc
from corefrl.metrics.counts import Score
from corefrl.metrics.overlap import Clusters, Singletons, overlap


@dataclass(frozen=True)
class Scores:
    muc: Score
    b3: Score
    ceafe: Score
    ceafm: Score
    blanc: Blanc
    lea: Score
    mentions: Score
    signature: str

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B³ and CEAF-e."""
        return (self.muc.f1 + self.b3.f1 + self.ceafe.f1) / 3

    def to_dict(self) -> dict[str, Any]:
        metrics = {name: value.to_dict() for name, value in vars(self).items() if name != "signature"}
        return {**metrics, "conll": self.conll, "signature": self.signature}


def score(
    keys: Sequence[Clusters], responses: Sequence[Clusters], *, singletons: Singletons = "keep"
) -> Scores:
    """Score each document's clusters of hashable mentions, summing the counts before dividing."""
    if singletons not in ("keep", "drop"):
        raise ValueError(f"singletons must be 'keep' or 'drop', not {singletons!r}.")
    if len(keys) != len(responses):
        raise ValueError(f"{len(keys)} key documents but {len(responses)} responses. Give one for each.")
    tables = [overlap(key, response, singletons) for key, response in zip(keys, responses, strict=True)]
    return Scores(
        muc=sum(map(clusters.muc, tables), Score()),
        b3=sum(map(clusters.b3, tables), Score()),
        ceafe=sum(map(clusters.ceafe, tables), Score()),
        ceafm=sum(map(clusters.ceafm, tables), Score()),
        blanc=sum(map(clusters.blanc, tables), Blanc()),
        lea=sum(map(clusters.lea, tables), Score()),
        mentions=sum(map(clusters.mentions, tables), Score()),
        signature=f"corefrl:{version('corefrl')}|match:exact|singletons:{singletons}",
    )
