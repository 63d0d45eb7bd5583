"""A model's answers for unlabelled documents."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import cast

import torch

from corefrl import formats, progress
from corefrl.checkpoint import Model
from corefrl.dataset import check_lengths
from corefrl.document import Document, batches
from corefrl.exceptions import InputError
from corefrl.excerpts import excerpt
from corefrl.metrics.policy import Singletons
from corefrl.model.batch import BATCH_WORDS, Batch, Setting
from corefrl.tasks.coref.links import Link
from corefrl.tasks.coref.task import CorefTask, response
from corefrl.tasks.coref.windows import stitch, windows

WORDS_AHEAD = 2000


def predict_files(
    model: Model,
    paths: Sequence[Path],
    format: formats.Format | None,
    task: str | None,
    singletons: Singletons | None,
    gold_mentions: bool,
    threshold: float,
) -> str:
    """The files' text with new coreference, or their documents written afresh if `format` is another."""
    documents = [formats.read(path) for path in paths]
    sources = {formats.format_of(path) for path in paths}
    if format is None and len(sources) > 1:
        raise InputError(
            f"The inputs mix {' and '.join(sorted(sources))}. Choose the output's with --format."
        )
    task = model.task_for([document for each in documents for document in each], task)
    setting = Setting(singletons=singletons or model.singletons(task), gold_mentions=gold_mentions)
    responses = [_predict(model, task, each, setting, threshold) for each in documents]
    if format is None or sources == {format}:
        first, *rest = map(formats.annotate, paths, responses)
        return first + "".join(text.removeprefix("\ufeff") for text in rest)
    return formats.dumps([document for each in responses for document in each], format)


def link(
    model: Model, documents: Iterable[Document], setting: Setting, threshold: float
) -> Iterator[list[Link]]:
    """The coreference links of each document, however long, reading a few thousand words ahead."""
    task = cast(CorefTask, model.tasks["coref"])
    for group in batches(documents, WORDS_AHEAD):
        model.check_language(group)
        plans = [list(windows(document)) for document in group]
        excerpts = (
            excerpt(each, window.read) for each, plan in zip(group, plans, strict=True) for window in plan
        )
        ranked = (links for batch in _batches(model, excerpts, setting) for links in task.link(batch))
        for document, plan in zip(group, plans, strict=True):
            yield [each.cut(threshold) for each in stitch(document, zip(plan, ranked, strict=False))]


def _predict(
    model: Model, task: str, documents: Sequence[Document], setting: Setting, threshold: float
) -> list[Document]:
    if task == "coref":
        answers = (
            response(document, links, setting)
            for document, links in zip(documents, link(model, documents, setting, threshold), strict=True)
        )
    else:
        check_lengths("the input", documents)
        model.check_language(documents)
        worded = (document for document in documents if document.words)
        predicted = (
            each for batch in _batches(model, worded, setting) for each in model.tasks[task].predict(batch)
        )
        answers = (next(predicted) if document.words else document for document in documents)
    responses = []
    with torch.no_grad(), progress.bar("predicting", len(documents)) as advance:
        for answer in answers:
            responses.append(answer)
            advance(1)
    return responses


def _batches(model: Model, documents: Iterable[Document], setting: Setting) -> Iterator[Batch]:
    """The encoder takes many documents at once, to sort them by length; the core is faster on few."""
    for group in batches(documents, WORDS_AHEAD):
        encodings = iter(model.encoder.encode(group))
        for batch in batches(group, BATCH_WORDS):
            yield Batch(batch, list(islice(encodings, len(batch))), setting, model.device, model.encoder.dtype)
