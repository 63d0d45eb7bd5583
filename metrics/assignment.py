"""The best one-to-one pairing in a sparse table of weights."""

import numpy as np
from numpy.typing import NDArray

from corefrl.metrics.overlap import Integers


def best_total(rows: Integers, columns: Integers, weights: NDArray[np.floating] | Integers) -> float:
    """The greatest sum of positive `weights` with at most one from each row and each column."""
    alone = (np.bincount(rows)[rows] == 1) & (np.bincount(columns)[columns] == 1)
    total = float(weights[alone].sum())
    if alone.all():
        return total

    from scipy.optimize import linear_sum_assignment  # slow to import

    rows, columns, weights = rows[~alone], columns[~alone], weights[~alone]
    for cells in _components(rows, columns):
        row, column = (np.unique(axis[cells], return_inverse=True)[1] for axis in (rows, columns))
        table = np.zeros((row.max() + 1, column.max() + 1))
        table[row, column] = weights[cells]
        total += float(table[linear_sum_assignment(table, maximize=True)].sum())
    return total


def _components(rows: Integers, columns: Integers) -> list[Integers]:
    """The cells, in groups that share no row or column with one another."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    vertices = columns + rows.max() + 1
    graph = coo_array((np.ones(len(rows)), (rows, vertices)), shape=(vertices.max() + 1,) * 2)
    labels = connected_components(graph, directed=False)[1][rows]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
