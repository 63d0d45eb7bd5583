"""The one training loop, for every task and objective."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from corefrl import progress
from corefrl.dataset import Dataset
from corefrl.document import Document, batches
from corefrl.encoders.cache import VectorCache
from corefrl.encoders.transformer import Encoder
from corefrl.exceptions import InputError
from corefrl.objectives import Objective
from corefrl.tasks import Task
from corefrl.team import ALONE, Team
from corefrl.training.config import Config

WARM_UP = 0.05  # the share of a stage over which the learning rate rises; it then falls to 0
OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adamw": partial(torch.optim.AdamW, fused=True),
    "rmsprop": partial(torch.optim.RMSprop, alpha=0.9),
    "adagrad": torch.optim.Adagrad,
}


@dataclass(frozen=True)
class Stage:
    name: str
    objective: Objective
    epochs: int
    learning_rate: float
    pretrains: bool = False


class Trainer:
    """Takes a task through one stage. Its state is the weights and the optimiser's: no random one."""

    def __init__(
        self, task: Task, stage: Stage, cache: VectorCache, config: Config, team: Team = ALONE
    ) -> None:
        self.task, self.stage, self.cache, self.config, self.team = task, stage, cache, config, team
        self.modules, self.rates = nn.ModuleList([task]), [stage.learning_rate]
        if isinstance(cache.encoder, Encoder) and cache.encoder.learns:
            self.modules.append(cache.encoder.network)
            self.rates.append(
                config.encoder_learning_rate * stage.learning_rate / config.pretrain_learning_rate
            )
        groups = [{"params": list(module.parameters())} for module in self.modules]
        self.optimiser = OPTIMISERS[config.optimiser](groups, weight_decay=config.weight_decay)
        self.parameters = list(self.modules.parameters())
        if not stage.pretrains and config.objective_dropout is not None:
            for dropout in (each for each in task.modules() if isinstance(each, nn.Dropout) and each.p):
                dropout.p = config.objective_dropout

    def epoch(self, datasets: Sequence[Dataset], epoch: int) -> dict[str, float]:
        """Train an epoch, counted from 1, and return its mean loss a step and mean reward an episode."""
        stage, team = self.stage, self.team
        # Seeded by the epoch, so that it goes the same way whatever this process did before it.
        rng = random.Random(f"{self.config.seed} {stage.name} {epoch - 1}")
        torch.manual_seed(rng.getrandbits(63) + team.rank)
        plan = [
            (dataset, documents)
            for dataset in datasets
            for documents in batches(
                rng.sample(dataset.documents, len(dataset.documents)), self.config.batch_words
            )
        ]
        rng.shuffle(plan)
        updates = [plan[i : i + team.size] for i in range(0, len(plan), team.size)]

        self.modules.train()
        totals = torch.zeros(4, dtype=torch.float64)
        with progress.bar(f"{stage.name} {epoch}/{stage.epochs}", len(updates)) as advance:
            for i, update in enumerate(updates):
                done = (epoch - 1 + (i + 0.5) / len(updates)) / stage.epochs
                for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
                    group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                totals += self.backward(update)
                if not nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True).isfinite():
                    raise InputError(
                        f"Training diverged in {stage.name} epoch {epoch}. Earlier models are kept. "
                        "Start a new run with a lower learning rate."
                    )
                self.optimiser.step()
                advance(1)
        self.modules.eval()
        loss, steps, reward, episodes = map(sum, zip(*team.gather(totals.tolist()), strict=True))
        return {"loss": loss / max(steps, 1), "reward": reward / max(episodes, 1)}

    def backward(self, update: Sequence[tuple[Dataset, Sequence[Document]]]) -> Tensor:
        """Set the gradient of all batches' loss. Returns this process's loss, steps, reward and episodes."""
        self.optimiser.zero_grad()
        totals = torch.zeros(4, dtype=torch.float64)
        for dataset, documents in self.team.share(update):
            lesson = self.task.teach(dataset.batch(documents, self.cache), self.stage.objective.samples)
            loss = self.stage.objective.loss(lesson.rollout, self.config.loss)
            (loss + lesson.detection_loss).backward()
            totals += torch.tensor(
                [loss.item(), len(lesson.rollout.actions), sum(lesson.rewards), len(lesson.rewards)]
            )
        self.team.sum_gradients(self.parameters)
        return totals

    def moments(self) -> dict[str, Tensor]:
        """The optimiser's state."""
        state = self.optimiser.state_dict()["state"]
        return {f"{i}.{name}": tensor for i, each in state.items() for name, tensor in each.items()}

    def restore(self, moments: dict[str, Tensor]) -> None:
        state: dict[int, dict[str, Tensor]] = {}
        for key, tensor in moments.items():
            i, name = key.split(".")
            state.setdefault(int(i), {})[name] = tensor
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
