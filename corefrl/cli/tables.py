"""Tables that several commands print."""

from typing import Any

from rich import box
from rich.table import Column, Table
from rich.text import Text

_METRICS = {
    "mentions": "mentions",
    "muc": "MUC",
    "b3": "B³",
    "ceafe": "CEAF-e",
    "ceafm": "CEAF-m",
    "blanc": "BLANC",
    "lea": "LEA",
    "zeros": "zeros",
}


def table(first: str, *numeric: str) -> Table:
    columns = (Column(heading, justify="right") for heading in numeric)
    return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE)


def score_table(scores: dict[str, Any]) -> Table:
    """`Scores.to_dict()` as percentages, above its signature."""
    signature = scores["signature"]
    table = Table("metric", box=box.SIMPLE_HEAD, caption=Text(signature), min_width=len(signature))
    for heading in ("recall", "precision", "F1"):
        table.add_column(heading, justify="right")
    for name, label in _labels(scores).items():
        table.add_row(label, *(f"{100 * scores[name][part]:.2f}" for part in ("recall", "precision", "f1")))
    table.add_row("CoNLL", "", "", f"{100 * scores['conll']:.2f}", style="bold")
    return table


def document_table(documents: dict[str, dict[str, Any]]) -> Table:
    """Each document's F1 under each metric, as percentages."""
    labels = _labels(next(iter(documents.values())))
    table = Table(box=box.SIMPLE_HEAD, padding=0)
    table.add_column("F1 by document", overflow="fold")
    for label in (*labels.values(), "CoNLL"):
        table.add_column(label, justify="right", no_wrap=True)
    for name, scores in documents.items():
        values = [*(scores[metric]["f1"] for metric in labels), scores["conll"]]
        table.add_row(Text(name), *(f"{100 * value:.2f}" for value in values))
    return table


def _labels(scores: dict[str, Any]) -> dict[str, str]:
    return {name: label for name, label in _METRICS.items() if name in scores}
