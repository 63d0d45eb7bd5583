"""Tables that several commands print."""

from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

_METRICS = {
    "mentions": "mentions",
    "muc": "MUC",
    "b3": "B³",
    "ceafe": "CEAF-e",
    "ceafm": "CEAF-m",
    "blanc": "BLANC",
    "lea": "LEA",
}


def score_table(scores: dict[str, Any]) -> Table:
    """`Scores.to_dict()` as percentages, above its signature."""
    signature = scores["signature"]
    table = Table("metric", box=box.SIMPLE_HEAD, caption=Text(signature), min_width=len(signature))
    for heading in ("recall", "precision", "F1"):
        table.add_column(heading, justify="right")
    for name, label in _METRICS.items():
        table.add_row(label, *(f"{100 * scores[name][part]:.2f}" for part in ("recall", "precision", "f1")))
    table.add_row("CoNLL", "", "", f"{100 * scores['conll']:.2f}", style="bold")
    return table
