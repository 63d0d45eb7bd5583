"""`corefrl predict`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corefrl.cli import options
from corefrl.files import check_output, write_text


def predict(
    model: options.Model,
    inputs: Annotated[list[Path], Argument(help="Corpus files or folders.")],
    output: Annotated[Path | None, Option(help="By default, standard output.")] = None,
    format: Annotated[
        Literal["jsonl", "conll", "conllu"] | None,
        Option(help="By default a copy of the input in which only the coreference has changed."),
    ] = None,
    task: options.Task = None,
    singletons: options.Singletons = None,
    gold_mentions: options.GoldMentions = False,
    device: options.Device = None,
) -> None:
    """Write a model's clusters, or its antecedents for the zeros, into corpus files."""
    check_output(output, inputs)

    from corefrl.checkpoint import Model
    from corefrl.prediction import predict_files

    text = predict_files(Model.load(model, device), inputs, format, task, singletons, gold_mentions)
    if output:
        write_text(output, text)
    else:
        sys.stdout.buffer.write(text.encode())
