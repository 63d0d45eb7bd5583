from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from corefrl.document import Document
from corefrl.exceptions import InputError
from corefrl.metrics.zeros import score_zeros
from corefrl.model.batch import Batch, Setting
from corefrl.model.core import Blueprint
from corefrl.objectives.rollout import Error
from corefrl.tasks.task import Assessment, Lesson, Mistake, Task
from corefrl.tasks.zp.judge import judge
from corefrl.tasks.zp.policy import Decisions, Policy


class ZeroTask(Task):
    pretrain_epochs = 6
    defaults: ClassVar[dict[str, Any]] = {
        "document_words": 400,
        "architecture": {"candidates": 12, "spans_per_piece": 0.4},
    }

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.policy = Policy(blueprint.architecture)

    @staticmethod
    def keys(documents: Sequence[Document], setting: Setting) -> list[Document]:
        """The anaphoric gaps are given, as in Yin et al."""
        keys = [replace(each, gaps=tuple(gap for gap in each.gaps if gap.antecedents)) for each in documents]
        keys = [key for key in keys if key.gaps]
        if not keys:
            raise InputError("no document has a zero pronoun with an antecedent.")
        if setting.gold_mentions and not any(key.clusters for key in keys):
            raise InputError("--gold-mentions takes the candidates from the clusters, and there are none.")
        return keys

    def predict(self, batch: Batch) -> list[Document]:
        return _responses(self.policy(self.core, batch))

    def teach(self, batch: Batch, sample: bool) -> Lesson:
        decisions = self.policy(self.core, batch, sample)
        judgement = judge(decisions)
        antecedents = [
            tuple(span for gap in each.gaps for span in gap.antecedents) for each in batch.documents
        ]
        mentions = batch.spans(
            each.mentions + spans for each, spans in zip(batch.documents, antecedents, strict=True)
        )
        loss = decisions.detection.loss(mentions, batch.spans(antecedents))
        return Lesson(
            judgement.rollout,
            judgement.rewards.tolist(),
            loss + decisions.shortlist.loss(judgement.coreferent),
        )

    def assess(self, batch: Batch) -> Assessment:
        decisions = self.policy(self.core, batch)
        rollout, coreferent, on_offer, rewards = judge(decisions)
        gaps = [(document, gap) for document in batch.documents for gap in document.gaps]
        mistakes = [
            Mistake(
                document.id,
                document.genre,
                (Error.WL if answer else Error.FN).name,
                "zero",
                gap.position,
                gap.position,
                mention="",
                antecedent=document.text(answer) if answer else "",
                regret=1 - reward,
            )
            for (document, gap), answer, reward in zip(
                gaps, decisions.answers(), rewards.tolist(), strict=True
            )
            if answer not in gap.antecedents
        ]
        tallies = Counter(Error(error).name for error in rollout.taken(rollout.errors).tolist())
        tallies.update(
            anaphors=len(gaps), on_offer=int(on_offer.sum()), missed=int((~coreferent.any(1)).sum())
        )
        return Assessment(_responses(decisions), mistakes, tallies)

    @staticmethod
    def score(keys: Sequence[Document], assessment: Assessment, setting: Setting) -> dict[str, Any]:
        def scores(genre: str | None) -> dict[str, float]:
            pairs = [
                pair
                for pair in zip(keys, assessment.responses, strict=True)
                if genre in (None, pair[0].genre)
            ]
            score = score_zeros(
                [{i: gap.antecedents for i, gap in enumerate(key.gaps)} for key, _ in pairs],
                [
                    {i: span for i, gap in enumerate(each.gaps) for span in gap.antecedents}
                    for _, each in pairs
                ],
            )
            return score.to_dict() | {"zeros": score.recall_denominator}

        parsed = all(key.noun_phrases for key in keys)
        candidates = "gold" if setting.gold_mentions else "parsed" if parsed else "detected"
        return {
            "overall": scores(None),
            "genres": {genre: scores(genre) for genre in sorted({key.genre for key in keys} - {""})},
            "setting": f"gold gaps, {candidates} candidates",
        }

    @staticmethod
    def headline(scores: dict[str, Any]) -> float:
        return scores["overall"]["f1"]


def _responses(decisions: Decisions) -> list[Document]:
    answers = ((answer,) if answer else () for answer in decisions.answers())
    return [
        replace(document, gaps=tuple(replace(gap, antecedents=next(answers)) for gap in document.gaps))
        for document in decisions.batch.documents
    ]
