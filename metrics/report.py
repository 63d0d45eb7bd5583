"""Totals in the lines of the CoNLL reference scorer, for the scripts that parse them."""

from corefrl.metrics.counts import Score
from corefrl.metrics.scores import Scores


def conll2012_report(scores: Scores, metric: str = "all") -> str:
    """What `scorer.pl METRIC KEY RESPONSE none` prints, with the signature for its version."""
    blanc = scores.blanc
    plain = {"muc": scores.muc, "bcub": scores.b3, "ceafm": scores.ceafm, "ceafe": scores.ceafe}
    parts = {name: _line("Coreference", score) for name, score in plain.items()}
    parts["blanc"] = (
        "\nCoreference:\n"
        + _line("Coreference links", blanc.coref)
        + _line("Non-coreference links", blanc.noncoref)
        + _line("BLANC", Score(blanc.recall, 1, blanc.precision, 1), blanc.f1)
    )
    totals = "\n====== TOTALS =======\n" + _line("Identification of Mentions", scores.mentions)
    version = f"version: {scores.signature}\n"
    if metric != "all":
        return version + totals + parts[metric]
    return version + "".join(f"\nMETRIC {name}:\n{totals}{part}" for name, part in parts.items())


def _line(label: str, score: Score, f1: float | None = None) -> str:
    recall = f"({score.recall_numerator:.15g} / {score.recall_denominator:.15g}) {_percent(score.recall)}"
    precision = (
        f"({score.precision_numerator:.15g} / {score.precision_denominator:.15g}) {_percent(score.precision)}"
    )
    mean = _percent(score.f1 if f1 is None else f1)
    return f"{label}: Recall: {recall}\tPrecision: {precision}\tF1: {mean}\n{'-' * 74}\n"


def _percent(fraction: float) -> str:
    return f"{int(fraction * 10000) / 100:g}%"  # truncated, as there
