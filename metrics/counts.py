"""Recall and precision as counts, so that documents are summed before anything is divided."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    recall_numerator: float = 0
    recall_denominator: float = 0
    precision_numerator: float = 0
    precision_denominator: float = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.recall_numerator + other.recall_numerator,
            self.recall_denominator + other.recall_denominator,
            self.precision_numerator + other.precision_numerator,
            self.precision_denominator + other.precision_denominator,
        )

    @property
    def recall(self) -> float:
        return _ratio(self.recall_numerator, self.recall_denominator)

    @property
    def precision(self) -> float:
        return _ratio(self.precision_numerator, self.precision_denominator)

    @property
    def f1(self) -> float:
        return _ratio(2 * self.recall * self.precision, self.recall + self.precision)

    def to_dict(self) -> dict[str, float]:
        return {"recall": self.recall, "precision": self.precision, "f1": self.f1}


def _ratio(numerator: float, denominator: float) -> float:
    return float(numerator / denominator) if denominator else 0.0
