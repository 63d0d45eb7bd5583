"""The one table from which every cluster metric is computed."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Clusters = Iterable[Iterable[Hashable]]
Singletons = Literal["keep", "drop"]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Overlap:
    """How many mentions each key cluster shares with each response cluster, for the pairs that share any."""

    key_sizes: Integers  # [n_key_clusters]
    response_sizes: Integers  # [n_response_clusters]
    key: Integers  # [n_pairs]
    response: Integers  # [n_pairs]
    shared: Integers  # [n_pairs]

    def swapped(self) -> "Overlap":
        """The table whose recall is this one's precision."""
        return Overlap(self.response_sizes, self.key_sizes, self.response, self.key, self.shared)


def overlap(key: Clusters, response: Clusters, singletons: Singletons) -> Overlap:
    key_of, key_sizes = _partition(key, singletons)
    response_of, response_sizes = _partition(response, singletons)
    width = max(len(response_sizes), 1)
    cells = [cluster * width + response_of[m] for m, cluster in key_of.items() if m in response_of]
    pairs, shared = np.unique(np.array(cells, dtype=np.int64), return_counts=True)
    return Overlap(key_sizes, response_sizes, pairs // width, pairs % width, shared)


def _partition(clusters: Clusters, singletons: Singletons) -> tuple[dict[Hashable, int], Integers]:
    """Each mention's cluster, and the clusters' sizes. A repeated mention counts once, where it first is."""
    smallest = 2 if singletons == "drop" else 1
    cluster_of: dict[Hashable, int] = {}
    sizes: list[int] = []
    for cluster in clusters:
        members = {mention: len(sizes) for mention in cluster if mention not in cluster_of}
        if len(members) >= smallest:
            cluster_of.update(members)
            sizes.append(len(members))
    return cluster_of, np.array(sizes, dtype=np.int64)
