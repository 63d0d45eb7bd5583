import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from corefrl.metrics import assignment
from corefrl.metrics.assignment import best_pairs


@pytest.mark.parametrize("levels", [1, 3, 1000])
@pytest.mark.parametrize("density", [0.05, 0.2, 1])
@pytest.mark.parametrize("steps", [assignment.SPARE_STEPS, -10_000])
def test_the_total_is_the_dense_solvers(monkeypatch, levels, density, steps):
    monkeypatch.setattr(assignment, "SPARE_STEPS", steps)
    generator = np.random.default_rng(0)
    for _ in range(60):
        shape = generator.integers(1, 30, 2)
        table = generator.integers(1, levels + 1, shape) / 7 * (generator.random(shape) < density)
        weights = {(row, column): table[row, column] for row, column in np.argwhere(table).tolist()}
        pairs = best_pairs(weights)
        assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == len(pairs)
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert sum(weights[pair] for pair in pairs) == pytest.approx(best)


def test_a_long_chain_gives_way_from_end_to_end():
    weights = {(row, row + step): 1 for row in range(5000) for step in (1, 0)} | {
        (5000, 5000): 1,
        (5000, 0): 0.5,
    }
    assert sorted(best_pairs(weights)) == [(row, row) for row in range(5001)]
