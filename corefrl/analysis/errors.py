"""Systems' errors, counted and costed."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import pandas as pd

from corefrl.analysis.cases import CHANGES, MISSED, cases
from corefrl.analysis.evaluation import Evaluation
from corefrl.objectives.rollout import ERRORS
from corefrl.tasks.mistakes import Mistake

FORMULA = r"^(?=\s*[=+\-@])"  # how a cell begins if a spreadsheet would run it
COLUMNS = [field.name for field in fields(Mistake)]
DISTANCES = {"0": 0, "1": 1, "2": 2, "3-5": 3, "6+": 6}  # in sentences: each band, and where it starts


def band(distance: int) -> str:
    return [*DISTANCES][bisect_right([*DISTANCES.values()], distance) - 1]


def to_frame(systems: Mapping[str, Evaluation]) -> pd.DataFrame:
    """A row for each error, the costliest first. With two systems, it also says whose, and what changed."""
    evaluations = list(systems.values())
    if len(systems) == 1:
        frame = pd.DataFrame(map(vars, evaluations[0].mistakes), columns=COLUMNS)
    else:
        rows = (
            vars(mistake) | {"system": name, "change": case.change}
            for case in cases(evaluations)
            for name, mistake in zip(systems, case.mistakes, strict=True)
            if mistake and mistake.error != MISSED
        )
        frame = pd.DataFrame(rows, columns=[*COLUMNS, "system", "change"])
    frame = frame.astype({"antecedent_start": "Int64", "antecedent_end": "Int64", "regret": float})
    return frame.sort_values("regret", ascending=False, kind="stable", ignore_index=True)


def to_csv(frame: pd.DataFrame) -> str:
    return frame.replace(FORMULA, "'", regex=True).to_csv(index=False, lineterminator="\n")


def summarise(evaluation: Evaluation) -> dict[str, Any]:
    """Counts and mean regrets for each error type: in all, and by mention class, genre and distance."""
    frame, tallies = to_frame({"": evaluation}), evaluation.tallies
    bands = frame.groupby(frame["distance"].map(band))
    return {
        **_by_error(frame),
        "mention_classes": {name: _by_error(rows) for name, rows in frame.groupby("mention_class")},
        "genres": {name: _by_error(rows) for name, rows in frame.groupby("genre") if name},
        "distances": {name: _by_error(rows) for name, rows in bands},
        "steps": {error: tallies[error] for error in ERRORS},
        "anaphors": tallies["anaphors"],
        "missed": tallies["missed"],
        **{
            name: value
            for name, value in evaluation.scores.items()
            if name in ("by_gaps", "detection", "setting")
        },
    }


def contrast(systems: Mapping[str, Evaluation]) -> dict[str, Any]:
    """Two systems' summaries, and how many decisions the first fixed, broke, or got wrong as well."""
    changes = [case.change for case in cases(list(systems.values()))]
    return {
        "systems": {name: summarise(evaluation) for name, evaluation in systems.items()},
        "changes": {change: changes.count(change) for change in CHANGES},
    }


def _by_error(frame: pd.DataFrame) -> dict[str, dict[str, Any]]:
    regrets = frame.groupby("error")["regret"]
    counts, means = regrets.size(), regrets.mean()
    return {
        "counts": {error: int(counts.get(error, 0)) for error in ERRORS},
        "mean_regret": {error: means.get(error) for error in ERRORS},
    }
