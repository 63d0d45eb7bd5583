"""A response's zeros against the key's, each counted once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corefrl.document import Document, Span
from corefrl.metrics import Score
from corefrl.objectives.rollout import Error
from corefrl.tasks.mistakes import Mistake


class Outcome(NamedTuple):
    position: int
    right: tuple[Span, ...]  # the key's antecedents: none if it has no anaphoric zero here
    taken: Span | None

    @property
    def error(self) -> Error:
        if self.taken is None:
            return Error.FN
        return Error.NONE if self.taken in self.right else Error.WL if self.right else Error.FA

    def mistake(self, key: Document, regret: float) -> Mistake:
        span, expected = Span(self.position, self.position), max(self.right, default=None)
        return Mistake.at(key, span, self.error.name, taken=self.taken, expected=expected, regret=regret)


def outcomes(key: Document, response: Document) -> Iterator[Outcome]:
    """One for each anaphoric zero of the key, and one for each other zero that the response resolves."""
    taken: dict[int, list[Span]] = defaultdict(list)
    for gap in response.gaps:
        taken[gap.position] += sorted(gap.antecedents)[-1:]
    # Where zeros share a place, those with a right answer choose first.
    for gap in sorted(key.gaps, key=lambda gap: set(gap.antecedents).isdisjoint(taken[gap.position])):
        if gap.antecedents:
            answers = taken[gap.position]
            answers.sort(key=gap.antecedents.__contains__)
            yield Outcome(gap.position, gap.antecedents, answers.pop() if answers else None)
    yield from (Outcome(position, (), span) for position, spans in taken.items() for span in spans)


def total(errors: Iterable[Error]) -> Score:
    """Recall is over the key's anaphoric zeros, and precision over the resolved ones."""
    listed = list(errors)
    right, false_new, false_anaphor = map(listed.count, (Error.NONE, Error.FN, Error.FA))
    return Score(right, len(listed) - false_anaphor, right, len(listed) - false_new)
