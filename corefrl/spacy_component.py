"""`nlp.add_pipe("corefrl")`. spaCy finds this module through the package's entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc

import corefrl


class Component:
    """Fills doc.spans["coref_clusters_1"], "coref_clusters_2", and so on."""

    def __init__(self, resolver: "corefrl.Resolver", threshold: float, prefix: str) -> None:
        self.resolver, self.threshold, self.prefix = resolver, threshold, prefix

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """The resolver batches by words, so spaCy's `batch_size` has no effect."""
        ahead, behind = tee(docs)
        resolutions = self.resolver.resolve_many((doc.text for doc in ahead), threshold=self.threshold)
        for resolution, doc in zip(resolutions, behind, strict=True):
            for stale in [key for key in doc.spans if key.startswith(f"{self.prefix}_")]:
                del doc.spans[stale]
            for number, cluster in enumerate(resolution.clusters, start=1):
                spans = (doc.char_span(each.start, each.end, alignment_mode="expand") for each in cluster)
                doc.spans[f"{self.prefix}_{number}"] = [span for span in spans if span is not None]
            yield doc


@Language.factory(
    "corefrl",
    assigns=["doc.spans"],
    default_config={
        "model": None,
        "encoder": None,
        "device": None,
        "threshold": 0.0,
        "prefix": "coref_clusters",
    },
)
def make(
    nlp: Language,
    name: str,
    model: str | None,
    encoder: str | None,
    device: str | None,
    threshold: float,
    prefix: str,
) -> Component:
    """`model` is by default the shipped one for the pipeline's language."""
    return Component(corefrl.load(model or str(nlp.lang), device=device, encoder=encoder), threshold, prefix)
