"""Every cluster metric, over a document or a corpus."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from corefrl.metrics import clusters
from corefrl.metrics.blanc import Blanc, blanc
from corefrl.metrics.counts import Score
from corefrl.metrics.overlap import Clusters, Side, merged, overlap, scored, without_key_copies
from corefrl.metrics.policy import Policy, Singletons


@dataclass(frozen=True, kw_only=True)
class Scores:
    muc: Score = field(default_factory=Score)
    b3: Score = field(default_factory=Score)
    ceafe: Score = field(default_factory=Score)
    ceafm: Score = field(default_factory=Score)
    blanc: Blanc = field(default_factory=Blanc)
    lea: Score = field(default_factory=Score)
    mentions: Score = field(default_factory=Score)
    zeros: Score | None = None  # anaphoric zeros, where the data can have them
    signature: str

    def __add__(self, other: "Scores") -> "Scores":
        if self.signature != other.signature:
            raise ValueError(f"Scores under {self.signature} and {other.signature} cannot be added.")
        own = self._metrics()
        return replace(self, **{n: own[n] + s if n in own else s for n, s in other._metrics().items()})

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B³ and CEAF-e."""
        return (self.muc.f1 + self.b3.f1 + self.ceafe.f1) / 3

    def to_dict(self) -> dict[str, Any]:
        metrics = {name: value.to_dict() for name, value in self._metrics().items()}
        return {**metrics, "conll": self.conll, "signature": self.signature}

    def _metrics(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Score | Blanc)}


def score(
    keys: Sequence[Clusters], responses: Sequence[Clusters], *, singletons: Singletons = "keep"
) -> Scores:
    """Score each document's clusters of hashable mentions, summing the counts before dividing."""
    if len(keys) != len(responses):
        raise ValueError(f"{len(keys)} key documents but {len(responses)} responses. Give one for each.")
    policy = Policy(singletons=singletons)
    documents = (score_document(key, response, policy) for key, response in zip(keys, responses, strict=True))
    return sum(documents, Scores(signature=policy.signature))


def score_document(key_clusters: Clusters, response_clusters: Clusters, policy: Policy) -> Scores:
    """Mentions match when they are equal."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    key, listed = (
        Side.of(scored([list(map(numbers.__getitem__, cluster)) for cluster in side], policy.singletons))
        for side in (key_clusters, response_clusters)
    )
    key = merged(key)
    if policy.repeats == "conll2012":
        response = for_blanc = without_key_copies(listed, key, policy.singletons)
    else:
        response, for_blanc = merged(listed), without_key_copies(listed, key, policy.singletons)
    table = overlap(key, response)
    found = len(key.last.keys() & response.last.keys())
    return Scores(
        muc=clusters.muc(table, policy.repeats),
        b3=clusters.b3(table, policy.repeats),
        ceafe=clusters.ceafe(table),
        ceafm=clusters.ceafm(table),
        blanc=blanc(key, for_blanc),
        lea=clusters.lea(table),
        mentions=Score(found, len(key.last), found, len(response.last)),
        signature=policy.signature,
    )
