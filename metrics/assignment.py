"""The best one-to-one pairing in a sparse table of weights."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import count

import numpy as np

Weights = Mapping[tuple[int, int], float]  # by (row, column); all positive
_UNPAIRED = -1
SPARE_STEPS = 300_000  # of search: about the time that importing SciPy takes


def best_pairs(weights: Weights) -> list[tuple[int, int]]:
    """The cells with the greatest sum that has at most one from each row and each column.

    This is the Hungarian method by shortest augmenting paths. A search follows the table's cells, so it stays
    inside one connected component, and memory is linear even where that component is the whole document.
    Importing SciPy takes longer than scoring a corpus this way, so only a tangled table is left to it.
    """
    cells: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for (row, column), weight in weights.items():
        cells[row].append((column, weight))
    pairing = _Pairing(cells)
    budget = SPARE_STEPS + len(cells) ** 2 // 1000  # SciPy's own time grows with the square of the rows
    for row in sorted(cells, key=lambda row: len(cells[row])):
        pairing.add(row)
        if pairing.steps > budget:
            return _compiled_pairs(weights)
    return [(row, column) for column, row in pairing.row_of.items()]


def _compiled_pairs(weights: Weights) -> list[tuple[int, int]]:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    (row_names, rows), (column_names, columns) = (
        np.unique(axis, return_inverse=True) for axis in np.array(list(weights)).T
    )
    # SciPy pairs every row and takes no zeros: each row gets a spare column, and every weight gains 1.
    spare = np.arange(len(row_names))
    values = np.r_[list(weights.values()), np.zeros(len(spare))] + 1
    cells = np.array([np.r_[rows, spare], np.r_[columns, len(column_names) + spare]], dtype=np.int32)
    rows, columns = min_weight_full_bipartite_matching(csr_array((values, tuple(cells))), maximize=True)
    real = columns < len(column_names)
    return list(zip(row_names[rows[real]].tolist(), column_names[columns[real]].tolist(), strict=True))


class _Pairing:
    """Optimal for the rows added: profit + price >= weight in every cell, and equal in the paired ones."""

    def __init__(self, cells: dict[int, list[tuple[int, float]]]) -> None:
        self.cells = cells
        self.steps = 0
        self.row_of: dict[int, int] = {}
        self.column_of: dict[int, int] = {}
        self.profit: dict[int, float] = {}  # 0 for an unpaired row
        self.price: dict[int, float] = defaultdict(float)  # 0 for an unpaired column

    def add(self, row: int) -> None:
        profit, column = 0.0, _UNPAIRED
        for option, weight in self.cells[row]:
            gain = weight - self.price[option]
            if gain > profit or (gain == profit and option not in self.row_of):
                profit, column = gain, option
        self.profit[row] = profit
        path = self._cheapest_path(row) if column in self.row_of else [(row, column)]
        for row, column in path:
            self.column_of[row] = column
            if column != _UNPAIRED:
                self.row_of[column] = row

    def _cheapest_path(self, root: int) -> list[tuple[int, int]]:
        """The new pairs that make room for `root` at the least loss, by Dijkstra's search."""
        cells, row_of, profit, price = self.cells, self.row_of, self.profit, self.price
        reached: dict[int, tuple[float, int]] = {}  # column: (distance, the row that would take it)
        queue: list[tuple[float, bool, int, int, int]] = []  # of equal distances, a way out comes first
        order = count()
        row, distance = root, 0.0
        while True:
            base = distance + profit[row]
            heappush(queue, (base, False, next(order), _UNPAIRED, row))
            for column, weight in cells[row]:
                if column not in reached:
                    heappush(
                        queue, (base + price[column] - weight, column in row_of, next(order), column, row)
                    )
            distance, taken, _, column, row = heappop(queue)
            while column in reached:
                distance, taken, _, column, row = heappop(queue)
            if not taken:
                break
            reached[column] = distance, row
            row = row_of[column]

        self.steps += next(order)
        profit[root] -= distance
        for passed, (own_distance, _) in reached.items():
            price[passed] += distance - own_distance
            profit[row_of[passed]] -= distance - own_distance
        path = [(row, column)]
        while row != root:
            column = self.column_of[row]
            row = reached[column][1]
            path.append((row, column))
        return path
