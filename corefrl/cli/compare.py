"""`corefrl compare`."""

import json
import warnings
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corefrl.cli import options
from corefrl.cli.console import results
from corefrl.cli.tables import table
from corefrl.exceptions import InputError


def compare(
    key: options.Key,
    responses: Annotated[
        list[Path], Argument(help="Two or more systems' outputs. The first is the baseline.")
    ],
    metric: Annotated[
        Literal["conll", "muc", "b3", "ceafe", "ceafm", "lea", "mentions", "zeros"], Option(help="Whose F1.")
    ] = "conll",
    match: options.Match = "exact",
    singletons: options.ScoredSingletons = "keep",
    zeros: options.Zeros = "dependent",
    resamples: Annotated[int, Option(min=100, max=10_000_000)] = 10_000,
    seed: Annotated[int, Option(min=0)] = 0,
    as_json: options.Json = False,
) -> None:
    """Test whether each response differs from the first, by resampling the documents."""
    from corefrl.analysis import significance
    from corefrl.formats.scoring import score_files

    if len(responses) < 2:
        raise InputError("Give a key and two or more responses.")
    counts = []
    for response in responses:
        total, documents = score_files(key, response, match=match, singletons=singletons, zeros=zeros)
        counts.append(significance.counts([significance.parts(each, metric) for each in documents.values()]))
    if not counts[0][..., 1].any():
        raise InputError(f"{key}: the key has nothing that {metric} counts.")
    if len(documents) < significance.FEW:
        warnings.warn(f"With only {len(documents)} documents, the tests mean little.", stacklevel=1)
    systems = [
        {"response": str(path), "score": float(significance.mean_f1(each.sum(0)))}
        for path, each in zip(responses, counts, strict=True)
    ]
    tests = [significance.compare(counts[0], each, resamples, seed) for each in counts[1:]]
    if as_json:
        comparisons = [system | test._asdict() for system, test in zip(systems[1:], tests, strict=True)]
        method = {
            "metric": metric,
            "documents": len(documents),
            "resamples": resamples,
            "signature": total.signature,
        }
        results.print(json.dumps({"baseline": systems[0], "comparisons": comparisons} | method))
        return
    shown = table("response", f"{metric} F1", "difference", "95% interval", "p")
    for path, each, test in zip(responses, counts, [None, *tests], strict=True):
        cells = [f"{100 * significance.mean_f1(each.sum(0)):.2f}"]
        if test:
            low, high = test.interval
            cells += [
                f"{100 * test.difference:+.2f}",
                f"{100 * low:+.2f} to {100 * high:+.2f}",
                f"{test.p_value:.4f}",
            ]
        shown.add_row(str(path), *cells)
    results.print(shown)
    results.print(f"{len(documents):,} documents, {resamples:,} resamples. {total.signature}")
