import csv
import json
import random

import pytest

import corefrl
from corefrl import corpora, formats, metrics

# Ada0 met1 Bo2 .3 | She4 thanked5 him6 .7 | It8 rained9 on10 her11
SENTENCES = [["Ada", "met", "Bo", "."], ["She", "thanked", "him", "."], ["It", "rained", "on", "her"]]
KEY = [[0, 4, 11], [2, 6]]
CHINESE = [[*"他叫我，"], [*"来了，笑了，走了"]]


@pytest.fixture
def write(tmp_path):
    """A file with one document, whose mentions are single words."""

    def write(name, clusters=(), sentences=SENTENCES, zeros=None):
        line = {
            "doc_key": "d",
            "sentences": sentences,
            "clusters": [[[at, at] for at in cluster] for cluster in clusters],
            "zeros": [
                {"position": position, "antecedents": [[at, at] for at in antecedents]}
                for position, antecedents in (zeros or {}).items()
            ],
        }
        (tmp_path / name).write_text(json.dumps(line))
        return tmp_path / name

    return write


def b3(key, response, singletons="drop"):
    return metrics.score([key], [response], singletons=singletons).b3.f1


def test_links_are_derived_from_clusters(write):
    response = [[0, 6, 8], [2], [4, 11]]
    rows = corefrl.errors(key=write("key", KEY), response=write("response", response)).sort_values("start")
    assert rows[["error", "mention", "antecedent", "expected", "distance"]].to_numpy().tolist() == [
        ["FN", "She", "", "Ada", 1],
        ["WL", "him", "Ada", "Bo", 1],
        ["FA", "It", "him", "", 1],
    ]
    mended = [[[0, 4, 6, 8, 11]], [[0, 8], [2, 6], [4, 11]], [[0, 6], [4, 11]]]
    assert rows["regret"].tolist() == pytest.approx([b3(KEY, each) - b3(KEY, response) for each in mended])


def test_a_link_is_right_if_any_earlier_mention_of_the_cluster_corefers(write):
    rows = corefrl.errors(key=write("key", KEY), response=write("response", [[0, 2, 4, 6, 11]]))
    assert rows[["error", "mention"]].to_numpy().tolist() == [["FA", "Bo"]]


@pytest.mark.parametrize("singletons", ["keep", "drop"])
@pytest.mark.parametrize("seed", range(10))
def test_regrets_equal_those_of_rescoring_every_mended_response(seed, singletons, write):
    def partition():
        labels = [rng.randrange(7) for _ in range(24)]
        return [cluster for n in range(6) if (cluster := [i for i in range(24) if labels[i] == n])]

    rng, words = random.Random(seed), [["w"] * 24]
    key, response = partition(), partition()
    rows = corefrl.errors(
        key=write("key", key, words), response=write("response", response, words), singletons=singletons
    )
    assert len(rows)
    for at, regret in zip(rows["start"], rows["regret"], strict=True):
        entity = next((set(each) for each in key if at in each), {at})
        own = next(set(each) for each in response if at in each)
        moved = own if at == min(own) else own & entity
        rest = [left for each in response if (left := set(each) - moved)]
        joined = [
            [each | moved if each is target else each for each in rest]
            for target in rest
            if any(other < at for other in target & entity)
        ]
        best = max(b3(key, each, singletons) for each in [response, [*rest, moved], *joined])
        assert regret == pytest.approx(best - b3(key, response, singletons), abs=1e-12)


@pytest.mark.parametrize(("response", "missed"), [(KEY, 0), ([[4, 11]], 2), ([], 3)])
def test_undetected_anaphors_are_missed_and_are_no_errors(response, missed, command, write):
    arguments = "--key", write("key", KEY), "--response", write("response", response)
    summary = json.loads(command("errors", *arguments, "--json")[1])
    assert summary["counts"] == {"FN": 0, "FA": 0, "WL": 0}
    assert (summary["missed"], summary["anaphors"]) == (missed, 3)


def test_zeros_of_a_response_each_count_once(command, write):
    key = write("key", sentences=CHINESE, zeros={4: [0], 7: [0], 10: [0], 12: [0]})
    response = write("response", sentences=CHINESE, zeros={4: [0], 5: [2], 7: [2], 10: []})
    rows = corefrl.errors(key=key, response=response).sort_values("start")
    assert rows[["start", "error", "antecedent"]].to_numpy().tolist() == [
        [5, "FA", "我"],
        [7, "WL", "我"],
        [10, "FN", ""],
        [12, "FN", ""],
    ]
    summary = json.loads(command("errors", "--key", key, "--response", response, "--json")[1])
    assert (summary["missed"], summary["distances"]["1"]["counts"]) == (1, {"FN": 2, "FA": 1, "WL": 1})


def test_a_key_with_clusters_and_zeros_needs_the_task_named_for_its_zeros(write):
    key = write("key", [[0, 2]], CHINESE, {4: [0]})
    response = write("response", [[0, 2]], CHINESE, {4: [2]})
    assert corefrl.errors(key=key, response=response).empty
    assert corefrl.errors(key=key, response=response, task="zp")["error"].tolist() == ["WL"]


def test_overlooking_an_anaphor_does_not_fix_its_error(command, write, tmp_path):
    first, second = write("first", [[0, 4, 8], [2]]), write("second", [[0, 11], [2, 4], [6]])
    arguments = "--key", write("key", KEY), "--response", first, "--response", second
    summary = json.loads(command("errors", *arguments, "--json", "--csv", tmp_path / "rows.csv")[1])
    rows = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    assert {(row["mention"], row["error"], row["system"], row["change"]) for row in rows} == {
        ("She", "WL", str(second), "fixed"),
        ("him", "FN", str(second), "both"),
        ("It", "FA", str(first), "broken"),
    }
    assert summary["changes"] == {"fixed": 1, "broken": 2, "both": 1}  # the first also misses "her"
    assert "fixed 1 decisions and broke 2" in command("errors", *arguments)[1]


@pytest.mark.parametrize("task", ["coref", "zp"])
def test_a_model_against_its_own_copy_changes_nothing(task, command, runs):
    summary = json.loads(command("errors", runs[task], "--against", runs[task] / "best", "--json")[1])
    first, second = summary["systems"].values()
    assert first == second
    assert (summary["changes"]["fixed"], summary["changes"]["broken"]) == (0, 0)
    assert summary["changes"]["both"] >= sum(first["counts"].values()) > 0


def test_the_frame_has_the_rows_of_the_csv(command, runs, tmp_path):
    (tmp_path / "dev").write_text(formats.dumps(corpora.find("sample-en").load("dev"), "jsonl"))
    command("errors", runs["coref"], tmp_path / "dev", "--csv", tmp_path / "rows.csv")
    frame = corefrl.errors(runs["coref"], files=tmp_path / "dev")
    assert len(frame)
    assert frame.to_csv(index=False, lineterminator="\n") == (tmp_path / "rows.csv").read_text()


def test_zeros_without_antecedents_have_no_errors(command, runs, write, tmp_path):
    arguments = "errors", runs["zp"], write("key", sentences=CHINESE, zeros={4: []})
    status, out, _ = command(*arguments, "--html", tmp_path / "page.html", "--csv", tmp_path / "rows.csv")
    assert (status, "detection: zeros" in out) == (0, True)
    assert json.loads(command(*arguments, "--json")[1])["counts"] == {"FN": 0, "FA": 0, "WL": 0}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name a model"),
        ("--key key", "Name a model"),
        ("en --key key --response a", "Name a model"),
        ("--key key --response a --response a", "named twice"),
        ("--key key --response a --gold-mentions", "only --task and --singletons"),
        ("--key key --response a --task zp", "key: nothing for the zp task"),
        ("--key key --response a --html a", "also an input"),
        ("--key key --response a --html out --csv out", "a file of its own"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(arguments, message, command, write, monkeypatch):
    monkeypatch.chdir(write("key", KEY).parent)
    write("a", KEY)
    status, _, err = command("errors", *arguments.split())
    assert (status, message in err) == (2, True)
