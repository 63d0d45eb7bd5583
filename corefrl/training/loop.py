"""The one training loop, for every task and objective."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import torch

from corefrl import progress
from corefrl.dataset import Dataset
from corefrl.document import batches
from corefrl.encoders.cache import VectorCache
from corefrl.exceptions import InputError
from corefrl.objectives.objective import Objective
from corefrl.tasks import Task
from corefrl.training.config import Config

WARM_UP = 0.05  # the share of a stage over which the learning rate rises; it then falls to 0


@dataclass(frozen=True)
class Stage:
    name: str
    objective: Objective
    epochs: int
    learning_rate: float


def run_stage(
    task: Task, stage: Stage, datasets: Sequence[Dataset], cache: VectorCache, config: Config
) -> Iterator[dict[str, float]]:
    """Train, and after each epoch yield its mean loss a step and mean reward an episode."""
    optimiser = torch.optim.AdamW(task.parameters(), weight_decay=config.weight_decay, fused=True)
    for epoch in range(stage.epochs):
        # Seeded by the epoch, so that a stage goes the same way whether or not it follows another.
        rng = random.Random(f"{config.seed} {stage.name} {epoch}")
        torch.manual_seed(rng.getrandbits(63))
        plan = [
            (dataset, documents)
            for dataset in datasets
            for documents in batches(
                rng.sample(dataset.documents, len(dataset.documents)), config.batch_words
            )
        ]
        rng.shuffle(plan)

        task.train()
        total_loss, steps, rewards = 0.0, 0, []
        with progress.bar(f"{stage.name} {epoch + 1}/{stage.epochs}", len(plan)) as advance:
            for i, (dataset, documents) in enumerate(plan):
                done = (epoch + (i + 0.5) / len(plan)) / stage.epochs
                optimiser.param_groups[0]["lr"] = stage.learning_rate * min(
                    done / WARM_UP, (1 - done) / (1 - WARM_UP)
                )

                lesson = task.teach(dataset.batch(documents, cache), stage.objective.samples)
                loss = stage.objective.loss(lesson.rollout, config.loss)
                optimiser.zero_grad()
                (loss + lesson.detection_loss).backward()
                if not torch.nn.utils.clip_grad_norm_(task.parameters(), 1.0, foreach=True).isfinite():
                    raise InputError(
                        f"Training diverged in {stage.name} epoch {epoch + 1}. Lower the learning rate."
                    )
                optimiser.step()

                total_loss, steps = total_loss + loss.item(), steps + len(lesson.rollout.actions)
                rewards += lesson.rewards
                advance(1)
        yield {"loss": total_loss / max(steps, 1), "reward": fmean(rewards or [0])}
