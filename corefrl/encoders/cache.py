"""A frozen encoder's vectors, kept on disk, a file for each text. Any number of processes may share it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from corefrl import files, tensors
from corefrl.document import Document, batches
from corefrl.encoders.none import NoEncoder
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
            # Rounding depends on the batch, so one that a kill cut short is encoded whole again.
            if (folder := self.folder) and not all(_path(folder, each).exists() for each in batch):
                self._store(folder, batch)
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
        path = _path(folder, document)
        path.unlink(missing_ok=True)
        self._store(folder, [document])
        return Encoding(**tensors.read(path))

    def _store(self, folder: Path, documents: Sequence[Document]) -> None:
        """Entries that are there stay as they are, since another run may be reading them."""
        files.make_folder(folder)
        for document, encoding in zip(documents, self.encoder.encode(documents), strict=True):
            if not (path := _path(folder, document)).exists():
                tensors.write(path, encoding._asdict())


def _path(folder: Path, document: Document) -> Path:
    return folder / f"{_digest(document.sentences)}.safetensors"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
