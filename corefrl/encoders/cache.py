"""A frozen encoder's vectors, kept on disk, a file for each text. Any number of processes may share it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from corefrl import files, tensors
from corefrl.document import Document, batches
from corefrl.encoders.embeddings import NoEncoder
from corefrl.encoders.transformer import Encoder, Encoding
from corefrl.exceptions import InputError

VERSION = 1  # raise it whenever the same text would be encoded differently
WORDS_AT_ONCE = 4000


class VectorCache:
    """An encoder that is learning, and a model with none, pass straight through."""

    def __init__(self, encoder: Encoder | NoEncoder) -> None:
        self.encoder, self.folder = encoder, None
        if isinstance(encoder, Encoder) and not encoder.learns:
            self.folder = files.home() / "vectors" / _digest([VERSION, *encoder.identity])

    def fill(self, documents: Sequence[Document]) -> Iterator[int]:
        """Encode what is not yet cached, and yield the number of words done at each step."""
        for batch in batches(documents, WORDS_AT_ONCE):
            if folder := self.folder:
                self._store(folder, [document for document in batch if not _path(folder, document).exists()])
            yield sum(len(document.words) for document in batch)

    def read(self, documents: Sequence[Document]) -> list[Encoding]:
        return (
            [self._read(self.folder, each) for each in documents]
            if self.folder
            else self.encoder.encode(documents)
        )

    def _read(self, folder: Path, document: Document) -> Encoding:
        """An entry that is missing or damaged is made again."""
        with suppress(InputError):
            return Encoding(**tensors.read(_path(folder, document)))
        return self._store(folder, [document])[0]

    def _store(self, folder: Path, documents: Sequence[Document]) -> list[Encoding]:
        files.make_folder(folder)
        encodings = self.encoder.encode(documents)
        for document, encoding in zip(documents, encodings, strict=True):
            tensors.write(_path(folder, document), encoding._asdict())
        return encodings


def _path(folder: Path, document: Document) -> Path:
    return folder / f"{_digest(document.sentences)}.safetensors"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
