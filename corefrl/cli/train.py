"""`corefrl train`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from corefrl.cli import options
from corefrl.cli.console import notes, results
from corefrl.cli.reports import print_errors, print_scores


def train(
    task: Annotated[options.TaskName, Option(help="Coreference, or Chinese zero pronouns.")],
    objective: Annotated[str, Option(help="heuristic, reinforce or reward-rescaling.")],
    data: Annotated[
        str | None, Option(help="Corpora, with commas between. By default the bundled sample.")
    ] = None,
    source: options.Source = None,
    train: Annotated[str | None, Option(help="Your own training file or folder, in place of --data.")] = None,
    dev: Annotated[str | None, Option(help="Your own file or folder to choose the best model on.")] = None,
    lang: Annotated[Literal["en", "zh"] | None, Option(help="By default, that of the data.")] = None,
    encoder: Annotated[str | None, Option(help="A name on the model hub, or a folder.")] = None,
    config: Annotated[
        Path | None, Option(help="A JSON file of further settings. Options override it.")
    ] = None,
    pretrain_epochs: Annotated[int | None, Option(help="Epochs of maximum likelihood.")] = None,
    epochs: Annotated[int | None, Option(help="Epochs of the objective.")] = None,
    init: Annotated[str | None, Option(help="A model to go on from, in place of pretraining.")] = None,
    singletons: options.Singletons = None,
    gold_mentions: options.GoldMentions = False,
    gold_gaps: options.GoldGaps = False,
    seed: Annotated[int | None, Option(help="By default 0.")] = None,
    device: options.Device = None,
    out: Annotated[Path | None, Option(help="The run's folder. By default a new one under runs/.")] = None,
) -> None:
    """Pretrain a model, then train it on an objective."""
    given = {name: value for name, value in locals().items() if value is not None and value is not False}
    given = {name: value for name, value in given.items() if name not in ("config", "out")}

    from corefrl import corpora
    from corefrl.analysis.errors import summarise
    from corefrl.training.config import configure
    from corefrl.training.run import Run
    from corefrl.validation import read_object

    notes.print("Reading the data and loading the encoder.")
    run = Run(configure((read_object(config) if config else {}) | given), out)
    for read, dataset in zip(run.sources, run.train, strict=True):
        notes.print(f"{dataset.name}: {len(dataset.documents):,} documents, {dataset.words:,} words.")
        if read.corpus:
            notes.print(f"  Licence: {read.corpus.licence}\n  Credit: {read.corpus.credit}")

    for line in run.epochs():
        errors = "  ".join(f"{error} {count}" for error, count in line["errors"].items())
        notes.print(
            f"{line['stage']:>16} {line['epoch']:2}  loss {line['loss']:.3f}  "
            f"reward {100 * line['reward']:5.1f}  dev F1 {100 * line['dev_f1']:5.1f}  "
            f"{errors}  {line['seconds']:.0f}s"
        )

    results.print(f"The best model of {objective}, on {run.dev.name}:")
    print_scores(run.best.scores)
    print_errors(summarise(run.best), in_detail=False)
    results.print(
        f"The model is in {run.folder / 'best'}. Take its errors apart with: corefrl errors {run.folder}"
    )
    if run.dev.name.startswith("sample-"):
        real = [
            name for name, each in corpora.CORPORA.items() if task in each.tasks and len(each.splits) == 3
        ]
        results.print(
            "This run used the bundled sample, which is tiny and model-labelled: it shows that training "
            f"works, not how well. For real corpora, pass --data with one of: {', '.join(real)}."
        )
