"""A document's decisions, and the clusters that they make."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corefrl.document import Span


class Link(NamedTuple):
    mention: Span  # empty for a zero
    antecedent: Span | None
    score: float  # the probability that this decision is right
    is_mention: bool  # by the detector's own judgement, whether or not anything links it

    @staticmethod
    def revived(
        mention: Sequence[int], antecedent: Sequence[int] | None, score: float, is_mention: bool
    ) -> "Link":
        """From its fields as JSON has them."""
        return Link(Span(*mention), Span(*antecedent) if antecedent else None, score, is_mention)

    def cut(self, threshold: float) -> "Link":
        """With no antecedent, if its score is under the threshold."""
        if self.antecedent is None or self.score >= threshold:
            return self
        return self._replace(antecedent=None, score=1 - self.score)

    def shifted(self, by: int) -> "Link":
        mention, antecedent = self.mention, self.antecedent
        return self._replace(
            mention=Span(mention.start + by, mention.end + by),
            antecedent=antecedent and Span(antecedent.start + by, antecedent.end + by),
        )


def group(links: Iterable[Link], singletons: bool) -> list[list[Link]]:
    """The connected components of links that come in text order."""
    components: list[list[Link]] = []
    component_of: dict[Span, list[Link]] = {}
    for link in links:
        if link.antecedent is None:
            components.append([])
        component_of[link.mention] = (
            components[-1] if link.antecedent is None else component_of[link.antecedent]
        )
        component_of[link.mention].append(link)
    return [
        component
        for component in components
        if len(component) > 1 or (singletons and component[0].is_mention)
    ]


def clusters(links: Iterable[Link], singletons: bool) -> tuple[tuple[Span, ...], ...]:
    return tuple(tuple(link.mention for link in component) for component in group(links, singletons))
