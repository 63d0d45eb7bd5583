from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from corefrl.metrics import Score, score
from corefrl.metrics.policy import Policy
from corefrl.metrics.scores import score_document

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


def test_a_repeated_key_mention_counts_once_where_it_first_is():
    assert score([KEY], [["aab", "cda", "fghi"]]) == score([KEY], [RESPONSE])


def test_copies_of_a_spurious_mention_follow_the_rule():
    assert score_document(["ab"], ["abxx"], Policy(repeats="conll2012")).muc == Score(1, 1, 1, 3)
    assert score_document(["ab"], ["abxx"], Policy(repeats="corefud")).muc == Score(1, 1, 1, 2)


def test_under_corefud_a_mention_counts_in_both_clusters_and_is_found_in_the_later():
    assert score_document(["ab", "cd"], ["ab", "bcd"], Policy(repeats="corefud")).muc == Score(1, 2, 2, 3)


def test_a_repeat_in_a_key_cluster_cannot_lift_ceaf_above_one():
    assert score([["aab"]], [["ab"]]).ceafm == Score(2, 2, 2, 2)


def test_scores_under_different_policies_do_not_add():
    with pytest.raises(ValueError, match="cannot be added"):
        score([KEY], [KEY]) + score([KEY], [KEY], singletons="drop")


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


def listed_links(clusters):
    """Coreference and non-coreference links between every two entries, repeats included."""
    entries = [(index, mention) for index, cluster in enumerate(clusters) for mention in cluster]
    return [
        {frozenset((a, b)) for (i, a), (j, b) in combinations(entries, 2) if (i == j) == together}
        for together in (True, False)
    ]


with_repeats = st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=5), max_size=4)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(with_repeats, with_repeats, st.sampled_from(["conll2012", "corefud"]))
def test_blanc_with_repeats_equals_the_listed_links(key, response, repeats):
    blanc = score_document(key, response, Policy(repeats=repeats)).blanc
    first = {m: index for index, cluster in reversed(list(enumerate(response))) for m in cluster}
    in_key = set().union(*key)
    cleaned = [
        [*(m for m in c if m not in in_key), *{m for m in c if m in in_key and first[m] == index}]
        for index, c in enumerate(response)
    ]
    halves = zip(
        (blanc.coref, blanc.noncoref), listed_links(map(set, key)), listed_links(cleaned), strict=True
    )
    for half, right, given_links in halves:
        assert half == Score(len(right & given_links), len(right), len(right & given_links), len(given_links))
