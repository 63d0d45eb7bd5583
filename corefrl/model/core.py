"""The mention-ranking core, of which each task has one."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefrl.metrics.policy import Singletons
from corefrl.model.architecture import Architecture
from corefrl.model.batch import Batch, Setting
from corefrl.model.context import Context, Standardiser
from corefrl.model.detector import Detection, SpanDetector
from corefrl.model.mentions import MentionEmbedder, Mentions, Text
from corefrl.model.scorers import AnaphoricityScorer, PairScorer
from corefrl.model.shortlist import Shortlister

# Training hides these from a share of the documents, so that text without them is not new to the model.
HIDE_GENRE, HIDE_SPEAKERS = 0.5, 0.25
STYLE_SCALE = 10  # so that the corpora's embeddings can grow to the size of the states


@dataclass(frozen=True)
class Blueprint:
    """All that is needed to build a task's network again."""

    architecture: Architecture
    encoder_shape: tuple[int, int]  # layers, width
    corpora: dict[str, Singletons]  # those trained on, and whether each scores singletons
    genres: tuple[str, ...]


class Core(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        architecture, (n_layers, encoder_width) = blueprint.architecture, blueprint.encoder_shape
        self.corpora = blueprint.corpora
        self.genres = {genre: i for i, genre in enumerate(blueprint.genres, start=1)}
        self.corpus = nn.Parameter(torch.zeros(len(self.corpora), 2, architecture.width))
        self.genre = nn.Parameter(torch.zeros(len(self.genres) + 1, architecture.width))
        self.standardiser = Standardiser(blueprint.encoder_shape, architecture.encoder_dropout)
        self.context = Context(n_layers * encoder_width, architecture)
        self.detector = SpanDetector(architecture)
        self.embedder = MentionEmbedder(architecture)
        self.shortlister = Shortlister(architecture)
        self.pair = PairScorer(architecture, n_layers)
        self.anaphoricity = AnaphoricityScorer(architecture)

    def read(self, batch: Batch) -> Text:
        for_pieces, for_mentions = STYLE_SCALE * self.corpus[self.corpus_index(batch.setting)]
        genre = batch.tensor(self.genres.get(document.genre, 0) for document in batch.documents)
        draws = torch.rand(2, len(genre)) if self.training else torch.ones(2, len(genre))
        knows_genre, hears_speakers = (draws >= torch.tensor([[HIDE_GENRE], [HIDE_SPEAKERS]])).to(
            batch.device
        )
        vectors = self.standardiser(batch.vectors)
        states = self.context(batch, vectors, for_pieces)
        return Text(batch, vectors, states, for_mentions + self.genre[genre * knows_genre], hears_speakers)

    def find_mentions(self, text: Text, given: Tensor) -> tuple[Detection, Mentions]:
        detection = self.detector(text.batch, text.states, given)
        spans, logits = detection.spans[detection.kept], detection.logits[detection.kept]
        return detection, self.embedder(text, spans, text.batch.document[spans[:, 0]], logits)

    def corpus_index(self, setting: Setting) -> int:
        """The corpus named; else the first that treats singletons as the setting does; else the first."""
        fit = [(name == setting.corpus, rule == setting.singletons) for name, rule in self.corpora.items()]
        return fit.index(max(fit))
