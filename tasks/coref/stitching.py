"""One document's clusters from its windows' own.

An entity carries from one window to the next through the mentions in their overlap, and over any distance
through its names: a name that an earlier window had always joins that window's entity.
"""

from collections.abc import Iterable
from itertools import pairwise

from corefrl import language
from corefrl.document import Document, Span
from corefrl.tasks.links import Link, group
from corefrl.tasks.windows import Window

NAME_SCORE = 0.9  # of a link made by that rule; it is set, not calibrated


def stitch(document: Document, linked: Iterable[tuple[Window, list[Link]]]) -> list[Link]:
    """One document's links, in text order, from its windows' own."""
    links: dict[Span, Link] = {}
    names: dict[str, Span] = {}  # the latest mention of each, in the windows so far
    # Words that this text has in lower case, and with a capital only where a sentence or a quotation opens.
    capitalised = {
        b.lower() for a, b in pairwise(document.words) if b.istitle() and (a.isalnum() or a == ",")
    }
    common = {word for word in document.words if word.islower()} - capitalised
    for window, local in linked:
        local = [link.shifted(window.read.start) for link in local]
        named = _names(document, local, common)
        for link in local:
            name, is_new = named.get(link.mention, ""), link.mention.start >= window.first
            if is_new and name in names and not (link.antecedent and named.get(link.antecedent) == name):
                link = link._replace(antecedent=names[name], score=NAME_SCORE)
            links.setdefault(link.mention, link)
        names.update((name, span) for span, name in named.items())
    return sorted(links.values(), key=lambda link: link.mention)


def _names(document: Document, links: list[Link], common: set[str]) -> dict[Span, str]:
    """A key for each mention that is a name. A lone `common` word is none, nor is a part of a longer name."""
    spans = [link.mention for cluster in group(links, singletons=True) for link in cluster]
    names, covered = {}, 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        words = document.words[span.start : span.end]
        core = language.core(words)
        is_name = language.kind(words) == language.Kind.NAME and (
            len(core) > 1 or core[0].lower() not in common
        )
        if is_name and span.end > covered:
            names[span] = " ".join(language.terms(words))
            # "Dr Oh" covers "Oh", but "her aunt Ada" and "Al and Bo" hold names of their own.
            if not any(word[:1].islower() for word in core):
                covered = span.start + len(core)
    return names
