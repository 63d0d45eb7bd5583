"""The values that the two official scorers give, on pairs that are kept outside the project."""

import json
from dataclasses import astuple
from pathlib import Path

import pytest

from corefrl import InputError, formats
from corefrl.formats.scoring import score_files
from corefrl.metrics import Score
from corefrl.metrics.blanc import Blanc

SHARED = Path(__file__).parents[3] / "shared"
if not SHARED.exists():
    pytest.skip("the official scorers' cases are not at ../shared", allow_module_level=True)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CASES = {
    f"{scorer}/{name}": entry | {"scorer": scorer, "case": f"{scorer}/{entry.get('case', name)}"}
    for scorer in ("conll", "corefud")
    for name, entry in json.loads((SHARED / "scorer-cases" / scorer / "expected.json").read_text()).items()
}


def cases(scorer, names):
    return {f"{scorer}/{name}" for name in names.split()}


# docs/scoring.md lists these differences.
MISLEADING = cases(
    "conll",
    "empty-key-file empty-response-file extra-document missing-document extra-token fewer-tokens "
    "repeated-document-name",
) | cases("corefud", "empty-key-file extra-last-document fewer-tokens missing-last-sentence")
PERFECT = cases("conll", "bracket-in-word comment-line header-differs non-numeric-ids key-dup-same-cluster")
NEEDLESSLY_REFUSED = cases("conll", "response-11-repeats") | cases(
    "corefud", "different-sent-id different-word no-entity-header no-newdoc"
)
IN_TWO_CLUSTERS = cases(
    "corefud", "TC-A-8 TC-A-9 both-span-two-clusters key-span-two-clusters response-span-two-clusters"
)


def kind(entry):
    if entry["case"] in MISLEADING:
        return "refused"
    if "refused" in entry:
        needless = entry["case"] in NEEDLESSLY_REFUSED or "empty DEPS" in entry["refused"]
        return "scored" if needless else "refused"
    collides = entry["case"] == "corefud/zero-shifted" and entry["options"]["zeros"] == "dependent"
    return "perfect" if collides or entry["case"] in PERFECT else "same"


def named(wanted):
    return [name for name, entry in CASES.items() if kind(entry) == wanted]


def scored(name, **changes):
    entry = CASES[name]
    options = entry.get("options", {}) | changes
    options["singletons"] = "drop" if options.get("singletons") == "dropped" else "keep"
    folder = SHARED / "scorer-cases" / entry["scorer"]
    return score_files(folder / entry["key"], folder / entry["response"], **options)[0]


def counts(expected):
    return Score(*expected["recall"], *expected["precision"])


@pytest.mark.parametrize("name", named("same"))
def test_same_values(name):
    scores, official = scored(name), dict(CASES[name]["metrics"])
    blanc = official.pop("blanc")
    for metric, expected in official.items():
        score = getattr(scores, metric)
        assert (*astuple(score), score.f1) == pytest.approx(
            (*astuple(counts(expected)), expected["f1"]), rel=1e-9
        )
    if CASES[name]["case"] not in IN_TWO_CLUSTERS:  # BLANC always follows the Perl scorer
        assert scores.blanc == Blanc(counts(blanc["coref"]), counts(blanc["noncoref"]))
    if CASES[name]["scorer"] == "conll":
        expected = {"recall": blanc["recall"][0], "precision": blanc["precision"][0], "f1": blanc["f1"]}
        assert scores.blanc.to_dict() == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("name", named("refused"))
def test_a_faulty_or_misleading_pair_is_refused(name):
    with pytest.raises(InputError, match=rf"{CASES[name]['case'].partition('/')[2]}\.\w+:\d+: "):
        scored(name)


@pytest.mark.parametrize("name", named("perfect"))
def test_a_right_response_is_perfect_where_the_official_scorer_misreads_it(name):
    assert scored(name).conll == pytest.approx(1)


@pytest.mark.parametrize("name", named("scored"))
def test_a_pair_that_stops_the_official_scorer_is_scored(name):
    scores = scored(name)
    if "empty DEPS" in CASES[name]["refused"]:
        assert scores.conll == scored(name, zeros="linear").conll
    else:
        assert scores.mentions.f1 == 1


@pytest.mark.parametrize(
    ("key", "response", "conll"),
    [
        ("repeated/key.conll", "repeated/response.conll", 0.808730),
        ("ids/key.conll", "ids/response.jsonlines", 0.819048),
        ("zeros/key.conllu", "zeros/response.conllu", 0.733333),
        ("own-spaces.conll", "own-spaces.conll", 1),
    ],
)
def test_users_pairs(key, response, conll):
    folder = SHARED / "user-cases"
    assert score_files(folder / key, folder / response)[0].conll == pytest.approx(conll, abs=1e-6)


@pytest.mark.parametrize("response", ["response-other-id", "response-other-tokens"])
def test_users_unequal_pairs_are_refused_by_name(response):
    folder = SHARED / "user-cases" / "ids"
    with pytest.raises(InputError, match="document 'nw/town_"):
        score_files(folder / "key.conll", folder / f"{response}.jsonlines")


@pytest.mark.parametrize(
    ("name", "clusters"),
    [
        ("own-spaces.conll", [(((0, 1), (10, 11)), ((6, 9), (12, 13)))]),
        ("own-tabs-windows.conll", [(((0, 1), (10, 11)), ((6, 9), (12, 13)))]),
        ("own-subwords.jsonlines", [(((0, 1), (5, 6)), ((2, 4), (7, 8)))]),
    ],
)
def test_users_files(name, clusters):
    assert [document.clusters for document in formats.read(SHARED / "user-cases" / name)] == clusters
