"""Whether two systems differ: paired tests over documents, from each document's counts."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefrl.metrics import Score, Scores

Counts = NDArray[np.float64]  # [n_documents, n_metrics, 4] the numbers of a Score

RESAMPLES = 10_000
BLOCK = 200_000  # draws at once, so that memory does not grow with the resamples
FEW = 5  # with fewer documents, resampling them says nothing
TIE = 1e-12


class Comparison(NamedTuple):
    difference: float
    interval: tuple[float, float]  # 95%
    p_value: float  # two-sided


def parts(scores: Scores, metric: str) -> list[Score]:
    """The scores whose mean F1 is the metric."""
    names = ("muc", "b3", "ceafe") if metric == "conll" else (metric,)
    return [getattr(scores, name) or Score() for name in names]


def counts(documents: Sequence[Sequence[Score]]) -> Counts:
    return np.array([[astuple(score) for score in document] for document in documents], dtype=float)


def mean_f1(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """[..., n_metrics, 4] to [...]"""
    recalled, in_key, precise, in_response = np.moveaxis(totals, -1, 0)
    divisor = recalled * in_response + precise * in_key
    return np.divide(2 * recalled * precise, divisor, out=np.zeros_like(divisor), where=divisor > TIE).mean(
        -1
    )


def compare(first: Counts, second: Counts, resamples: int = RESAMPLES, seed: int = 0) -> Comparison:
    """The second's score less the first's.

    The interval is the paired bootstrap's. The p-value is by approximate randomisation: how often swapping
    the two systems' outputs for a random half of the documents gives as large a difference.
    """
    rng, n = np.random.default_rng(seed), len(first)
    difference = float(mean_f1(second.sum(0)) - mean_f1(first.sum(0)))
    resampled, swapped = [], []
    for start in range(0, resamples, step := max(1, BLOCK // n)):
        rows = min(step, resamples - start)
        drawn = rng.integers(n, size=(rows, n)) + n * np.arange(rows)[:, None]
        weights = np.bincount(drawn.ravel(), minlength=rows * n).reshape(rows, n).astype(float)
        resampled.append(mean_f1(np.tensordot(weights, second, 1)) - mean_f1(np.tensordot(weights, first, 1)))
        moved = np.tensordot(rng.integers(2, size=(rows, n), dtype=bool), first - second, 1)
        swapped.append(mean_f1(second.sum(0) + moved) - mean_f1(first.sum(0) - moved))
    low, high = np.quantile(np.concatenate(resampled), [0.025, 0.975]).tolist()
    as_large = np.count_nonzero(abs(np.concatenate(swapped)) >= abs(difference) - TIE)
    return Comparison(difference, (low, high), (int(as_large) + 1) / (resamples + 1))
