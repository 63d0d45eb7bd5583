"""The evaluation of a stored model, on data that is named or is its run's own."""

from collections.abc import Sequence
from pathlib import Path

from corefrl.analysis.evaluation import Evaluation, evaluate
from corefrl.checkpoint import Model
from corefrl.dataset import Source
from corefrl.encoders.cache import VectorCache
from corefrl.exceptions import InputError
from corefrl.metrics.policy import Singletons
from corefrl.validation import read_object


def evaluate_model(
    model: Model,
    path: str,
    files: Sequence[Path],
    data: str | None,
    split: str | None,
    task: str | None,
    singletons: Singletons | None,
    gold_mentions: bool,
) -> Evaluation:
    """With neither `files` nor `data`, the run at `path` is evaluated on its own data, in its own setting."""
    if files and (data or split):
        raise InputError("Give either files, or --data and --split.")
    split = split or "dev"
    if not (files or data):
        run = _run_settings(Path(path))
        if not run["data"] and split == "test":
            raise InputError(f"{path} was trained on files, so it has no test split. Name the file.")
        data, files = (run["data"][0], []) if run["data"] else (None, [run[split]])
        task, singletons = task or run["task"], singletons or run["singletons"]
        gold_mentions |= run["gold_mentions"]
    source = Source.named(data, split) if data else Source.files(files)
    task = model.task_for(source.documents, task)
    model.check_language(source.documents)
    usual = source.corpus.singletons if source.corpus else model.singletons(task)
    dataset = source.dataset(task, singletons or usual, gold_mentions)
    cache = VectorCache(model.encoder)
    dataset.encode(cache)
    return evaluate(model.tasks[task], dataset, cache)


def _run_settings(path: Path) -> dict:
    for folder in (path, path.resolve().parent):
        if (folder / "log.jsonl").is_file():
            return read_object(folder / "config.json")["settings"]
    raise InputError(f"{path} is not in a run folder, so it has no data of its own. Name files, or --data.")
