"""Results go to standard output, everything else to standard error. Users' text is never read as markup."""

import io
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TextIO

from rich.console import Console

from corefrl import files

results = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
notes = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def open_output(path: Path | None) -> AbstractContextManager[TextIO]:
    """The file, written atomically, or else standard output: UTF-8 either way, with line endings as given."""
    if path:
        return files.writing(path)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    return nullcontext(sys.stdout)
