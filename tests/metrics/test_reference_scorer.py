"""The values that the CoNLL reference scorer gives, on pairs that are kept outside the project."""

import json
from pathlib import Path

import pytest

from corefrl.formats.pairing import exact_clusters, read_pairs
from corefrl.metrics import score

CASES = Path(__file__).parents[3] / "shared" / "scorer-cases" / "conll"
if not CASES.exists():
    pytest.skip("the reference scorer's cases are not at ../shared", allow_module_level=True)
EXPECTED = json.loads((CASES / "expected.json").read_text())

# docs/scoring.md lists these differences.
REFUSED = {"empty-key-file", "empty-response-file", "extra-document", "missing-document"}
REFUSED |= {"extra-token", "fewer-tokens", "repeated-document-name", "unclosed-mention", "unopened-mention"}
REPEATS = {"TC-A-8", "TC-A-9", "both-span-two-clusters", "key-span-two-clusters", "key-dup-same-cluster"}
REPEATS |= {"response-spurious-dup-same-cluster", "response-spurious-two-clusters", "response-11-repeats"}
MISREAD_THERE = {"bracket-in-word", "comment-line", "header-differs", "non-numeric-ids"}


def pairs(name):
    return read_pairs(CASES / EXPECTED[name]["key"], CASES / EXPECTED[name]["response"])


@pytest.mark.filterwarnings("ignore:.*Words are paired by position")
@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - REFUSED - REPEATS - MISREAD_THERE))
def test_same_values(name):
    keys, responses = ([exact_clusters(record) for record in side] for side in zip(*pairs(name), strict=True))
    scores = score(keys, responses).to_dict()
    for metric, expected in EXPECTED[name]["metrics"].items():
        values = {part: expected[part][0] / (expected[part][1] or 1) for part in ("recall", "precision")}
        assert scores[metric] == pytest.approx({**values, "f1": expected["f1"]}, rel=1e-9)


@pytest.mark.parametrize("name", sorted(REFUSED))
def test_a_misleading_pair_is_refused(name):
    with pytest.raises(ValueError, match=name):
        pairs(name)
