"""Where the settings for zeros differ from those of `Config`. docs/paper.md lists the departures."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "default": {
        "architecture": {"candidates": 12, "spans_per_piece": 0.4},
        "document_words": 400,
        "pretrain_epochs": 6,
    },
    "paper": {
        "architecture": {
            "vectors": "rnn",
            "width": 100,
            "hidden": [256, 512],
            "activation": "tanh",
            "product": False,
            "candidates": 32,
            "dropout": 0.5,
            "scorer_dropout": 0.5,
        },
        "optimiser": "adagrad",
        "weight_decay": 0,
        "pretrain_epochs": 70,
        "pretrain_learning_rate": 0.003,
        "epochs": 50,
        "learning_rate": 0.00009,
        "objective_dropout": 0.7,
        "batch_words": 6000,
        "loss": {"margin": 1, "estimator": "sampled"},
    },
}
