"""Models side by side, as rows of a table: python benchmarks/objectives.py CORPUS MODEL...

The rewards are mean B³ over the train split: of greedy and of sampled rollouts with dropout, as training
makes them; and without dropout, before and after the bias on NA and the constraints.
"""

import sys
from dataclasses import replace

import torch

from corefrl.analysis.evaluation import evaluate
from corefrl.checkpoint import Model
from corefrl.dataset import Dataset, Source
from corefrl.encoders.cache import VectorCache
from corefrl.objectives.rollout import choose
from corefrl.tasks.coref.judge import judge
from corefrl.tasks.coref.ranker import rank
from corefrl.tasks.coref.task import CorefTask


def rewards(task: CorefTask, train: Dataset, cache: VectorCache) -> list[float]:
    rows = []
    torch.manual_seed(0)
    for batch in train.batches(cache):
        noisy, plain = rank(task.train().core, batch), rank(task.eval().core, batch)
        sampled = replace(noisy, actions=choose(noisy.scores, sample=True))
        rankings = [noisy, sampled, plain, task.decide(batch)]
        rollouts = [judge(ranking).rollout for ranking in rankings]
        rows += [
            [each.taken(each.rewards)[episode.start] for each in rollouts] for episode in plain.episodes()
        ]
    return torch.tensor(rows).mean(0).tolist()


@torch.no_grad()
def main(corpus: str, *paths: str) -> None:
    train, dev, test = (
        Source.named(corpus, split).dataset("coref", None, False) for split in ("train", "dev", "test")
    )
    print("| model | greedy | sampled | no dropout | as it predicts | dev F1 | test F1 | FN | FA | WL |")
    for path in paths:
        model = Model.load(path)
        task, cache = model.tasks["coref"], VectorCache(model.encoder)
        assert isinstance(task, CorefTask)
        for dataset in (train, dev, test):
            dataset.encode(cache)
        on_dev, on_test = evaluate(task, dev, cache), evaluate(task, test, cache)
        scores = [*rewards(task, train, cache), on_dev.scores["conll"], on_test.scores["conll"]]
        print(
            "",
            path,
            *(f"{100 * each:.1f}" for each in scores),
            *on_dev.counts.values(),
            "",
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
