"""Every setting of a run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, with_config

from corefrl.dataset import MAX_WORDS
from corefrl.exceptions import InputError
from corefrl.metrics.policy import Singletons
from corefrl.model.architecture import Architecture
from corefrl.objectives import OBJECTIVES
from corefrl.objectives.objective import LossSettings
from corefrl.tasks import TASKS
from corefrl.validation import validate


@with_config(ConfigDict(extra="forbid", allow_inf_nan=False))
@dataclass(frozen=True)
class Config:
    task: str
    objective: str

    data: tuple[str, ...] = ()  # named corpora; the first one's dev split chooses the best model
    source: str | None = None  # the folder of a corpus that you hold
    train: str | None = None  # or files of your own
    dev: str | None = None
    lang: Literal["en", "zh"] | None = None  # by default the corpus's, or told from the words
    singletons: Singletons | None = None  # by default the corpus's, or as the files mark them
    gold_mentions: bool = False
    gold_gaps: bool = False

    encoder: str | None = None  # by default the language's
    layers: tuple[int, ...] = ()
    init: str | None = None  # a model to start from
    architecture: Architecture = field(default_factory=Architecture)

    pretrain_epochs: Annotated[int, Field(ge=0)] | None = None  # by default the task's, or 0 after `init`
    pretrain_learning_rate: PositiveFloat = 1.5e-3
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 5e-5
    loss: LossSettings = field(default_factory=LossSettings)
    weight_decay: NonNegativeFloat = 0.1
    document_words: Annotated[int, Field(gt=0, le=MAX_WORDS)] = 3000  # longer training documents are cut
    batch_words: PositiveInt = 400  # a step takes whole documents until it has this many words
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    device: str | None = None  # by default the best there is


def configure(options: dict[str, Any]) -> Config:
    """The options, checked, over the task's defaults."""
    for name, choices in (("task", TASKS), ("objective", OBJECTIVES)):
        if options.get(name) not in list(choices):
            raise InputError(f"{name} must be one of {', '.join(choices)}, not {options.get(name)!r}.")
    options = {name: str(value) if isinstance(value, Path) else value for name, value in options.items()}
    if isinstance(options.get("data"), str):
        options = options | {"data": options["data"].split(",")}
    return validate(Config, _merge(TASKS[options["task"]].defaults, options), "the settings")


def _merge(defaults: Any, options: Any) -> Any:
    if isinstance(defaults, dict) and isinstance(options, dict):
        return defaults | {name: _merge(defaults.get(name), value) for name, value in options.items()}
    return options
