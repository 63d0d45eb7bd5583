"""The rewards' share of reward-rescaling steps: python benchmarks/training_step.py MODEL CORPUS"""

import sys
import time
from unittest.mock import patch

from corefrl.checkpoint import Model
from corefrl.dataset import Source
from corefrl.encoders.cache import VectorCache
from corefrl.model.batch import Setting
from corefrl.objectives import OBJECTIVES
from corefrl.tasks.coref import task as coref
from corefrl.tasks.coref.judge import Judgement, judge
from corefrl.tasks.coref.ranker import Ranking
from corefrl.training.config import configure
from corefrl.training.loop import Stage, run_stage


def main(path: str, corpus: str) -> None:
    model, config = Model.load(path), configure({"task": "coref", "objective": "reward-rescaling"})
    dataset, cache = Source.named(corpus, "dev").dataset("coref", Setting()), VectorCache(model.encoder)
    dataset.encode(cache)
    judging = []

    def timed_judge(ranking: Ranking) -> Judgement:
        """The rewards, with the matching to gold and the error labels."""
        started = time.perf_counter()
        judgement = judge(ranking)
        judging.append(time.perf_counter() - started)
        return judgement

    stage = Stage(config.objective, OBJECTIVES[config.objective], 1, config.learning_rate)
    with patch.object(coref, "judge", timed_judge):
        started = time.perf_counter()
        next(run_stage(model.tasks["coref"], stage, [dataset], cache, config))
        total = time.perf_counter() - started
    print(
        f"{len(judging)} steps of {1000 * total / len(judging):.0f} ms; rewards: {sum(judging) / total:.1%}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
