"""A model's answers for unlabelled documents."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from pathlib import Path

from corefrl import formats
from corefrl.checkpoint import Model
from corefrl.document import Document, batches
from corefrl.exceptions import InputError
from corefrl.excerpts import excerpt
from corefrl.model.batch import BATCH_WORDS, Batch, Setting
from corefrl.tasks import TASKS
from corefrl.tasks.links import Link
from corefrl.tasks.windows import windows
from corefrl.team import ALONE, Team

Links = dict[str, list[Link]]  # one document's, by task

WORDS_AHEAD = 2000


def predict_files(
    model: Model,
    paths: Sequence[Path],
    format: formats.Format | None,
    setting: Setting,
    threshold: float,
    team: Team,
) -> Iterator[str]:
    """The files' text with new coreference, or their documents written afresh if `format` is another."""
    if format is None:
        format, *others = dict.fromkeys(map(formats.format_of, paths))
        if others:
            raise InputError(f"The inputs mix {format} and {others[0]}. Choose the output's with --format.")
    if "coref" not in model.tasks:
        warnings.warn(
            "Only zeros are predicted. Any clusters in the output are the input's own.", stacklevel=2
        )
    records = (record for path in paths for record in formats.read_records(path, streaming=True))
    ahead, behind = tee((record, record.document()) for record in records)
    linked = zip(
        link(model, (document for _, document in ahead), setting, threshold, team), behind, strict=True
    )
    return formats.write(((record, respond(key, links, setting)) for links, (record, key) in linked), format)


def link(
    model: Model, documents: Iterable[Document], setting: Setting, threshold: float, team: Team = ALONE
) -> Iterator[Links]:
    """Every task's links for each document, in order. Each of a team is given all, and works on a share."""
    groups = batches(documents, WORDS_AHEAD)
    while turn := list(islice(groups, team.size)):
        own = [links for group in team.share(turn) for links in _link(model, group, setting)]
        for links in chain.from_iterable(team.gather(own)):
            yield {name: [Link.revived(*row).cut(threshold) for row in rows] for name, rows in links.items()}


def _link(model: Model, documents: Sequence[Document], setting: Setting) -> Iterator[Links]:
    """One pass of the encoder serves every task."""
    model.check_language(documents)
    plans = [list(windows(document)) for document in documents]
    excerpts = (
        excerpt(each, window.read) for each, plan in zip(documents, plans, strict=True) for window in plan
    )
    by_window = (
        dict(zip(model.tasks, links, strict=True))
        for batch in _batches(model, excerpts, setting)
        for links in zip(*(task.link(batch) for task in model.tasks.values()), strict=True)
    )
    for document, plan in zip(documents, plans, strict=True):
        linked = list(zip(plan, by_window, strict=False))
        yield {
            name: task.stitch(document, ((window, links[name]) for window, links in linked))
            for name, task in model.tasks.items()
        }


def respond(document: Document, links: Links, setting: Setting) -> Document:
    for name, task in TASKS.items():
        if name in links:
            document = task.respond(document, links[name], setting)
    return document


def _batches(model: Model, documents: Iterable[Document], setting: Setting) -> Iterator[Batch]:
    """The encoder takes many documents at once, to sort them by length; the core is faster on few."""
    for group in batches(documents, WORDS_AHEAD):
        encodings = iter(model.encoder.encode(group))
        for batch in batches(group, BATCH_WORDS):
            yield Batch(
                batch, list(islice(encodings, len(batch))), setting, model.device, model.encoder.dtype
            )
