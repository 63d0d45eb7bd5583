"""Two processes on loopback."""

import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys

import pytest
import torch

import corefrl
from corefrl import corpora, formats, prediction, tensors
from corefrl.cli import main
from corefrl.objectives import OBJECTIVES
from corefrl.team import Team
from corefrl.training.config import configure
from corefrl.training.loop import Stage, Trainer
from corefrl.training.run import Run
from corefrl.training.setup import Setup

TRAIN = {"task": "coref", "objective": "heuristic"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def together(work):
    """Run it in two forked processes, set up as torchrun would, and give their exit statuses."""
    place = {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": free_port(),
        "WORLD_SIZE": "2",
        "GLOO_SOCKET_IFNAME": "lo",
    }

    def member(rank):
        os.environ.update(place, RANK=str(rank))
        work()

    processes = [multiprocessing.get_context("fork").Process(target=member, args=[rank]) for rank in (0, 1)]
    for process in processes:
        process.start()
    for process in processes:
        process.join(120)
        process.kill()
    return [process.exitcode for process in processes]


@pytest.mark.parametrize("shards", [[[0], [1, 2]], [[0, 1, 2]]], ids=["uneven", "one process idle"])
def test_two_processes_get_the_gradient_of_one_on_the_same_batch(shards, runs, tmp_path):
    def gradients(team, shards):
        setup = Setup(configure(TRAIN | {"init": runs["coref"], "precision": "fp32"}))
        dataset, task = setup.train[0], setup.model.tasks["coref"]
        trainer = Trainer(task, Stage("", OBJECTIVES["heuristic"], 1, 1), setup.cache, setup.config, team)
        trainer.backward([(dataset, [dataset.documents[i] for i in shard]) for shard in shards])
        return {name: each.grad for name, each in task.named_parameters() if each.grad is not None}

    def work():
        team = Team.join()
        tensors.write(tmp_path / str(team.rank), gradients(team, shards))

    expected = gradients(Team(), [[0, 1, 2]])
    assert together(work) == [0, 0]
    for rank in "01":
        found = tensors.read(tmp_path / rank)
        torch.testing.assert_close({name: found[name] for name in expected}, expected, rtol=1e-3, atol=1e-3)


def test_a_process_that_dies_ends_the_job_and_the_run_resumes_to_the_same_weights(small, tmp_path):
    settings = TRAIN | small | {"pretrain_epochs": 2}

    def dying():
        run = Run(configure(settings), tmp_path / "cut")
        try:
            for _ in run.epochs():
                if not run.team.leads:
                    os.kill(os.getpid(), signal.SIGKILL)
        except corefrl.InputError as error:
            sys.exit(2 if "Another process" in str(error) else 1)

    assert together(dying) == [2, -signal.SIGKILL]
    for name in ("cut", "whole"):
        assert together(lambda: corefrl.train(out=tmp_path / name, resume=True, **settings)) == [0, 0]  # noqa: B023
    assert len({(tmp_path / name / "last/model.safetensors").read_bytes() for name in ("cut", "whole")}) == 1


@pytest.mark.parametrize("kind", ["corpus", "texts"])
def test_predict_shares_its_input_and_keeps_the_order(kind, command, runs, tmp_path, monkeypatch):
    monkeypatch.setattr(prediction, "WORDS_AHEAD", 300)
    documents = corpora.find("sample-en").load("train")[:13]
    texts = "\n".join(json.dumps({"text": " ".join(each.words)}) for each in documents)
    (tmp_path / "in").write_text(formats.dumps(documents, "conllu") if kind == "corpus" else texts)
    arguments = ["predict", str(runs["coref"]), str(tmp_path / "in")]
    work = prediction._link

    def noted(*given):
        (tmp_path / f"worked-{os.environ.get('RANK')}").touch()
        return work(*given)

    monkeypatch.setattr(prediction, "_link", noted)
    assert together(lambda: main([*arguments, f"--output={tmp_path / 'out'}"])) == [0, 0]
    assert {path.name for path in tmp_path.glob("worked-*")} == {"worked-0", "worked-1"}
    assert (tmp_path / "out").read_text() == command(*arguments)[1]


def test_torchrun_trains_and_one_process_reports(small, tmp_path):
    (tmp_path / "small.json").write_text(json.dumps(small))
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]
    train = ["-m", "corefrl", "train", "--task=zp", "--objective=reinforce", "--config=small.json"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(
        [sys.executable, *launch, *train], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.count("The model is in")) == (0, 1), done.stderr
    assert [path.name for path in (tmp_path / "runs").iterdir()] == ["zp-reinforce-1"]
