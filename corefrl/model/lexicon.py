"""The papers' word embeddings, in the place of an encoder and its context layer."""

from collections import Counter
from collections.abc import Iterable, Sequence

from torch import Tensor, nn

from corefrl.document import Document
from corefrl.model.batch import Batch

MIN_COUNT = 3  # rarer words of the training data teach the embedding for unknown ones


class Lexicon(nn.Module):
    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__()
        self.index = {word: i for i, word in enumerate(words, start=1)}
        self.table = nn.Embedding(len(words) + 1, width)  # row 0 is for unknown words
        nn.init.normal_(self.table.weight, std=0.1)

    def forward(self, batch: Batch, style: Tensor) -> tuple[Tensor, Tensor]:
        """As `Context` gives them. A word is one piece, and its embedding serves as the only layer."""
        index = self.index
        states = self.table(
            batch.tensor(index.get(word) or index.get(word.lower(), 0) for word in batch.words)
        )
        return states[:, None].detach(), states + style


def frequent_words(documents: Iterable[Document]) -> list[str]:
    counts = Counter(word.lower() for document in documents for word in document.words)
    return [word for word, count in counts.most_common() if count >= MIN_COUNT]
