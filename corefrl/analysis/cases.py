"""The places where any of the systems went wrong, and what each did there."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corefrl.analysis.evaluation import Evaluation
from corefrl.document import Document, Span
from corefrl.exceptions import InputError
from corefrl.tasks.mistakes import Mistake, nearest_antecedents

MISSED = "missed"
CHANGES = ("fixed", "broken", "both")


class Case(NamedTuple):
    document: str
    span: Span
    mistakes: list[Mistake | None]  # of each system; None where it was right

    @property
    def change(self) -> str:
        """What the first system made of the last one's decision."""
        return "fixed" if self.mistakes[0] is None else "broken" if self.mistakes[-1] is None else "both"


def cases(evaluations: Sequence[Evaluation]) -> list[Case]:
    """The costliest first. Missed anaphors are among them, so that overlooking one never counts as a fix."""
    dataset = evaluations[0].dataset
    if repeated := [name for name, n in Counter(key.id for key in dataset.documents).items() if n > 1]:
        raise InputError(f"{dataset.name}: two documents are called {repeated[0]!r}. Give each its own id.")
    found: dict[tuple[str, Span, int], list[Mistake | None]] = defaultdict(lambda: [None] * len(evaluations))
    for system, evaluation in enumerate(evaluations):
        seen = Counter[tuple[str, Span]]()  # zeros may share a place
        for mistake in [*evaluation.mistakes, *_missed(evaluation)]:
            place = mistake.document, Span(mistake.start, mistake.end)
            if mistake.error != MISSED or not seen[place]:
                found[*place, seen[place]][system] = mistake
                seen[place] += 1
    listed = (Case(document, span, mistakes) for (document, span, _), mistakes in found.items())
    return sorted(listed, key=lambda case: min((-m.regret, m.error == MISSED) for m in case.mistakes if m))


def _missed(evaluation: Evaluation) -> Iterator[Mistake]:
    """The anaphors with no right antecedent in their clusters: missed, unless they are errors."""
    if evaluation.task == "coref":
        for key, response in zip(evaluation.dataset.documents, evaluation.responses, strict=True):
            linked = _rightly_linked(key, response)
            for span, expected in nearest_antecedents(key).items():
                if span not in linked:
                    yield Mistake.at(key, span, MISSED, taken=None, expected=expected, regret=0.0)


def _rightly_linked(key: Document, response: Document) -> set[Span]:
    entity_of = {span: entity for entity, cluster in enumerate(key.clusters) for span in cluster}
    shared = defaultdict(set)
    for number, cluster in enumerate(response.clusters):
        for span in entity_of.keys() & cluster:
            shared[number, entity_of[span]].add(span)
    return {span for spans in shared.values() for span in sorted(spans)[1:]}
