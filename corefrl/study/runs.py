"""A study's runs. Each is an ordinary run that can be resumed, so the study needs no state of its own."""

from collections.abc import Callable
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, NamedTuple

from corefrl import corpora, files
from corefrl.analysis.stored import Request, evaluate_model
from corefrl.checkpoint import Model
from corefrl.dataset import Source
from corefrl.exceptions import InputError
from corefrl.study.plan import Plan, Settings, System
from corefrl.tasks import TASKS
from corefrl.team import Team
from corefrl.training import folder
from corefrl.training.config import configure, merge
from corefrl.training.run import Run
from corefrl.validation import read_object

PRETRAINED = "pretrained"


class Result(NamedTuple):
    system: str
    pretrain_epochs: int
    seed: int
    f1: float
    scores: dict[str, Any]
    errors: dict[str, int]
    counts: list[list[list[float]]]  # [n_documents, n_metrics, 4]


class Study:
    def __init__(
        self, plan: Plan, request: Request, out: Path, report: Callable[[Path, dict[str, Any]], None]
    ) -> None:
        """`request` names the data to report on, and `report` is told of each epoch that is trained."""
        self.plan, self.request, self.out, self.report = plan, request, out, report
        self.trials: list[dict[str, Any]] = []
        self.done: set[Path] = set()
        if Team.join("cpu").size > 1:
            raise InputError("A study runs in one process. Leave out torchrun.")
        if not any(out.glob("seed-*")):
            files.check_unused(out)
        # What is wrong shows now, not hours later.
        for system in plan.systems():
            for trial in system.trials:
                config = configure(merge(plan.settings, system.settings | trial))
        if config.init or any(epochs is not None and epochs < 1 for epochs in plan.pretrain_epochs):
            raise InputError("A study pretrains each seed: for one epoch or more, and from no other model.")
        if request.files:
            Source.files(request.files)
        elif request.split == "test" and not (config.data and "test" in corpora.find(config.data[0]).splits):
            raise InputError("This data has no test split. Name a file with --test.")

    def results(self) -> list[Result]:
        """Train whatever is not trained yet, and score it."""
        results = []
        for epochs in self.plan.pretrain_epochs:
            chosen = {system.name: self._tune(system, epochs) for system in self.plan.systems()}
            for seed in range(self.plan.seeds):
                first = self._first(seed, epochs, next(iter(chosen.values())) if seed else None)
                models = {PRETRAINED: first / PRETRAINED}
                models |= {
                    name: self._branch(first, settings, seed) / "best" for name, settings in chosen.items()
                }
                results += [_score(name, model, first, self.request) for name, model in models.items()]
        return results

    def _tune(self, system: System, epochs: int | None) -> Settings:
        if len(system.trials) == 1:
            return system.settings | system.trials[0]
        first, scores = self._first(0, epochs), []
        for trial in system.trials:
            run = self._branch(first, system.settings | trial, 0)
            scores.append(TASKS[self.plan.settings["task"]].headline(read_object(run / "metrics.json")))
            self.trials.append(
                {"system": system.name, "run": str(run.relative_to(self.out)), "dev F1": scores[-1]}
            )
        return system.settings | system.trials[scores.index(max(scores))]

    def _first(self, seed: int, epochs: int | None, chosen: Settings | None = None) -> Path:
        """A seed's pretraining run. It goes on with the first system: `chosen`, or its first trial."""
        system = self.plan.systems()[0]
        settings = chosen or system.settings | system.trials[0]
        run = self.out / f"seed-{seed}" / f"pretraining-{epochs or 'default'}" / _name(settings)
        return self._train(run, settings | {"seed": seed} | ({"pretrain_epochs": epochs} if epochs else {}))

    def _branch(self, first: Path, settings: Settings, seed: int) -> Path:
        run = first.with_name(_name(settings))
        start = {"seed": seed, "init": str((first / PRETRAINED).resolve()), "pretrain_epochs": 0}
        return run if run == first else self._train(run, settings | start)

    def _train(self, out: Path, settings: Settings) -> Path:
        if out not in self.done:
            for line in Run(configure(merge(self.plan.settings, settings)), out, resume=True).epochs():
                self.report(out, line)
            self.done.add(out)
        return out


def _name(settings: Settings) -> str:
    """Such as "heuristic" or "reinforce_learning_rate-0.0001"."""
    flat = {key: value for key, value in (settings | settings.get("loss", {})).items() if key != "loss"}
    return "_".join([flat.pop("objective"), *(f"{key}-{value}" for key, value in flat.items())])


def _score(system: str, path: Path, first: Path, request: Request) -> Result:
    """A named split's scores are kept beside the model."""
    run = read_object(first / folder.RECORD)["settings"]
    if request.files:
        request = replace(
            request, **{name: run[name] for name in ("singletons", "gold_mentions", "gold_gaps")}
        )
    kept = path.parent / f"{path.name}-{request.split or 'dev'}.json"
    if request.files or not kept.exists():
        evaluation = evaluate_model(
            Model.load(path, run["device"], precision=run["precision"]), path, request
        )
        task = TASKS[run["task"]]
        pairs = zip(evaluation.dataset.documents, evaluation.responses, strict=True)
        documents = [
            [astuple(each) for each in task.document_scores(*pair, evaluation.dataset.setting)]
            for pair in pairs
        ]
        scored: dict[str, Any] = {
            "f1": task.headline(evaluation.scores),
            "scores": evaluation.scores,
            "errors": evaluation.counts,
            "counts": documents,
        }
        if request.files:
            return Result(system, run["pretrain_epochs"], run["seed"], **scored)
        files.write_json(kept, scored)
    return Result(system, run["pretrain_epochs"], run["seed"], **read_object(kept))
