"""A model: an encoder, and a trained network for each of its tasks. On disk, JSON and safetensors."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from corefrl import files
from corefrl.document import Document
from corefrl.encoders.transformer import Encoder, EncoderSettings
from corefrl.exceptions import InputError
from corefrl.model.core import Blueprint
from corefrl.tasks import TASKS, Task
from corefrl.validation import read_object, validate

FORMAT = 1
MANIFEST, WEIGHTS = "model.json", "model.safetensors"


@dataclass(frozen=True)
class Manifest:
    format: int
    lang: Literal["en", "zh"]
    encoder: EncoderSettings
    tasks: dict[str, Blueprint]


@dataclass
class Model:
    lang: Literal["en", "zh"]
    encoder_settings: EncoderSettings
    tasks: dict[str, Task]
    device: torch.device

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.encoder_settings, self.device)

    def task_for(self, documents: Sequence[Document], name: str | None) -> str:
        """The task named; else the only one; else zp for documents with zeros, and coref for others."""
        if name is None:
            name = "zp" if any(document.gaps for document in documents) else "coref"
            return name if name in self.tasks else next(iter(self.tasks))
        if name not in self.tasks:
            raise InputError(f"The model was trained for {' and '.join(self.tasks)}, not for {name}.")
        return name

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        with files.replacing(folder / WEIGHTS) as scratch:
            save_file(torch.nn.ModuleDict(self.tasks).state_dict(), scratch)
        blueprints = {name: task.blueprint for name, task in self.tasks.items()}
        manifest = Manifest(FORMAT, self.lang, self.encoder.settings, blueprints)
        files.write_text(folder / MANIFEST, json.dumps(asdict(manifest), indent=2) + "\n")

    @staticmethod
    def load(path: str | Path, device: str | None = None) -> "Model":
        """From a model folder, or a run folder's best model."""
        folder = next(
            (each for each in (Path(path), Path(path, "best")) if (each / MANIFEST).is_file()), None
        )
        if folder is None:
            raise InputError(
                f"{path}: no model here. Name a model folder, or a run that has finished an epoch."
            )
        stored = read_object(folder / MANIFEST)
        if stored.get("format") != FORMAT:
            raise InputError(
                f"{folder}: its format is {stored.get('format')}, not {FORMAT}. Upgrade corefrl."
            )
        manifest = validate(Manifest, stored, folder / MANIFEST)
        try:
            tasks = {name: TASKS[name](blueprint) for name, blueprint in manifest.tasks.items()}
            torch.nn.ModuleDict(tasks).load_state_dict(load_file(folder / WEIGHTS))
        except (OSError, SafetensorError, RuntimeError, KeyError) as error:
            raise InputError(f"{folder / WEIGHTS}: damaged, or not this model's: {error}") from None
        place = choose_device(device)
        return Model(
            manifest.lang,
            manifest.encoder,
            {name: task.to(place).eval() for name, task in tasks.items()},
            place,
        )


def choose_device(name: str | None) -> torch.device:
    try:
        return torch.empty(0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"The device {name} cannot be used: {str(error).splitlines()[0]}") from None
