"""What a task is."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from torch import Tensor, nn

from corefrl.document import Document
from corefrl.model.batch import Batch, Setting
from corefrl.model.core import Blueprint, Core
from corefrl.objectives.rollout import Rollout


@dataclass(frozen=True)
class Mistake:
    document: str
    genre: str
    error: str  # FN, FA or WL
    mention_class: str
    start: int
    end: int
    mention: str
    antecedent: str  # the one that was taken, if any
    regret: float


class Lesson(NamedTuple):
    rollout: Rollout
    rewards: list[float]  # of each episode
    detection_loss: Tensor  # of the detector and the shortlist, which learn under every objective


class Assessment(NamedTuple):
    responses: list[Document]
    mistakes: list[Mistake]
    tallies: Counter[str]  # whatever else the task counts, to be summed over batches


class Task(nn.Module, ABC):
    """Rolls the core over documents. Their labels are looked at only after the model has acted."""

    pretrain_epochs: ClassVar[int]  # by default
    defaults: ClassVar[dict[str, Any]]  # where the task's training settings differ from the usual ones

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self.core = Core(blueprint)

    @staticmethod
    @abstractmethod
    def keys(documents: Sequence[Document], setting: Setting) -> list[Document]:
        """The documents to learn from or be scored on. Raises InputError if there are none."""

    @abstractmethod
    def predict(self, batch: Batch) -> list[Document]:
        """The batch's documents, with the model's answers as their labels."""

    @abstractmethod
    def teach(self, batch: Batch, sample: bool) -> Lesson:
        """Act, greedily or by sampling, and judge every option of every step."""

    def calibrate(self, batches: Iterable[Batch]) -> None:
        """Set what is set on dev data and not learned, if the task has any such thing."""

    @abstractmethod
    def assess(self, batch: Batch) -> Assessment:
        """Predict, and list what went wrong."""

    @staticmethod
    @abstractmethod
    def score(keys: Sequence[Document], assessment: Assessment, setting: Setting) -> dict[str, Any]:
        """The scores, ready for JSON."""

    @staticmethod
    @abstractmethod
    def headline(scores: dict[str, Any]) -> float:
        """The one score by which the best model is chosen."""
