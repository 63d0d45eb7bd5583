"""What stands in for the encoder of a model with word embeddings of its own."""

from collections.abc import Sequence

import torch

from corefrl.document import Document
from corefrl.encoders.transformer import Encoding


class NoEncoder:
    """Each word is one piece, with no vector."""

    settings = None
    shape = (0, 0)

    def __init__(self, device: torch.device, dtype: torch.dtype) -> None:
        self.device, self.dtype = device, dtype

    def encode(self, documents: Sequence[Document]) -> list[Encoding]:
        lengths = (len(document.words) for document in documents)
        return [Encoding(torch.empty(n, 0, 0), torch.arange(n + 1)) for n in lengths]
