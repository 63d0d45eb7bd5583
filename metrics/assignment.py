"""The best one-to-one pairing in a sparse table of weights."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import count

Weights = Mapping[tuple[int, int], float]  # by (row, column); all positive
_UNPAIRED = -1


def best_pairs(weights: Weights) -> list[tuple[int, int]]:
    """The cells with the greatest sum that has at most one from each row and each column.

    This is the Hungarian method by shortest augmenting paths. A search follows the table's cells, so it stays
    inside one connected component, and memory is linear even where that component is the whole document.
    SciPy's solver needs a dense table, and importing it takes longer than scoring a corpus.
    """
    cells: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for (row, column), weight in weights.items():
        cells[row].append((column, weight))
    pairing = _Pairing(cells)
    for row in cells:
        pairing.add(row)
    return [(row, column) for column, row in pairing.row_of.items()]


class _Pairing:
    """Optimal for the rows added: profit + price >= weight in every cell, and equal in the paired ones."""

    def __init__(self, cells: dict[int, list[tuple[int, float]]]) -> None:
        self.cells = cells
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
