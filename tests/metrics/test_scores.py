from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from corefrl.metrics import Score, score

# The worked example of Pradhan et al. (2014), "Scoring coreference partitions of predicted mentions".
KEY, RESPONSE = ["abc", "defg"], ["ab", "cd", "fghi"]


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("mentions", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("b3", 35 / 12 / 7, 4 / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
    ],
)
def test_worked_example(metric, recall, precision):
    result = getattr(score([KEY], [RESPONSE]), metric)
    assert (result.recall, result.precision) == approx((recall, precision))


def test_conll_is_the_mean_of_three():
    scores = score([KEY], [RESPONSE]).to_dict()
    assert scores["conll"] == approx((0.4 + 5 / 11 + 0.52) / 3)
    assert list(scores) == ["muc", "b3", "ceafe", "ceafm", "blanc", "lea", "mentions", "conll", "signature"]


def test_counts_are_summed_before_dividing():
    assert score([["ab"], ["abcd"]], [["ab"], []]).muc == Score(1, 4, 1, 1)


def test_singletons_are_dropped_from_both_sides():
    scores = score([["ab", "c"]], [["ab", "d"]], singletons="drop")
    assert scores.conll == 1
    assert scores.signature.endswith("singletons:drop")
    assert score([["ab", "c"]], [["ab", "d"]]).b3.f1 == approx(2 / 3)


def test_a_repeated_mention_counts_once_where_it_first_is():
    assert score([KEY], [["aab", "cda", "fghi"]]) == score([KEY], [RESPONSE])


def test_nothing_scores_zero():
    assert score([[]], [[[]]]).conll == score([], []).blanc.f1 == 0


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="2 key documents but 1"):
        score([KEY, KEY], [RESPONSE])
    with pytest.raises(ValueError, match="'keep' or 'drop'"):
        score([KEY], [KEY], singletons="dropped")


partitions = st.lists(st.integers(-1, 4), min_size=12, max_size=12).map(
    lambda labels: [{m for m, own in enumerate(labels) if own == label} for label in set(labels) - {-1}]
)


def links(clusters):
    return {pair for cluster in clusters for pair in combinations(sorted(cluster), 2)}


def non_links(clusters):
    return links([set().union(*clusters)]) - links(clusters)


def best_pairing(key, response, similarity):
    few, many = sorted((key, response), key=len)
    return max(sum(map(similarity, few, chosen)) for chosen in permutations(many, len(few)))


def recall_numerators(key, response):
    def cluster_of(mention):
        return next((cluster for cluster in response if mention in cluster), set())

    return {
        "muc": sum(len(k) - len({frozenset(cluster_of(m) or {m}) for m in k}) for k in key),
        "b3": sum(len(k & cluster_of(m)) / len(k) for k in key for m in k),
        "ceafm": best_pairing(key, response, lambda a, b: len(a & b)),
        "ceafe": best_pairing(key, response, lambda a, b: 2 * len(a & b) / (len(a) + len(b))),
        "lea": sum(
            len(k) * len(links([k]) & links(response)) / len(links([k])) if len(k) > 1 else k in response
            for k in key
        ),
    }


@settings(derandomize=True, deadline=None, max_examples=150)
@given(partitions, partitions)
def test_every_metric_equals_brute_force(key, response):
    scores = score([key], [response])
    for name, value in recall_numerators(key, response).items():
        assert getattr(scores, name).recall_numerator == approx(value)
    for name, value in recall_numerators(response, key).items():
        assert getattr(scores, name).precision_numerator == approx(value)
    for half, pairs in ((scores.blanc.coref, links), (scores.blanc.noncoref, non_links)):
        right = len(pairs(key) & pairs(response))
        assert half == Score(right, len(pairs(key)), right, len(pairs(response)))
