import pytest
import torch

from corefrl import corpora
from corefrl.checkpoint import Model
from corefrl.model.batch import Batch, Setting
from corefrl.tasks.calibration import _platt


@torch.no_grad()
def test_the_bias_takes_out_a_shift_of_na(runs, encoder):
    task, documents = Model.load(runs["coref"], "cpu").tasks["coref"], corpora.find("sample-en").load("dev")
    batch = Batch(documents, encoder.encode(documents), Setting(), encoder.device)
    biases = []
    for shift in (2, -4):
        task.core.anaphoricity.net[-1].bias += shift
        task.calibrate([batch])
        biases.append(float(task.bias))
    assert biases[1] - biases[0] >= 2


def test_platt_scaling_finds_the_slope_and_intercept_that_made_the_data():
    torch.manual_seed(0)
    logits = 3 * torch.randn(20_000)
    right = torch.rand(len(logits)) < (0.5 * logits - 1).sigmoid()
    assert _platt(logits, right).tolist() == pytest.approx([0.5, -1], abs=0.05)
