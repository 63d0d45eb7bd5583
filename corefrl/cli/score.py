"""`corefrl score`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from corefrl.cli.console import results
from corefrl.cli.tables import score_table


def score(
    key: Annotated[Path, typer.Argument(help="The gold file or folder: CoNLL-2012, CoNLL-U or jsonlines.")],
    response: Annotated[Path, typer.Argument(help="The system's output, in any of those formats.")],
    singletons: Annotated[
        Literal["keep", "drop"], typer.Option(help="Whether clusters of one mention count, on both sides.")
    ] = "keep",
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions as JSON.")] = False,
) -> None:
    """Score a response against a key: MUC, B³, CEAF, BLANC, LEA and the CoNLL average."""
    from corefrl import metrics
    from corefrl.formats.pairing import exact_clusters, read_pairs

    pairs = read_pairs(key, response)
    keys, responses = ([exact_clusters(record) for record in side] for side in zip(*pairs, strict=True))
    scores = metrics.score(keys, responses, singletons=singletons).to_dict()
    results.print(json.dumps(scores) if as_json else score_table(scores))
