"""Which response mention stands for which key mention, as the CorefUD scorer decides it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefrl.metrics.assignment import Weights, best_pairs
from corefrl.metrics.counts import Score
from corefrl.metrics.overlap import scored
from corefrl.metrics.policy import Policy

MAX_DENSE_CELLS = 2**24

# (words before it, rank): word p is (p, 0), and the empty nodes just before it have negative ranks, in order.
Node = tuple[int, int]


class Mention(NamedTuple):
    runs: tuple[tuple[int, int], ...]  # of words: in order, apart, with exclusive ends
    empty_nodes: tuple[Node, ...]
    head: Node
    dependencies: frozenset[tuple[Hashable, str]] = frozenset()  # a zero's (parent, relation) pairs

    @property
    def is_zero(self) -> bool:
        return self.head[1] < 0

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.runs) + len(self.empty_nodes)

    def place(self) -> tuple[Node, Node, int]:
        """First node, last node and size: the order of mentions."""
        if not self.runs:
            return self.empty_nodes[0], self.empty_nodes[-1], self.size
        nodes = (self.runs[0][0], 0), (self.runs[-1][1] - 1, 0), *self.empty_nodes
        return min(nodes), max(nodes), self.size

    def holds(self, node: Node) -> bool:
        return (
            node in self.empty_nodes if node[1] else any(start <= node[0] < end for start, end in self.runs)
        )

    def shared(self, other: "Mention") -> int:
        words = sum(max(0, min(b, d) - max(a, c)) for a, b in self.runs for c, d in other.runs)
        return words + len(set(self.empty_nodes).intersection(other.empty_nodes))


Mentions = list[Mention]


@dataclass(frozen=True)
class Matching:
    """Both sides' clusters, in the order of the text. A response mention has the number of its partner."""

    key: list[list[int]]
    response: list[list[int]]
    key_zeros: set[int]
    response_zeros: set[int]

    def anaphoric_zeros(self) -> Score:
        """A zero is right if its response cluster starts before it and has one of its key antecedents."""
        cluster_of = {mention: index for index, cluster in enumerate(self.response) for mention in cluster}
        firsts = {cluster[0] for cluster in self.response}
        right = in_key = in_response = 0
        judged = set()
        for cluster in self.key:
            earlier: set[int | None] = set()
            for mention in dict.fromkeys(cluster):
                if earlier and mention in self.key_zeros:
                    judged.add(mention)
                    in_key += 1
                    if mention in cluster_of and mention not in firsts:
                        in_response += 1
                        right += cluster_of[mention] in earlier
                earlier.add(cluster_of.get(mention))
        spurious = self.response_zeros - firsts - judged
        in_response += sum(len(spurious.intersection(cluster)) for cluster in self.response)
        return Score(right, in_key, right, in_response)


def match(key: list[Mentions], response: list[Mentions], policy: Policy) -> Matching:
    """Pair zeros by their dependencies, then identical mentions, then the rest by their shared words."""
    key_clusters, keys = _distinct(key, policy)
    response_clusters, responses = _distinct(response, policy)
    partners: dict[int, int] = {}  # by the response's number

    def pair(weigh: Callable[[Mentions, Mentions], Weights], only_zeros: bool = False) -> None:
        taken = set(partners.values())
        rows = [i for i, m in enumerate(keys) if i not in taken and m.is_zero >= only_zeros]
        columns = [i for i, m in enumerate(responses) if i not in partners and m.is_zero >= only_zeros]
        weights = weigh([keys[i] for i in rows], [responses[i] for i in columns])
        partners.update((columns[c], rows[r]) for r, c in _assign(weights, len(rows), len(columns)))

    def identical(keys: Mentions, responses: Mentions) -> Weights:
        rows = {_identity(mention, policy): row for row, mention in enumerate(keys)}
        found = (rows.get(_identity(mention, policy)) for mention in responses)
        return {(row, column): 1 for column, row in enumerate(found) if row is not None}

    if policy.zeros == "dependent":
        pair(_by_dependencies, only_zeros=True)
    pair(identical)
    if policy.match != "exact":
        pair(_by_head if policy.match == "head" else _by_part)
    numbers = [partners.get(index, len(keys) + index) for index in range(len(responses))]
    return Matching(
        key_clusters,
        [[numbers[index] for index in cluster] for cluster in response_clusters],
        {index for index, mention in enumerate(keys) if mention.is_zero},
        {number for number, mention in zip(numbers, responses, strict=True) if mention.is_zero},
    )


def _identity(mention: Mention, policy: Policy) -> Hashable:
    return mention[:3] if policy.match == "head" else mention[:2]


def _distinct(clusters: list[Mentions], policy: Policy) -> tuple[list[list[int]], Mentions]:
    """The clusters that count, as indices into their distinct mentions, which are in order."""
    first: dict[Hashable, Mention] = {}
    kept = scored(
        [[first.setdefault(_identity(m, policy), m) for m in c] for c in clusters], policy.singletons
    )
    mentions = sorted(dict.fromkeys(mention for cluster in kept for mention in cluster), key=Mention.place)
    indices = {mention: index for index, mention in enumerate(mentions)}
    return [sorted(indices[mention] for mention in cluster) for cluster in kept], mentions


def _by_head(keys: Mentions, responses: Mentions) -> Weights:
    rows = _index([mention.head] for mention in keys)
    return {
        (row, column): keys[row].shared(mention) / keys[row].size
        for column, mention in enumerate(responses)
        for row in rows.get(mention.head, ())
    }


def _by_part(keys: Mentions, responses: Mentions) -> Weights:
    """A response mention must lie within the key mention and hold its head."""
    rows = sorted(range(len(keys)), key=lambda row: keys[row].head)
    heads = [keys[row].head for row in rows]
    weights = {}
    for column, mention in enumerate(responses):
        first, last, size = mention.place()
        for row in rows[bisect_left(heads, first) : bisect_right(heads, last)]:
            if mention.holds(keys[row].head) and keys[row].shared(mention) == size:
                weights[row, column] = size / keys[row].size
    return weights


def _by_dependencies(keys: Mentions, responses: Mentions) -> Weights:
    def parents(mention: Mention) -> frozenset[Hashable]:
        return frozenset(parent for parent, _ in mention.dependencies)

    def f1(key: frozenset[Hashable], response: frozenset[Hashable]) -> float:
        return Score(len(key & response), len(key), len(key & response), len(response)).f1

    rows = _index(map(parents, keys))
    return {
        (row, column): 10 * f1(keys[row].dependencies, zero.dependencies)
        + f1(parents(keys[row]), parents(zero))
        for column, zero in enumerate(responses)
        for row in sorted({row for parent in parents(zero) for row in rows.get(parent, ())})
    }


def _index(labels: Iterable[Iterable[Hashable]]) -> dict[Hashable, list[int]]:
    rows = defaultdict(list)
    for row, own in enumerate(labels):
        for label in own:
            rows[label].append(row)
    return rows


def _assign(weights: Weights, height: int, width: int) -> list[tuple[int, int]]:
    """The best pairs. To break ties as the CorefUD scorer does takes SciPy's solver on the whole table."""
    if len({row for row, _ in weights}) == len({column for _, column in weights}) == len(weights):
        return list(weights)
    if height * width > MAX_DENSE_CELLS:
        return best_pairs(weights)

    from scipy.optimize import linear_sum_assignment  # slow to import

    costs = np.zeros((height, width))
    for cell, weight in weights.items():
        costs[cell] = -weight
    rows, columns = linear_sum_assignment(costs)
    return [cell for cell in zip(rows.tolist(), columns.tolist(), strict=True) if cell in weights]
