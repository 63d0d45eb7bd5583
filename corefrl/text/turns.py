"""Who speaks where in a text."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from corefrl.exceptions import InputError
from corefrl.language import HAN

Turns = list[tuple[int, str]]  # the offset at which each begins, and its speaker

LABEL = re.compile(
    r"^[ \t]*+(?:(?:\[[^]\n]{1,30}\]|\d\d?:\d\d(?::\d\d)?)[ \t]*+)?"  # a time stamp
    r"(?!(?:from|to|cc|bcc|date|sent|subject|re|note|warning):)"
    rf"(\w[\w.'’-]{{0,30}}+(?: [\w.'’-]{{1,30}}+){{0,2}})(?::[ \t]|(?<![说說道问問])(?:：|:(?=[{HAN}])))",
    re.MULTILINE | re.IGNORECASE,
)


def labelled(text: str) -> Turns:
    """The turns of a transcript whose lines begin "Name: ". A third of its lines, and two at least, must."""
    turns = [(match.start(), match[1]) for match in LABEL.finditer(text)]
    return turns if len(turns) >= max(2, len(lines(text)) / 3) else []


def lines(text: str) -> list[int]:
    """Where the lines that are not blank start."""
    return [match.start() for match in re.finditer(r"^[^\S\n]*+\S", text, re.MULTILINE)]


def given(starts: Sequence[int], speakers: Sequence[str | None]) -> Turns:
    if (
        isinstance(speakers, str)
        or len(speakers) != len(starts)
        or not all(isinstance(each, str | None) for each in speakers)
    ):
        raise InputError(
            f"speakers must be a list of {len(starts)} names: one for each sentence of tokens or, "
            "without tokens, one for each line of the text that is not blank."
        )
    return [(start, speaker or "") for start, speaker in zip(starts, speakers, strict=True)]


def speaker_at(turns: Turns, offset: int) -> str:
    begun = bisect_right(turns, offset, key=lambda turn: turn[0])
    return turns[begun - 1][1] if begun else ""
