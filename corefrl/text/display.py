"""Clusters drawn on their text, for a terminal and for a notebook."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from rich.text import Text

from corefrl.text.segmentation import Offsets

COLOURS = ("#ffd98a", "#a8d8ff", "#b5e8b0", "#ffb8c6", "#d5c2ff", "#9fe8e0", "#ffc9a0", "#e0e0a0")
CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")  # a terminal would obey these, or choke


def html(text: str, clusters: Sequence[Sequence[Offsets]]) -> str:
    parts = []
    for piece, cluster, label in _runs(text, clusters):
        content = escape(piece).replace("$", "<span>$</span>")  # notebooks read $...$ as mathematics
        if cluster is not None:
            content = f"<sub>{content}</sub>" if label else content
            content = f'<span style="background:{_colour(cluster)};color:#000">{content}</span>'
        parts.append(content)
    return f'<div style="white-space:pre-wrap;line-height:1.7">{"".join(parts)}</div>'


def terminal(text: str, clusters: Sequence[Sequence[Offsets]]) -> Text:
    drawn = Text()
    for piece, cluster, _ in _runs(text, clusters):
        drawn.append(piece, None if cluster is None else f"#000000 on {_colour(cluster)}")
    return drawn


def _colour(cluster: int) -> str:
    return COLOURS[cluster % len(COLOURS)]


def _runs(text: str, clusters: Sequence[Sequence[Offsets]]) -> Iterator[tuple[str, int | None, bool]]:
    """Stretches of text with their innermost cluster and, flagged, the label that follows each mention."""
    waiting = sorted(
        ((start, -end, i) for i, each in enumerate(clusters) for start, end in each if start < end),
        reverse=True,
    )
    zeros = {start: i for i, each in enumerate(clusters) for start, end in each if start == end}
    points = sorted({0, len(text), *(offset for each in clusters for mention in each for offset in mention)})
    open_mentions: list[tuple[int, int]] = []  # end and cluster, the innermost last
    for start, end in pairwise([*points, len(text)]):
        if start in zeros:
            yield from (("∅", zeros[start], False), (f"[{zeros[start] + 1}]", zeros[start], True))
        while waiting and waiting[-1][0] == start:
            _, minus_end, cluster = waiting.pop()
            open_mentions.append((-minus_end, cluster))
        yield CONTROL.sub("", text[start:end]), open_mentions[-1][1] if open_mentions else None, False
        yield from (
            (f"[{cluster + 1}]", cluster, True) for last, cluster in reversed(open_mentions) if last == end
        )
        open_mentions = [mention for mention in open_mentions if mention[0] > end]
