"""A corpus file's lines, and what happens to the problems found in them."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from corefrl.exceptions import InputError
from corefrl.files import read_text

Format = Literal["jsonl", "conll", "conllu", "onf"]

BEGIN = re.compile(r"\s*+#\s*+begin\s++document\b", re.IGNORECASE)
_SIGNS: dict[Format, re.Pattern[str]] = {
    "jsonl": re.compile(r'\s*+(\[\s*+)?\{\s*+("|$)'),
    "conll": BEGIN,
    "conllu": re.compile(r"\s*+(#\s*+(newdoc|sent_id|global\.)|1(\t[^\t]*+){9})", re.IGNORECASE),
    "onf": re.compile(r"\s*+treebanked\s++sentence:\s*+$", re.IGNORECASE),
}
# In characters. A line of jsonlines is a whole document.
MAX_LINE: dict[Format, int] = {
    "jsonl": 100_000_000,
    "conll": 1_000_000,
    "conllu": 1_000_000,
    "onf": 1_000_000,
}


class Problem(NamedTuple):
    path: Path
    line: int
    severity: Literal["error", "warning"]
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@dataclass
class Source:
    path: Path
    format: Format
    lines: list[str]
    problems: list[Problem] | None = None  # a list collects them all; otherwise the first error stops reading
    is_response: bool = False

    def error(self, line: int, message: str) -> None:
        """Readers carry on after this, as well as they can."""
        if self.problems is None:
            raise self.refusal(line, message)
        self.problems.append(Problem(self.path, line, "error", message))

    def warn(self, line: int, message: str) -> None:
        problem = Problem(self.path, line, "warning", message)
        if self.problems is None:
            warnings.warn(str(problem), stacklevel=2)
        else:
            self.problems.append(problem)

    def refusal(self, line: int, message: str) -> InputError:
        return InputError(f"{self.path}:{line}: {message}")

    def as_saved(self) -> str:
        """The lines with the file's own byte-order mark and line endings. A line may have become several."""
        saved = self.path.read_bytes()
        endings = [ending.decode() for ending in re.findall(rb"\r\n?|\n", saved)]
        usual = endings[0] if endings else "\n"
        pairs = zip(self.lines, [*endings, ""], strict=False)
        text = "".join(line.replace("\n", ending or usual) + ending for line, ending in pairs)
        # Close the last line, and CoNLL-U's last sentence, so that another file can follow.
        text += usual if self.lines[-1] else ""
        last = self.lines[-1] or self.lines[-2]
        text += usual if self.format == "conllu" and last.strip() else ""
        return "\ufeff" * saved.startswith("\ufeff".encode()) + text


def sources(path: Path, problems: list[Problem] | None = None, is_response: bool = False) -> Iterator[Source]:
    """The file, or every corpus file under the folder."""
    found = False
    for member in _members(path) if path.is_dir() else [path]:
        text = read_text(member)
        if "\ufeff" in text:  # files that were joined keep their marks
            text = text.replace("\n\ufeff", "\n")
        lines = text.split("\n")
        if format := sniff(lines):
            found = True
            source = Source(member, format, lines, problems, is_response)
            if len(longest := max(lines, key=len)) > MAX_LINE[format]:
                message = f"the line is longer than the limit of {MAX_LINE[format]:,} characters. Split it."
                raise source.refusal(lines.index(longest) + 1, message)
            yield source
        elif member != path:
            warnings.warn(f"{member}: skipped, as it holds no document.", stacklevel=2)
    if not found:
        raise no_document(path)


def sniff(lines: Iterable[str]) -> Format | None:
    """The format of the first line that shows one."""
    return next((name for line in lines for name, sign in _SIGNS.items() if sign.match(line)), None)


def no_document(path: Path) -> InputError:
    return InputError(
        f"{path}{'' if path.is_dir() else ':1'}: no document found. Give CoNLL-2012 (with '#begin document' "
        "lines), CoNLL-U (ten columns, separated by tabs), jsonlines (an object a line) or OntoNotes' .onf."
    )


def _members(folder: Path) -> Iterator[Path]:
    """A folder's files, less hidden ones and the wordless skeletons that lie beside CoNLL-2012's."""
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden and not path.name.lower().endswith("_skel"):
            yield path
