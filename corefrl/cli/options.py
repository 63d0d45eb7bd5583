"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

TaskName = Literal["coref", "zp"]

Model = Annotated[str, Argument(help="en, zh, a run folder or a model folder.")]
Files = Annotated[list[Path] | None, Argument(help="Labelled files. By default, the run's own data.")]
Data = Annotated[str | None, Option(help="A corpus of `corefrl data list`, in place of files.")]
Source = Annotated[Path | None, Option(help="Your folder of a licensed corpus, such as OntoNotes.")]
Split = Annotated[
    Literal["train", "dev", "test"] | None, Option(help="Which part of the corpus. By default dev.")
]
Task = Annotated[TaskName | None, Option(help="For a model with both. By default zp, if the data has zeros.")]
Singletons = Annotated[
    Literal["keep", "drop"] | None,
    Option(help="Whether clusters of one mention count. By default, as the corpus, or the model, has it."),
]
GoldMentions = Annotated[
    bool, Option("--gold-mentions", help="Take the mentions, or candidates, from the data.")
]
GoldGaps = Annotated[bool, Option("--gold-gaps", help="Take the anaphoric gaps from the data.")]
Encoder = Annotated[Path | None, Option(help="A folder with the model's encoder, in place of the hub.")]
Device = Annotated[str | None, Option(help="cpu, cuda, ... By default the best there is.")]
Json = Annotated[bool, Option("--json", help="Print JSON, with fractions.")]
