"""Labelled documents, from a named corpus or from files, and their batches."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from corefrl import corpora, formats, progress
from corefrl.document import Document, batches
from corefrl.encoders.cache import VectorCache
from corefrl.exceptions import InputError
from corefrl.excerpts import excerpt, parts
from corefrl.model.batch import BATCH_WORDS, Batch, Setting
from corefrl.tasks import TASKS

MAX_WORDS = 15_000  # evaluation compares all pairs of a document's mentions


@dataclass(frozen=True)
class Source:
    """Documents as they were read."""

    name: str  # for messages
    documents: Sequence[Document]
    corpus: corpora.Corpus | None = None

    @staticmethod
    def named(name: str, split: str) -> "Source":
        corpus = corpora.find(name)
        return Source(f"{corpus.name} {split}", corpus.load(split), corpus)

    @staticmethod
    def files(paths: Iterable[str | Path]) -> "Source":
        names = [str(path) for path in paths]
        return Source(", ".join(names), [document for name in names for document in formats.read(name)])

    @property
    def singletons(self) -> Literal["keep", "drop"]:
        """Files that mark singletons are scored with them."""
        if self.corpus:
            return self.corpus.singletons
        return (
            "keep"
            if any(len(cluster) == 1 for each in self.documents for cluster in each.clusters)
            else "drop"
        )

    def cut(self, words: int) -> "Source":
        """With each longer document as several."""
        return replace(
            self, documents=[excerpt(each, part) for each in self.documents for part in parts(each, words)]
        )

    def dataset(
        self, task: str, singletons: Literal["keep", "drop"] | None, gold_mentions: bool
    ) -> "Dataset":
        for document in self.documents:
            if len(document.words) > MAX_WORDS:
                raise InputError(
                    f"{self.name}: {document.id} has {len(document.words):,} words, and evaluation takes "
                    f"at most {MAX_WORDS:,} a document. Split it, or use `corefrl predict`, then `score`."
                )
        setting = Setting(
            self.corpus.name if self.corpus else "", singletons or self.singletons, gold_mentions
        )
        try:
            return Dataset(self.name, TASKS[task].keys(self.documents, setting), setting)
        except InputError as error:
            raise InputError(f"{self.name}: nothing for the {task} task: {error}") from None


@dataclass(frozen=True)
class Dataset:
    """Documents as a task takes them."""

    name: str
    documents: Sequence[Document]
    setting: Setting

    @property
    def words(self) -> int:
        return sum(len(document.words) for document in self.documents)

    @property
    def checksum(self) -> str:
        return hashlib.sha256(ascii(self.documents).encode()).hexdigest()

    def encode(self, cache: VectorCache) -> None:
        with progress.bar("encoding", self.words) as advance:
            for words in cache.fill(self.documents):
                advance(words)

    def batch(self, documents: Sequence[Document], cache: VectorCache) -> Batch:
        return Batch(documents, cache.read(documents), self.setting, cache.encoder.device)

    def batches(self, cache: VectorCache) -> Iterator[Batch]:
        return (self.batch(documents, cache) for documents in batches(self.documents, BATCH_WORDS))
