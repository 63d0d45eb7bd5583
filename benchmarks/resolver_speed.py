"""resolve_many against the bare encoder, and a book against a tenth of it:
python benchmarks/resolver_speed.py MODEL texts|book
"""

import resource
import sys
import time
from collections.abc import Callable

import torch

import corefrl
from corefrl import corpora
from corefrl.checkpoint import Model
from corefrl.encoders.transformer import BATCH, WINDOW, Encoder
from corefrl.language import join

TEXTS = {"en": (("sample-en", 34), ("ontogum", 6)), "zh": (("sample-zh", 30), ("mmc-zh", 12))}


def seconds(function: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


@torch.no_grad()
def bare(encoder: Encoder, texts: list[str]) -> None:
    """The transformer alone, at its best: the same precision, windows that do not overlap, sorted batches."""
    rows = encoder.tokenizer(texts, max_length=WINDOW, truncation=True, return_overflowing_tokens=True)[
        "input_ids"
    ]
    rows.sort(key=len, reverse=True)
    while rows:
        size = BATCH // len(rows[0])
        encoder.network(**encoder.tokenizer.pad({"input_ids": rows[:size]}, return_tensors="pt"))
        del rows[:size]


def main(model: str, mode: str) -> None:
    resolver = corefrl.load(model)
    resolver.resolve("Warm up.")
    if mode == "book":
        words = [word for document in corpora.find("litbank").load("train") for word in document.words]
        short, long = (seconds(resolver.resolve, " ".join(words[:n])) for n in (10_000, 100_000))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KiB
        print(
            f"100,000 words: {long:.0f} s, {long / short:.1f} times the time of 10,000; peak {peak:.2f} GiB"
        )
        return
    encoder = Model.load(model).encoder
    assert isinstance(encoder, Encoder)
    for corpus, count in TEXTS[resolver.lang]:
        documents = corpora.find(corpus).load("train")[:count]
        texts = [join(document.words) for document in documents]
        times = [
            (seconds(list, resolver.resolve_many(texts)), seconds(bare, encoder, texts)) for _ in range(3)
        ]
        ours, theirs = map(min, zip(*times, strict=True))
        words_each = sum(len(each.words) for each in documents) / count
        print(
            f"{count} texts of {words_each:.0f} words, {encoder.dtype}: "
            f"{count * words_each / ours:.0f} words a second, {ours / theirs:.2f} times the encoder's time"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
