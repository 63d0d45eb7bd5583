"""A model's answers, written into corpus files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import torch

from corefrl import formats, progress
from corefrl.checkpoint import Model
from corefrl.document import Document, batches
from corefrl.exceptions import InputError
from corefrl.model.batch import BATCH_WORDS, Batch, Setting


def predict_files(
    model: Model,
    paths: Sequence[Path],
    format: formats.Format | None,
    task: str | None,
    singletons: Literal["keep", "drop"] | None,
    gold_mentions: bool,
) -> str:
    """The files' text with new coreference, or their documents written afresh if `format` is another."""
    documents = [formats.read(path) for path in paths]
    sources = {formats.format_of(path) for path in paths}
    if format is None and len(sources) > 1:
        raise InputError(
            f"The inputs mix {' and '.join(sorted(sources))}. Choose the output's with --format."
        )
    task = model.task_for([document for each in documents for document in each], task)
    corpus, usual = next(iter(model.tasks[task].blueprint.corpora.items()))
    setting = Setting(corpus, singletons or usual, gold_mentions)
    responses = [predict(model, task, each, setting) for each in documents]
    if format is None or sources == {format}:
        return "".join(map(formats.annotate, paths, responses))
    return formats.dumps([document for each in responses for document in each], format)


@torch.no_grad()
def predict(model: Model, task: str, documents: Sequence[Document], setting: Setting) -> list[Document]:
    responses = []
    with progress.bar("predicting", len(documents)) as advance:
        for batch in batches((document for document in documents if document.words), BATCH_WORDS):
            responses += model.tasks[task].predict(
                Batch(batch, model.encoder.encode(batch), setting, model.device)
            )
            advance(len(batch))
    answers = iter(responses)
    return [next(answers) if document.words else document for document in documents]
