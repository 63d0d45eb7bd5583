"""`corefrl errors`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from corefrl.cli import options
from corefrl.cli.console import results
from corefrl.cli.reports import print_errors
from corefrl.files import check_output, write_text


def errors(
    model: options.Model,
    files: options.Files = None,
    data: options.Data = None,
    split: options.Split = None,
    source: options.Source = None,
    task: options.Task = None,
    singletons: options.Singletons = None,
    gold_mentions: options.GoldMentions = False,
    gold_gaps: options.GoldGaps = False,
    encoder: options.Encoder = None,
    device: options.Device = None,
    as_json: options.Json = False,
    csv: Annotated[Path | None, Option(help="Also write a row for each error, the costliest first.")] = None,
) -> None:
    """Count a model's false news, false anaphors and wrong links, and what each kind costs."""
    check_output(csv, inputs=files or ())

    from corefrl.analysis.errors import summarise, to_csv, to_frame
    from corefrl.analysis.stored import Request, evaluate_model
    from corefrl.checkpoint import Model

    request = Request(files or (), data, split, source, task, singletons, gold_mentions, gold_gaps)
    loaded = Model.load(model, device, encoder)
    evaluation = evaluate_model(loaded, model, request)
    if csv:
        write_text(csv, to_csv(to_frame(evaluation)))
    if as_json:
        results.print(json.dumps(summarise(evaluation)))
    else:
        print_errors(summarise(evaluation), in_detail=True)
