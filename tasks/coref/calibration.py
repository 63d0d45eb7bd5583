"""What is set on dev data after each epoch: how readily to link, and what a link's score means.

A hinge loss balances the total cost of the false news against that of the false anaphors. Many false news
cannot be mended and each costs more, so the loss lowers NA until false anaphors outnumber them several
times, far past the best F1. One bias on NA takes that shift out, whatever the objective.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from corefrl import metrics
from corefrl.tasks.calibration import fit_scaling
from corefrl.tasks.coref.judge import judge
from corefrl.tasks.coref.ranker import Ranking
from corefrl.tasks.links import clusters

BIASES = np.arange(-2, 3.5, 0.5)


def fit_bias(rankings: Sequence[Ranking]) -> float:
    """The top of a parabola through CoNLL F1 at each bias. The curve is flat, so its own top is noise."""
    setting = rankings[0].batch.setting
    keys = [document.clusters for ranking in rankings for document in ranking.batch.documents]

    def conll(bias: float) -> float:
        responses = [
            clusters(links, setting.keeps_singletons)
            for ranking in rankings
            for links in ranking.biased(bias).links()
        ]
        return metrics.score(keys, responses, singletons=setting.singletons).conll

    parabola = np.polynomial.Polynomial.fit(BIASES, list(map(conll, BIASES)), deg=2)
    return float(BIASES[parabola(BIASES).argmax()])


def fit_scores(rankings: Sequence[Ranking]) -> Tensor:
    return fit_scaling(*(torch.cat(each).cpu() for each in zip(*map(_outcomes, rankings), strict=True)))


def _outcomes(ranking: Ranking) -> tuple[Tensor, Tensor, Tensor]:
    """For each mention that is put out: its decision's logit, whether it is a link, and if it is right."""
    rollout, coreferent = judge(ranking)
    linked, roots = ranking.actions > 0, ranking.roots
    right = torch.where(linked, rollout.taken(rollout.right), ~coreferent.any(1))
    put_out = (roots.bincount()[roots] > 1) | ranking.counts_alone
    return ranking.confidence[put_out], linked[put_out], right[put_out]
