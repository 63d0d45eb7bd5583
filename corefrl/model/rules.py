"""Rule-based mentions, after Lee et al. (2011): a parse's phrases, less those that seldom refer."""

import re

from corefrl.document import Document, Span

# Both are matched in lower case: the first on the phrase, the second on the words from its start.
NO_REFERENT = re.compile(
    r"there|etc\.?|ltd\.?|who|whom|whose|which|what|whatever|none|(no|any|every)(thing|body|one)|(no|any) .*"
    r"|[$€£]? ?[\d.,]+( ?%| percent)|[$€£] .*|谁|誰|什么|什麼"
)
PLEONASTIC = re.compile(
    r"it (is|was|'s|’s|seems|seemed|appears|appeared|becomes|became|turns out|turned out|\w+ be)"
    r"( not| n't)?( \w+){0,2} (that|to|whether)\b"
)


def rule_mentions(document: Document) -> list[Span]:
    def text(start: int, end: int) -> str:
        return " ".join(document.words[start:end]).lower()

    return [
        Span(start, end)
        for start, end in document.noun_phrases
        if not NO_REFERENT.fullmatch(text(start, end))
        and not (end == start + 1 and PLEONASTIC.match(text(start, start + 7)))
    ]
