"""A model's answers for unlabelled documents."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from corefrl import formats, progress
from corefrl.checkpoint import Model
from corefrl.document import Document, batches
from corefrl.exceptions import InputError
from corefrl.excerpts import excerpt
from corefrl.model.batch import BATCH_WORDS, Batch, Setting
from corefrl.tasks import TASKS
from corefrl.tasks.links import Link
from corefrl.tasks.windows import windows

Links = dict[str, list[Link]]  # one document's, by task

WORDS_AHEAD = 2000


def predict_files(
    model: Model, paths: Sequence[Path], format: formats.Format | None, setting: Setting, threshold: float
) -> str:
    """The files' text with new coreference, or their documents written afresh if `format` is another."""
    documents = [formats.read(path) for path in paths]
    sources = {formats.format_of(path) for path in paths}
    if format is None and len(sources) > 1:
        raise InputError(
            f"The inputs mix {' and '.join(sorted(sources))}. Choose the output's with --format."
        )
    responses = [list(_predict(model, each, setting, threshold)) for each in documents]
    if format is None or sources == {format}:
        first, *rest = map(formats.annotate, paths, responses)
        return first + "".join(text.removeprefix("\ufeff") for text in rest)
    return formats.dumps([document for each in responses for document in each], format)


def link(model: Model, documents: Iterable[Document], setting: Setting, threshold: float) -> Iterator[Links]:
    """Every task's links for each document, however long, from one pass of the encoder."""
    for group in batches(documents, WORDS_AHEAD):
        model.check_language(group)
        plans = [list(windows(document)) for document in group]
        excerpts = (
            excerpt(each, window.read) for each, plan in zip(group, plans, strict=True) for window in plan
        )
        by_window = (
            dict(zip(model.tasks, links, strict=True))
            for batch in _batches(model, excerpts, setting)
            for links in zip(*(task.link(batch) for task in model.tasks.values()), strict=True)
        )
        for document, plan in zip(group, plans, strict=True):
            linked = list(zip(plan, by_window, strict=False))
            yield {
                name: [
                    each.cut(threshold) for each in task.stitch(document, ((w, by[name]) for w, by in linked))
                ]
                for name, task in model.tasks.items()
            }


def respond(document: Document, links: Links, setting: Setting) -> Document:
    for name, task in TASKS.items():
        if name in links:
            document = task.respond(document, links[name], setting)
    return document


def _predict(
    model: Model, documents: Sequence[Document], setting: Setting, threshold: float
) -> Iterator[Document]:
    with progress.bar("predicting", len(documents)) as advance:
        for document, links in zip(documents, link(model, documents, setting, threshold), strict=True):
            yield respond(document, links, setting)
            advance(1)


def _batches(model: Model, documents: Iterable[Document], setting: Setting) -> Iterator[Batch]:
    """The encoder takes many documents at once, to sort them by length; the core is faster on few."""
    for group in batches(documents, WORDS_AHEAD):
        encodings = iter(model.encoder.encode(group))
        for batch in batches(group, BATCH_WORDS):
            yield Batch(
                batch, list(islice(encodings, len(batch))), setting, model.device, model.encoder.dtype
            )
