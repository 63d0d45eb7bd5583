"""Models side by side, as rows of a table: python benchmarks/objectives.py CORPUS MODEL...

The training reward is the mean B³ of greedy rollouts on the train split, with no dropout and no bias.
"""

import sys
from statistics import fmean

import torch

from corefrl.analysis.evaluation import evaluate
from corefrl.checkpoint import Model
from corefrl.dataset import Source
from corefrl.encoders.cache import VectorCache


@torch.no_grad()
def main(corpus: str, *paths: str) -> None:
    train, dev, test = (
        Source.named(corpus, split).dataset("coref", None, False) for split in ("train", "dev", "test")
    )
    print("| model | training reward | dev F1 | FN | FA | WL | test F1 |")
    for path in paths:
        model = Model.load(path)
        task, cache = model.tasks["coref"], VectorCache(model.encoder)
        for dataset in (train, dev, test):
            dataset.encode(cache)
        reward = fmean(
            each for batch in train.batches(cache) for each in task.teach(batch, sample=False).rewards
        )
        on_dev, on_test = evaluate(task, dev, cache), evaluate(task, test, cache)
        cells = [f"{100 * reward:.1f}", f"{100 * on_dev.scores['conll']:.1f}", *on_dev.counts.values()]
        print(
            "|",
            path,
            *(f"| {cell}" for cell in cells),
            f"| {100 * on_test.scores['conll']:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
