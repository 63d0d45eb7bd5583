"""A model's errors, counted and costed."""

from dataclasses import fields
from typing import Any

import pandas as pd

from corefrl.analysis.evaluation import Evaluation
from corefrl.objectives.rollout import ERRORS
from corefrl.tasks.task import Mistake

FORMULA = r"^(?=\s*[=+\-@])"  # how a cell begins if a spreadsheet would run it


def to_frame(evaluation: Evaluation) -> pd.DataFrame:
    """A row for each error, the costliest first."""
    frame = pd.DataFrame(evaluation.mistakes, columns=[field.name for field in fields(Mistake)])
    return frame.sort_values("regret", ascending=False, kind="stable", ignore_index=True)


def to_csv(frame: pd.DataFrame) -> str:
    return frame.replace(FORMULA, "'", regex=True).to_csv(index=False, lineterminator="\n")


def summarise(evaluation: Evaluation) -> dict[str, Any]:
    """Counts and mean regrets for each error type: in all, by mention class and by genre."""
    frame, tallies = to_frame(evaluation), evaluation.tallies
    return {
        **_by_error(frame),
        "mention_classes": {name: _by_error(rows) for name, rows in frame.groupby("mention_class")},
        "genres": {name: _by_error(rows) for name, rows in frame.groupby("genre") if name},
        "steps": {error: tallies[error] for error in ERRORS},
        "anaphors": tallies["anaphors"],
        "missed": tallies["missed"],
        **{
            name: value
            for name, value in evaluation.scores.items()
            if name in ("settings", "detection", "setting")
        },
    }


def _by_error(frame: pd.DataFrame) -> dict[str, dict[str, Any]]:
    regrets = frame.groupby("error")["regret"]
    counts, means = regrets.size(), regrets.mean()
    return {
        "counts": {error: int(counts.get(error, 0)) for error in ERRORS},
        "mean_regret": {error: means.get(error) for error in ERRORS},
    }
