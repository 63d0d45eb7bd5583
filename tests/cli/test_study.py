import json

import pandas as pd
import pytest


@pytest.fixture
def study(command, small, tmp_path):
    (tmp_path / "small.json").write_text(json.dumps(small | {"pretrain_learning_rate": 0.01}))
    return lambda *more: command(
        "study", "--config", tmp_path / "small.json", "--out", tmp_path / "study", *more
    )


def test_a_study_pretrains_once_a_seed_reports_its_runs_and_repeats_nothing(study, tmp_path):
    arguments = ("--task", "coref", "--seeds", 2, "--objectives", "heuristic,reinforce", "--rewards", "muc")
    status, out, err = study(*arguments, "--pretrain-epochs", 3, "--learning-rates", "0.01,0.0001")
    assert (status, err.count("pretraining  1")) == (0, 2)

    folder = tmp_path / "study"
    tuning, seeds, differences = (
        pd.read_csv(folder / f"dev/{n}.csv") for n in ("tuning", "seeds", "differences")
    )
    means = {}
    for system, trials in tuning.groupby("system"):
        chosen = trials.loc[trials["dev F1"].idxmax(), "run"]
        runs = [folder / chosen.replace("seed-0", f"seed-{seed}") for seed in (0, 1)]
        means[system] = sum(50 * json.loads((run / "metrics.json").read_text())["conll"] for run in runs)
        assert seeds.set_index("system")["mean"][system] == pytest.approx(means[system])
    assert differences["difference"].iloc[-1] == pytest.approx(means["reinforce muc"] - means["heuristic"])
    assert "CEAF-e F1" in out
    assert r"\toprule" in (folder / "dev/scores.tex").read_text()

    again = study(*arguments, "--pretrain-epochs", 3, "--learning-rates", "0.01,0.0001")
    assert (again[1], "loss" in again[2]) == (out, False)
    assert (
        "cannot be resumed"
        in study(*arguments, "--pretrain-epochs", 3, "--learning-rates", "0.01", "--epochs", 2)[2]
    )


def test_a_study_of_zeros_reports_by_genre_and_by_pretraining(study, tmp_path):
    status, out, _ = study(
        "--task", "zp", "--seeds", 1, "--objectives", "reinforce", "--pretrain-epochs", "1,2"
    )
    assert status == 0
    assert all(text in out for text in ("F news", "reinforce after 1", "pretrained after 2"))
    assert (tmp_path / "study/dev/pretraining.svg").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--objectives", "heuristic,luck"), "luck"),
        (("--rewards", "blanc"), "reward"),
        (("--pretrain-epochs", "two"), "numbers"),
        (("--split", "test"), "no test split"),
    ],
)
def test_a_study_refuses_before_it_trains(arguments, message, study, tmp_path):
    status, _, err = study("--task", "coref", *arguments)
    assert (status, message in err, (tmp_path / "study").exists()) == (2, True, False)
