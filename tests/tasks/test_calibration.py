import pytest
import torch

from corefrl import corpora
from corefrl.checkpoint import Model
from corefrl.model.batch import Batch, Setting
from corefrl.tasks.coref.calibration import _platt


@torch.no_grad()
def test_the_bias_takes_out_a_shift_of_na(runs, encoder):
    task, documents = Model.load(runs["coref"], "cpu").tasks["coref"], corpora.find("sample-en").load("dev")
    batch = Batch(documents, encoder.encode(documents), Setting(), encoder.device)
    task.core.anaphoricity.net[-1].bias -= 2  # so that the best bias is well inside the range tried
    task.calibrate([batch])
    bias, expected = float(task.bias), task.predict(batch)

    task.core.anaphoricity.net[-1].bias -= 1
    assert task.predict(batch) != expected
    task.calibrate([batch])
    assert (float(task.bias), task.predict(batch)) == (bias + 1, expected)


def test_platt_scaling_finds_the_slope_and_intercept_that_made_the_data():
    torch.manual_seed(0)
    logits = 3 * torch.randn(20_000)
    right = torch.rand(len(logits)) < (0.5 * logits - 1).sigmoid()
    assert _platt(logits, right).tolist() == pytest.approx([0.5, -1], abs=0.05)
