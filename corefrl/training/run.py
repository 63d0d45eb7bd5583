"""A run: pretraining, then the objective, and the folder that records them."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import torch

from corefrl import corpora, files, language
from corefrl.analysis.evaluation import Evaluation, evaluate
from corefrl.checkpoint import FORMAT, Model, choose_device
from corefrl.dataset import Source
from corefrl.document import batches
from corefrl.encoders.cache import VectorCache
from corefrl.encoders.transformer import DEFAULTS, EncoderSettings
from corefrl.exceptions import InputError
from corefrl.model.batch import Setting
from corefrl.model.core import Blueprint
from corefrl.objectives import OBJECTIVES, PRETRAINING
from corefrl.tasks import TASKS, Task
from corefrl.training.config import Config
from corefrl.training.loop import Stage, run_stage

STANDARDISE_WORDS = 20_000  # how much text the encoder's means and deviations are taken from


class Run:
    def __init__(self, config: Config, out: str | Path | None = None) -> None:
        """Read and check all that can be checked quickly. Nothing is written before `epochs` is called."""
        self.folder = _free_folder(out, config)
        start = Model.load(config.init, config.device, config.encoder) if config.init else None
        if not (config.data or config.train or config.dev):
            lang = config.lang or (start.lang if start else "zh" if config.task == "zp" else "en")
            config = replace(config, data=(f"sample-{lang}",))
        self.sources, self.train, self.devs = [], [], []
        for train, dev in _read(config):
            setting = Setting(
                "", config.singletons or train.singletons, config.gold_mentions, config.gold_gaps
            )
            self.sources.append(train)
            self.train.append(train.cut(config.document_words).dataset(config.task, setting, to_learn=True))
            self.devs.append(dev.dataset(config.task, setting, to_learn=True))
        self.dev = self.devs[0]

        lang = config.lang or language.detect(word for each in self.train[0].documents for word in each.words)
        encoder = EncoderSettings(config.encoder or DEFAULTS[lang], layers=config.layers)
        self.model = start or Model(lang, encoder, {}, choose_device(config.device))
        for dataset in self.train:
            self.model.check_language(dataset.documents)
        trained = self.model.tasks.get(config.task)
        usual_epochs = 0 if trained else TASKS[config.task].pretrain_epochs
        pretrain_epochs = usual_epochs if config.pretrain_epochs is None else config.pretrain_epochs
        self.stages = (
            Stage("pretraining", PRETRAINING, pretrain_epochs, config.pretrain_learning_rate),
            Stage(config.objective, OBJECTIVES[config.objective], config.epochs, config.learning_rate),
        )
        self.cache = VectorCache(self.model.encoder)
        self.config = replace(
            config,
            lang=self.model.lang,
            pretrain_epochs=pretrain_epochs,
            architecture=trained.blueprint.architecture if trained else config.architecture,
            layers=self.model.encoder.settings.layers,
            singletons=config.singletons if config.data else self.dev.setting.singletons,
            source=config.source and str(Path(config.source).resolve()),
            train=config.train and str(Path(config.train).resolve()),
            dev=config.dev and str(Path(config.dev).resolve()),
        )

    def epochs(self) -> Iterator[dict[str, Any]]:
        """Train, and yield each epoch's line of the log once its models are on disk."""
        config = self.config
        self._begin()
        for dataset in self.train + self.devs:
            dataset.encode(self.cache)
        if config.task not in self.model.tasks:
            self.model.tasks[config.task] = self._new_task()
        task = self.model.tasks[config.task]

        log, best = "", -1.0
        for stage in self.stages:
            started = time.monotonic()
            for epoch, means in enumerate(run_stage(task, stage, self.train, self.cache, config), start=1):
                evaluation = self._validate(task, stage.objective is not PRETRAINING or epoch == stage.epochs)
                score = task.headline(evaluation.scores)
                self.model.save(self.folder / "last")
                if stage.objective is PRETRAINING:
                    self.model.save(self.folder / "pretrained")
                elif score > best:
                    best, self.best = score, evaluation
                    self.model.save(self.folder / "best")
                    self._write("metrics.json", evaluation.scores)
                line = {
                    "stage": stage.name,
                    "epoch": epoch,
                    **means,
                    "dev_f1": score,
                    "errors": evaluation.counts,
                }
                line["seconds"], started = round(time.monotonic() - started, 1), time.monotonic()
                log += json.dumps(line) + "\n"
                files.write_text(self.folder / "log.jsonl", log)
                yield line

    @torch.no_grad()
    def _validate(self, task: Task, every_corpus: bool) -> Evaluation:
        task.eval()
        # Where two corpora share a style, the first has the last word.
        for dev in reversed(self.devs if every_corpus else [self.dev]):
            task.calibrate(dev.batches(self.cache))
        return evaluate(task, self.dev, self.cache)

    def _begin(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            # Of two runs on one folder, only one gets past this.
            (self.folder / "log.jsonl").touch(exist_ok=False)
        except OSError as error:
            raise InputError(f"{self.folder}: a run cannot start here: {error.strerror}.") from None
        record = {
            "format": FORMAT,
            "settings": asdict(self.config),
            "encoder": asdict(self.model.encoder.settings),
            "versions": {name: version(name) for name in ("corefrl", "torch", "transformers", "numpy")},
            "checksums": {dataset.name: dataset.checksum for dataset in self.train + self.devs},
        }
        self._write("config.json", record)

    def _write(self, name: str, value: object) -> None:
        files.write_text(self.folder / name, json.dumps(value, indent=2) + "\n")

    def _new_task(self) -> Task:
        documents = [document for dataset in self.train for document in dataset.documents]
        corpora = {dataset.setting.corpus: dataset.setting.singletons for dataset in self.train}
        genres = tuple(sorted({document.genre for document in documents} - {""}))
        torch.manual_seed(self.config.seed)
        task = TASKS[self.config.task](
            Blueprint(self.config.architecture, self.model.encoder.shape, corpora, genres)
        )
        sample = next(batches((documents[i] for i in torch.randperm(len(documents))), STANDARDISE_WORDS))
        task.core.standardiser.fit(encoding.vectors for encoding in self.cache.read(sample))
        return task.to(self.model.device)


def _read(config: Config) -> list[tuple[Source, Source]]:
    """Pairs of training and dev data."""
    if config.data and not (config.train or config.dev):
        # --source is for the licensed ones. With none of those, the first corpus refuses it.
        held = [name for name in config.data if corpora.find(name).needs_source] or config.data
        folders = [(name, config.source if name in held else None) for name in config.data]
        return [(Source.named(name, "train", at), Source.named(name, "dev", at)) for name, at in folders]
    if config.train and config.dev and not config.data:
        return [(Source.files([config.train]), Source.files([config.dev]))]
    raise InputError("Name corpora with --data, or give files of your own with both --train and --dev.")


def _free_folder(out: str | Path | None, config: Config) -> Path:
    if out is None:
        folders = (Path("runs", f"{config.task}-{config.objective}-{number}") for number in count(1))
        return next(folder for folder in folders if not folder.exists())
    files.check_unused(Path(out))
    return Path(out)
