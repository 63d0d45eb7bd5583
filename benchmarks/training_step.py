"""What each reward costs in reward-rescaling steps: python benchmarks/training_step.py MODEL CORPUS"""

import sys
import time
from typing import get_args
from unittest.mock import patch

from corefrl.checkpoint import Model
from corefrl.dataset import Source
from corefrl.encoders.cache import VectorCache
from corefrl.metrics.policy import Reward
from corefrl.model.batch import Setting
from corefrl.objectives import OBJECTIVES
from corefrl.tasks.coref import task as coref
from corefrl.tasks.coref.judge import Judgement, judge
from corefrl.tasks.coref.ranker import Ranking
from corefrl.training.config import configure
from corefrl.training.loop import Stage, Trainer


def main(path: str, corpus: str) -> None:
    model, config = Model.load(path), configure({"task": "coref", "objective": "reward-rescaling"})
    source, cache = Source.named(corpus, "dev"), VectorCache(model.encoder)
    stage = Stage(config.objective, OBJECTIVES[config.objective], 1, config.learning_rate)
    trainer = Trainer(model.tasks["coref"], stage, cache, config)
    judging: list[float] = []

    def timed_judge(ranking: Ranking) -> Judgement:
        """The rewards, with the matching to gold and the error labels."""
        started = time.perf_counter()
        judgement = judge(ranking)
        judging.append(time.perf_counter() - started)
        return judgement

    for reward in get_args(Reward):
        dataset = source.dataset("coref", Setting(reward=reward))
        dataset.encode(cache)
        judging.clear()
        with patch.object(coref, "judge", timed_judge):
            started = time.perf_counter()
            trainer.epoch([dataset], 1)
            total = time.perf_counter() - started
        print(f"{reward}: steps of {1000 * total / len(judging):.0f} ms; rewards {sum(judging) / total:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
