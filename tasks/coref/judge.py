"""A ranking against the gold clusters: which options are right, and what each would have earned."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from corefrl.document import Document, Span
from corefrl.metrics.rewards import action_rewards
from corefrl.model.batch import Setting
from corefrl.objectives.rollout import Rollout, label_errors
from corefrl.tasks.coref.ranker import Ranking


class Judgement(NamedTuple):
    rollout: Rollout
    coreferent: Tensor  # [n_mentions, n_mentions] whether the column is a right antecedent of the row


def scored_clusters(document: Document, setting: Setting) -> list[tuple[Span, ...]]:
    return [cluster for cluster in document.clusters if len(cluster) > 1 or setting.keeps_singletons]


def judge(ranking: Ranking) -> Judgement:
    batch, shortlist = ranking.batch, ranking.shortlist
    spans = batch.local(ranking.mentions.spans, ranking.mentions.document)
    antecedents, candidates = ranking.antecedents.cpu().numpy(), ranking.candidates.cpu().numpy()
    counts_alone = ranking.counts_alone.cpu().numpy()

    gold, weights, rewards = np.empty(len(spans), int), np.empty(len(spans)), np.empty(ranking.scores.shape)
    for document, episode in zip(batch.documents, ranking.episodes(), strict=True):
        clusters = scored_clusters(document, batch.setting)
        entity_of = {span: entity for entity, cluster in enumerate(clusters) for span in cluster}
        gold[episode] = [entity_of.get(span, -1) for span in spans[episode]]
        # One action moves B³ by about 1 / n_mentions. This is the authors' scale.
        weights[episode] = (len(entity_of) + len(spans[episode])) / 10
        rewards[episode] = action_rewards(
            gold[episode],
            np.maximum(antecedents[episode] - episode.start, -1),
            np.maximum(candidates[episode] - episode.start, -1),
            entity_sizes=[len(cluster) for cluster in clusters],
            metric=batch.setting.reward,
            singletons=counts_alone[episode],
        )

    entity, option_rewards, step_weights = (
        torch.from_numpy(each).to(batch.device) for each in (gold, rewards, weights)
    )
    coreferent = (entity[:, None] == entity) & (entity >= 0) & shortlist.all_scores.isfinite()
    right = coreferent.gather(1, shortlist.candidates) & shortlist.offered
    errors = label_errors(right, anaphoric=coreferent.any(1))
    return Judgement(
        Rollout(ranking.scores, ranking.actions, errors, option_rewards, step_weights), coreferent
    )
