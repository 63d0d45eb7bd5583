"""Plots, as SVG text."""

import io
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator


def training_curves(log: Sequence[Mapping[str, Any]]) -> str:
    figure = Figure(figsize=(10, 3), layout="constrained")
    panels = {"loss": ("loss a step", 1), "reward": ("training reward", 100), "dev_f1": ("dev F1", 100)}
    for axes, (field, (title, scale)) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        for stage, group in groupby(enumerate(log, start=1), key=lambda item: item[1]["stage"]):
            epochs, values = zip(*((epoch, scale * line[field]) for epoch, line in group), strict=True)
            axes.plot(epochs, values, marker=".", label=stage)
        axes.set(title=title, xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    return _svg(figure)


def seed_scores(scores: Mapping[str, Sequence[float]]) -> str:
    """A box and a dot for each seed, for each system."""
    figure = Figure(figsize=(7, 1 + 0.45 * len(scores)), layout="constrained")
    axes, rows = figure.subplots(), [[100 * score for score in each] for each in scores.values()]
    axes.boxplot(rows, orientation="horizontal", tick_labels=list(scores), whis=(0, 100))
    for i, row in enumerate(rows, start=1):
        axes.plot(row, [i] * len(row), ".", color="C0")
    axes.set(xlabel="F1 of each seed")
    axes.invert_yaxis()
    return _svg(figure)


def pretraining_curves(scores: Mapping[str, Mapping[int, float]]) -> str:
    """Each system's mean score against the epochs of its pretraining (Yin et al.'s Figure 3)."""
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for name, by_epochs in scores.items():
        axes.plot(list(by_epochs), [100 * score for score in by_epochs.values()], marker="o", label=name)
    axes.set(xlabel="epochs of pretraining", ylabel="mean F1")
    axes.legend()
    return _svg(figure)


def _svg(figure: Figure) -> str:
    figure.savefig(text := io.StringIO(), format="svg", metadata={"Date": None})
    return text.getvalue()
