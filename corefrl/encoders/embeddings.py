"""Files of pretrained word embeddings."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from corefrl import files
from corefrl.exceptions import InputError

MOST_FREQUENT = 50_000  # how many of a file's first words are kept, beside those of the training data


def read_embeddings(path: Path, wanted: Container[str]) -> dict[str, np.ndarray]:
    """A word2vec or GloVe text file: on each line, a word and its numbers. word2vec has a title line."""
    embeddings: dict[str, np.ndarray] = {}
    width = 0
    for number, line in enumerate(files.lines(path), start=1):
        # Only ASCII spaces separate: a word may be another kind of space, and in GloVe may hold plain ones.
        fields = [field for field in line.strip("\ufeff\r\n").replace("\t", " ").split(" ") if field]
        if not fields or (not width and len(fields) == 2 and all(map(str.isdecimal, fields))):
            continue
        width = width or len(fields) - 1
        word = " ".join(fields[:-width])
        if word and word not in wanted and len(embeddings) >= MOST_FREQUENT:
            continue
        try:
            vector = np.array(fields[-width:], dtype=np.float32)
            if (
                not word
                or not np.isfinite(vector).all()
                or (len(fields) > width + 1 and _is_number(fields[-width - 1]))
            ):
                raise ValueError
        except ValueError:
            raise InputError(f"{path}:{number}: expected a word and then {width or 'its'} numbers.") from None
        embeddings.setdefault(word, vector)
    if not embeddings:
        raise InputError(f"{path}: no embeddings here. Give a word2vec or GloVe file in text form.")
    return embeddings


def _is_number(field: str) -> bool:
    return "." in field and field.lstrip("-").replace(".", "", 1).isdecimal()
