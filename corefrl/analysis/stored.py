"""The evaluation of a stored model, on data that is named or is its run's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefrl import corpora
from corefrl.analysis.evaluation import Evaluation, evaluate
from corefrl.checkpoint import Model, check_format
from corefrl.dataset import Source
from corefrl.encoders.cache import VectorCache
from corefrl.exceptions import InputError
from corefrl.metrics.policy import Singletons
from corefrl.model.batch import Setting
from corefrl.validation import read_object

_INHERITED = ("source", "task", "singletons", "gold_mentions", "gold_gaps")


@dataclass(frozen=True)
class Request:
    """The data and the setting, as far as the user named them."""

    files: Sequence[Path] = ()
    data: str | None = None
    split: str | None = None
    source: Path | None = None
    task: str | None = None
    singletons: Singletons | None = None
    gold_mentions: bool = False
    gold_gaps: bool = False


def evaluate_model(model: Model, path: str | Path, request: Request) -> Evaluation:
    """With neither files nor a corpus, the run at `path` is evaluated on its own data, in its own setting."""
    if request.files and (request.data or request.split):
        raise InputError("Give either files, or --data and --split.")
    asked = request if request.files or request.data else _as_in_run(request, Path(path))
    source = (
        Source.named(asked.data, asked.split or "dev", asked.source)
        if asked.data
        else Source.files(asked.files)
    )
    task = model.task_for(source.documents, asked.task)
    model.check_language(source.documents)
    singletons = asked.singletons or (source.corpus.singletons if source.corpus else model.singletons)
    dataset = source.dataset(task, Setting("", singletons, asked.gold_mentions, asked.gold_gaps))
    cache = VectorCache(model.encoder)
    dataset.encode(cache)
    return evaluate(model.tasks[task], dataset, cache)


def _as_in_run(request: Request, path: Path) -> Request:
    folder = next((each for each in (path, path.resolve().parent) if (each / "log.jsonl").is_file()), None)
    if folder is None:
        raise InputError(
            f"{path} is not in a run folder, so it has no data of its own. Name files, or --data."
        )
    record = read_object(folder / "config.json")
    check_format(record, folder)
    run = record["settings"]
    if not run["data"] and request.split == "test":
        raise InputError(f"{path} was trained on files, so it has no test split. Name the file.")
    own = {name: getattr(request, name) or run[name] for name in _INHERITED}
    if run["data"]:
        own["source"] = own["source"] if corpora.find(run["data"][0]).needs_source else request.source
        return replace(request, data=run["data"][0], **own)
    return replace(request, files=[run[request.split or "dev"]], **own)
