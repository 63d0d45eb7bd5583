"""The one table from which the cluster metrics are computed, and the rules for repeated mentions."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from corefrl.metrics.policy import Singletons

Clusters = Iterable[Iterable[Hashable]]
Integers = NDArray[np.int64]
M = TypeVar("M", bound=Hashable)


@dataclass(frozen=True)
class Side:
    """A key's or a response's clusters. A mention is a number, which both sides share."""

    clusters: list[list[int]]
    last: dict[int, int]  # each mention's cluster; of several, the last
    sizes: Integers  # [n_clusters]

    @staticmethod
    def of(clusters: list[list[int]]) -> "Side":
        last = {mention: index for index, cluster in enumerate(clusters) for mention in cluster}
        return Side(clusters, last, np.array(list(map(len, clusters)), dtype=np.int64))

    @property
    def has_repeats(self) -> bool:
        return len(self.last) < int(self.sizes.sum())

    def memberships(self) -> dict[int, list[int]]:
        """Each mention's clusters, in order, with one entry for each time that it is listed."""
        found = defaultdict(list)
        for index, cluster in enumerate(self.clusters):
            for mention in cluster:
                found[mention].append(index)
        return found


@dataclass(frozen=True)
class Overlap:
    """How many mentions each key cluster shares with each response cluster, for the pairs that share any.

    The official scorers look a mention up in the last cluster that has it. So the three counts of a pair are
    equal unless a mention is in two clusters.
    """

    key_sizes: Integers  # [n_key_clusters]
    response_sizes: Integers  # [n_response_clusters]
    key: Integers  # [n_pairs]
    response: Integers  # [n_pairs]
    shared: Integers  # [n_pairs]
    found_in_response: Integers  # [n_pairs] the shared mentions whose last response cluster this is
    found_in_key: Integers  # [n_pairs]

    def swapped(self) -> "Overlap":
        """The table whose recall is this one's precision."""
        return Overlap(
            *(self.response_sizes, self.key_sizes, self.response, self.key),
            *(self.shared, self.found_in_key, self.found_in_response),
        )


def overlap(key: Side, response: Side) -> Overlap:
    width = max(len(response.sizes), 1)
    if not (key.has_repeats or response.has_repeats):
        cells = [index * width + response.last[m] for m, index in key.last.items() if m in response.last]
        pairs, shared = np.unique(np.array(cells, dtype=np.int64), return_counts=True)
        return Overlap(key.sizes, response.sizes, pairs // width, pairs % width, shared, shared, shared)

    counts: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    responses = response.memberships()
    for mention, rows in key.memberships().items():
        for column in responses.get(mention, ()):
            for row in rows:
                cell = counts[row, column]
                cell[0] += 1
                cell[1] += column == response.last[mention]
                cell[2] += row == rows[-1]
    table = np.array([(*pair, *cell) for pair, cell in counts.items()], dtype=np.int64).reshape(-1, 5)
    return Overlap(key.sizes, response.sizes, *table.T)


def scored(clusters: list[list[M]], singletons: Singletons) -> list[list[M]]:
    """The clusters that count. One that only repeats a mention is a singleton."""
    if singletons == "keep":
        return [cluster for cluster in clusters if cluster]
    return [cluster for cluster in clusters if len(set(cluster)) > 1]


def merged(side: Side) -> Side:
    """Without the copies of a mention within one cluster."""
    return Side.of([list(dict.fromkeys(cluster)) for cluster in side.clusters]) if side.has_repeats else side


def without_key_copies(response: Side, key: Side, singletons: Singletons) -> Side:
    """The CoNLL-2012 rule: a key mention stays only where it first is. Copies of other mentions all stay."""
    if not response.has_repeats:
        return response
    seen: set[int] = set()
    clusters: list[list[int]] = [[] for _ in response.clusters]
    for kept, cluster in zip(clusters, response.clusters, strict=True):
        for mention in cluster:
            if mention not in seen or mention not in key.last:
                kept.append(mention)
            seen.add(mention)
    return Side.of(scored(clusters, singletons))
