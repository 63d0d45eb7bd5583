"""A frozen encoder's vectors, kept on disk, a file for each text."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from safetensors.torch import load_file, save_file

from corefrl import files
from corefrl.document import Document, batches
from corefrl.encoders.transformer import Encoder, Encoding

VERSION = 1  # raise it whenever the same text would be encoded differently
WORDS_AT_ONCE = 4000


class VectorCache:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        weights = [
            (path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in encoder.folder.iterdir()
        ]
        identity = [VERSION, sorted(weights), encoder.settings.layers, str(encoder.dtype)]
        self.folder = files.home() / "vectors" / _digest(identity)

    def fill(self, documents: Sequence[Document]) -> Iterator[int]:
        """Encode what is not yet cached, and yield the number of words done at each step."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for batch in batches(documents, WORDS_AT_ONCE):
            missing = [document for document in batch if not self._path(document).exists()]
            for document, encoding in zip(missing, self.encoder.encode(missing), strict=True):
                with files.replacing(self._path(document)) as scratch:
                    save_file(encoding._asdict(), scratch)
            yield sum(len(document.words) for document in batch)

    def read(self, documents: Sequence[Document]) -> list[Encoding]:
        return [Encoding(**load_file(self._path(document))) for document in documents]

    def _path(self, document: Document) -> Path:
        return self.folder / f"{_digest(document.sentences)}.safetensors"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
