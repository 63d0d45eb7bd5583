"""How a model's scores and errors are printed."""

from typing import Any

from rich.table import Table

from corefrl.cli.console import results
from corefrl.cli.tables import score_table, table


def print_scores(scores: dict[str, Any]) -> None:
    if "conll" in scores:
        results.print(score_table(scores))
    if "overall" in scores:
        results.print(_zero_table(scores))
    _print_settings(scores)
    recall = scores.get("candidate_recall")
    on_offer = "" if recall is None else f" A right candidate was on offer for {recall:.1%} of the anaphors."
    results.print(f"Setting: {scores['setting']}.{on_offer}")


def print_errors(summary: dict[str, Any], *, in_detail: bool) -> None:
    if not summary["anaphors"]:
        _print_settings(summary)
        results.print("The data names no antecedents, so there are no errors to count.")
        return
    distances = {f"distance {name}": group for name, group in summary["distances"].items()}
    details = [summary["mention_classes"], summary["genres"], distances] if in_detail else []
    headings = [heading for error in summary["counts"] for heading in (error, "regret")]
    shown = table("errors", *headings)
    for groups in [{"all": summary}, *details]:
        for name, group in groups.items():
            pairs = zip(group["counts"].values(), group["mean_regret"].values(), strict=True)
            shown.add_row(
                name, *(cell for n, mean in pairs for cell in (str(n), f"{100 * mean:.2f}" if n else ""))
            )
        shown.add_section()
    results.print(shown)
    results.print("FN false new, FA false anaphor, WL wrong link; regret is the mean F1 lost, in points.")
    if in_detail:
        _print_settings(summary)
        if summary["steps"] != summary["counts"]:
            steps = ", ".join(f"{error} {n}" for error, n in summary["steps"].items())
            results.print(f"Step by step, among the candidates on offer: {steps}.")
        results.print(
            f"Setting: {summary['setting']}. Detection missed {summary['missed']} of {summary['anaphors']} "
            "anaphors, or all their antecedents."
        )


def print_contrast(contrast: dict[str, Any]) -> None:
    for name, summary in contrast["systems"].items():
        results.print(name, style="bold")
        print_errors(summary, in_detail=True)
        results.print()
    (first, second), (fixed, broken, both) = contrast["systems"], contrast["changes"].values()
    results.print(
        f"Against {second}, {first} fixed {fixed} decisions and broke {broken}. Both get {both} wrong."
    )


def _print_settings(scores: dict[str, Any]) -> None:
    """For zeros: both settings side by side, and the gap detector's own scores."""
    if "detection" not in scores:
        return
    shown = table("", "recall", "precision", "F", "FN", "FA", "WL")
    for name, row in scores.get("by_gaps", {}).items():
        shown.add_row(name.replace("_", " "), *_percentages(row), *map(str, row["errors"].values()))
    for name, row in scores["detection"].items():
        shown.add_row(f"detection: {name}", *_percentages(row))
    results.print(shown)


def _zero_table(scores: dict[str, Any]) -> Table:
    shown = table("genre", "zeros", "recall", "precision", "F")
    for name, row in [*scores["genres"].items(), ("overall", scores["overall"])]:
        shown.add_row(name, str(row["zeros"]), *_percentages(row))
    return shown


def _percentages(score: dict[str, float]) -> list[str]:
    return [f"{100 * score[part]:.2f}" for part in ("recall", "precision", "f1")]
