import pytest

from corefrl.metrics import Score, matching
from corefrl.metrics.matching import Mention, match
from corefrl.metrics.policy import Policy


def words(start, end, head=None):
    return Mention(((start, end),), (), (start if head is None else head, 0))


def zero(position, *dependencies):
    return Mention((), ((position, -1),), (position, -1), frozenset(dependencies))


def partners(keys, responses, **policy):
    """For each response mention, the index of its key mention. The keys are in the order of the text."""
    matched = match([[m] for m in keys], [[m] for m in responses], Policy(**policy))
    return [number if number < len(keys) else None for (number,) in matched.response]


@pytest.mark.parametrize(
    ("response", "matches"),
    [
        (words(2, 6, 3), {"exact", "partial", "head"}),
        (words(2, 6, 4), {"exact", "partial"}),
        (words(3, 5, 3), {"partial", "head"}),
        (words(3, 5, 4), {"partial"}),
        (words(1, 7, 3), {"head"}),
        (words(4, 6), set()),
        (Mention(((2, 3), (4, 6)), (), (2, 0)), set()),
        (Mention(((2, 6),), ((4, -1),), (3, 0)), {"head"}),
    ],
)
def test_what_matches(response, matches):
    kinds = ("exact", "partial", "head")
    assert {kind for kind in kinds if partners([words(2, 6, 3)], [response], match=kind) == [0]} == matches


@pytest.mark.parametrize("limit", [0, matching.MAX_DENSE_CELLS])
def test_competing_mentions_get_the_best_assignment(monkeypatch, limit):
    monkeypatch.setattr(matching, "MAX_DENSE_CELLS", limit)
    # The first response fits both keys, and the narrow one best; the second fits only the narrow one.
    keys, responses = [words(0, 6, 3), words(3, 7, 4)], [words(3, 6), words(4, 7)]
    assert partners(keys, responses, match="partial") == [0, 1]


def test_singletons_are_dropped_before_matching():
    key, response = [[words(0, 3), words(5, 6)]], [[words(0, 3)], [words(0, 1), words(5, 6)]]
    assert match(key, response, Policy("head", "drop")).response == [[0, 1]]


def test_zeros_pair_by_dependencies_or_by_place():
    keys = [zero(1, (5, "nsubj")), zero(2, (5, "obj"))]
    responses = [zero(2, (5, "nsubj")), zero(3, (5, "obj"))]
    assert partners(keys, responses, zeros="dependent") == [0, 1]
    assert partners(keys, responses, zeros="linear") == [1, None]


def test_a_zero_without_dependencies_pairs_by_place():
    assert partners([zero(1), zero(2, (5, "obj"))], [zero(1, (4, "obj")), zero(3)], zeros="dependent") == [
        0,
        None,
    ]


def test_the_score_for_anaphoric_zeros():
    ann, bob = words(0, 1), words(1, 2)
    key = [[ann, zero(3), zero(4), zero(5), zero(6)], [bob], [zero(7), words(9, 10)]]
    # 3 is right, 4 has a wrong link, 5 opens a cluster and 6 is missed; 7 is no anaphor and 8 no zero.
    response = [[ann, zero(3), zero(7), zero(8)], [bob, zero(4)], [zero(5), words(9, 10)]]
    assert match(key, response, Policy(zeros="linear")).anaphoric_zeros() == Score(1, 4, 1, 4)
