"""From a document's words to the word pieces, and the windows of them, that a transformer reads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase

from corefrl.document import Document

# Encoders were pretrained on running text, so the spaces that tokenisation added are taken out again.
NO_SPACE_BEFORE = re.compile(r"[-/,.;:!?%)\]”’…]+|['’](s|d|m|re|ve|ll)?|n['’]t", re.IGNORECASE)
NO_SPACE_AFTER = re.compile(r"[-/(\[“‘$£€]")
MAX_WORD_PIECES = 16  # the rest of a longer word, such as a URL, is not read


class Pieces(NamedTuple):
    ids: list[int]  # what the encoder reads: the words' pieces, and separators
    kept: list[int]  # [n_pieces] where in `ids` the words' pieces are
    offsets: list[int]  # [n_words + 1] each word's first piece, as an index into `kept`


class Window(NamedTuple):
    """The encoder reads ids[start:end], and its vectors are used for ids[first:last]."""

    start: int
    end: int
    first: int
    last: int


def split(document: Document, tokenizer: PreTrainedTokenizerBase) -> Pieces:
    """Every word gets a piece or more. A separator closes each sentence that no punctuation closes."""
    words = [word[: 20 * MAX_WORD_PIECES] for word in document.words]
    spaced = [
        word if NO_SPACE_BEFORE.fullmatch(word) or NO_SPACE_AFTER.fullmatch(previous) else f" {word}"
        for previous, word in zip(("", *words), words, strict=False)
    ]
    tokenized = tokenizer(spaced, add_special_tokens=False, split_special_tokens=True, verbose=False)
    by_word = iter(tokenized["input_ids"])
    pieces = Pieces([], [], [0])
    for sentence in document.sentences:
        for _ in sentence:
            ids = next(by_word)[:MAX_WORD_PIECES] or [tokenizer.unk_token_id]
            pieces.kept.extend(range(len(pieces.ids), len(pieces.ids) + len(ids)))
            pieces.ids.extend(ids)
            pieces.offsets.append(len(pieces.kept))
        if sentence[-1][-1:].isalnum():
            pieces.ids.append(tokenizer.sep_token_id)
    del pieces.ids[pieces.kept[-1] + 1 :]  # the window's own separator follows
    return pieces


def windows(length: int, size: int) -> Iterator[Window]:
    """Windows that overlap by an eighth, most of it as left context, where antecedents are."""
    left, right = size * 3 // 32, size // 32
    first = 0
    while first < length:
        start = max(0, first - left)
        end = min(length, start + size)
        last = end if end == length else end - right
        yield Window(start, end, first, last)
        first = last
