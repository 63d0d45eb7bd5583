import json

import pytest

from corefrl import formats
from corefrl.formats.scoring import score_files
from corefrl.metrics import Score

KEY = """\
1   The    _ DET  _ _ 3 det   _ Entity=(e1--4
1.1 _      _ _    _ _ _ _     3:dep _
2   old    _ ADJ  _ _ 3 amod  _ _
3   miller _ NOUN _ _ 4 nsubj _ Entity=e1)
4   left   _ VERB _ _ 0 root  _ _

0.1 _      _ PRON _ _ _ _     1:nsubj Entity=(e1--1)
1   Took   _ VERB _ _ 0 root  _ _
2   his    _ PRON _ _ 3 nmod  _ Entity=(e1--1)
3   hat    _ NOUN _ _ 1 obj   _ _
"""
WORDS = [["The", "old", "miller", "left"], ["Took", "his", "hat"]]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        if isinstance(content, dict):
            text = json.dumps({"doc_key": "mill", "sentences": WORDS} | content)
        else:
            rows = ("\t".join(line.split()) for line in content.split("\n"))
            text = "\n".join(["# newdoc id = mill", "# global.Entity = eid-etype-head-other", *rows])
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_a_moved_zero_is_found_by_its_dependencies(write):
    lines = KEY.split("\n")
    lines[6:8] = lines[7], lines[6].replace("0.1", "1.1")
    paths = write("key", KEY), write("response", "\n".join(lines))
    dependent, linear = (score_files(*paths, zeros=zeros)[0] for zeros in ("dependent", "linear"))
    assert (dependent.zeros, linear.zeros) == (Score(1, 1, 1, 1), Score(0, 1, 0, 1))
    assert "|repeats:corefud|zeros:dependent|" in dependent.signature


def test_an_empty_node_is_one_of_a_mentions_words(write):
    without = KEY.replace(KEY.split("\n")[1] + "\n", "").replace("e1--4", "e1--3")
    paths = write("key", KEY), write("response", without)
    assert [score_files(*paths, match=match)[0].mentions.recall for match in ("exact", "head")] == [2 / 3, 1]


def test_the_gaps_of_a_discontinuous_mention_are_not_part_of_it(write):
    pieces = KEY.replace("(e1--4", "(e1[1/2]--2)").replace("=e1)", "=(e1[2/2]--2)")
    paths = write("key", pieces), write("response", KEY)
    assert score_files(*paths, match="partial")[0].mentions.recall == 2 / 3
    assert score_files(*reversed(paths), match="partial")[0].mentions.recall == 1


@pytest.mark.parametrize(("first", "match", "found"), [(0, "exact", 3), (1, "exact", 2), (1, "head", 3)])
def test_another_format_is_scored_by_position_with_the_keys_heads(write, first, match, found):
    zeros = [{"position": 4, "antecedents": [[first, 2]]}]
    response = write("response", {"clusters": [[[first, 2], [5, 5]]], "zeros": zeros})
    scores = score_files(write("key", KEY), response, match=match)[0]
    assert scores.mentions == Score(found, 3, found, 3)
    assert "zeros:linear" in scores.signature


def test_a_format_without_zeros_gets_a_warning(write, tmp_path):
    key = write("key", KEY)
    (tmp_path / "response").write_text(formats.dumps(formats.read(key), "conll"))
    with pytest.warns(UserWarning, match="response: CoNLL-2012 has no zeros"):
        assert score_files(key, tmp_path / "response")[0].mentions == Score(2, 3, 2, 2)


def test_mentions_without_heads_get_a_warning(write):
    with pytest.warns(UserWarning, match="response: 1 mentions name no head"):
        scores = score_files(write("key", KEY), write("response", KEY.replace("e1--4", "e1")), match="head")[
            0
        ]
    assert scores.mentions.recall == 2 / 3


def test_a_response_is_read_from_predicted_clusters(write):
    gold = {"clusters": [[[0, 2], [5, 5]]]}
    response = write("response", gold | {"predicted_clusters": [[[0, 2], [6, 6]]]})
    assert score_files(write("key", gold), response)[0].mentions.f1 == 0.5


def test_a_span_in_two_clusters_stays_in_the_one_read_first(write, tmp_path):
    cells = ["(9", "(1)", "9)", "-", "-", "(1)|(9)", "-"]
    rows = (f"{word}\t{cell}" for word, cell in zip([*WORDS[0], *WORDS[1]], cells, strict=True))
    (tmp_path / "response").write_text("\n".join(["#begin document (mill)", *rows, "#end document"]))
    key = write("key", {"clusters": [[[0, 2], [5, 5]]]})
    assert score_files(key, tmp_path / "response")[0].muc == Score(1, 1, 1, 1)
