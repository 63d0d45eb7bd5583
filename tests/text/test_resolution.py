import json
import pickle
import re

from corefrl import Mention, Resolution, rewrite

TEXT = "<b>Al</b> \x1b[2J saw his dog. It ran."
SPANS = [[(3, 5), (19, 22)], [(19, 26), (28, 30)]]
RESULT = Resolution(
    TEXT,
    "en",
    [[Mention(*a, TEXT[slice(*a)], None, 0.5), Mention(*b, TEXT[slice(*b)], a, 0.75)] for a, b in SPANS],
)


def test_a_result_survives_pickling():
    copy = pickle.loads(pickle.dumps(RESULT))
    assert copy == RESULT
    assert copy.resolved_text.endswith("saw Al's dog. Al's dog ran.")


def test_a_results_clusters_can_be_given_to_rewrite():
    assert rewrite(TEXT, RESULT.clusters) == RESULT.resolved_text != TEXT


def test_the_dictionary_is_plain_json():
    plain = RESULT.to_dict()
    assert json.loads(json.dumps(plain)) == plain
    assert list(plain) == ["text", "clusters", "zeros", "resolved_text"]
    assert plain["clusters"][0][1] == {
        "start": 19,
        "end": 22,
        "text": "his",
        "antecedent": [3, 5],
        "score": 0.75,
    }


def test_a_terminal_gets_labels_and_no_control_codes():
    drawn = RESULT.__rich__()
    assert drawn.plain == "<b>Al[1]</b> [2J saw his[1] dog[2]. It[2] ran."
    colours = {drawn.plain[span.start : span.end]: span.style for span in drawn.spans}
    assert colours["Al"] == colours["his"] != colours[" dog"] == colours["It"]


def test_a_notebook_gets_the_text_as_text():
    page = RESULT._repr_html_()
    assert set(re.findall(r"</?(\w+)", page)) == {"div", "span", "sub"}
    assert "&lt;b&gt;" in page
