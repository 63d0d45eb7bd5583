import json
from dataclasses import replace

import pytest

from corefrl import formats
from corefrl.document import Document, Gap, Span
from corefrl.exceptions import InputError

FIELDS = {"doc_key": "tc/call_0", "sentences": [["小", "王", "来", "了"], ["走", "了"]]}
PIECES = {
    "sentences": [["[CLS]", "Os", "##wald", "ran", "[SEP]"], ["[CLS]", "He", "fell", "[SEP]"]],
    "subtoken_map": [0, 0, 0, 1, 1, 1, 2, 3, 3],
    "sentence_map": [0, 0, 0, 0, 1, 1, 1, 1, 1],
    "clusters": [[[1, 2], [6, 6]]],
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def read(path, fields):
    path.write_text(json.dumps(fields))
    return formats.read(path)[0]


def test_every_field(path):
    zeros = [{"position": 4, "antecedents": [[0, 1]]}, {"position": 6, "antecedents": []}]
    extra = {
        "clusters": [[], [[0, 1]]],
        "zeros": zeros,
        "noun_phrases": [[1, 1]],
        "speakers": ["A", ["-", "-"]],
    }
    assert read(path, FIELDS | extra) == Document(
        "tc/call_0",
        (("小", "王", "来", "了"), ("走", "了")),
        clusters=((Span(0, 2),),),
        gaps=(Gap(4, (Span(0, 2),)), Gap(6)),
        speakers=("A", ""),
        genre="tc",
        noun_phrases=(Span(1, 2),),
    )


def test_word_pieces_are_joined_and_written_back_as_pieces(path):
    document = read(path, PIECES)
    assert (document.sentences, document.clusters) == (
        (("Oswald", "ran"), ("He", "fell")),
        (((0, 1), (2, 3)),),
    )
    text = formats.annotate(path, [replace(document, clusters=((Span(0, 2), Span(3, 4)),))])
    assert json.loads(text) == PIECES | {"clusters": [[[1, 3], [7, 7]]]}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"clusters" :[ [[0,0]] ] ,', '"clusters" :[[[1, 1]]] ,'),
        (
            '"clusters":null,"predicted_clusters":[],',
            '"clusters":[[[1, 1]]],"predicted_clusters":[[[1, 1]]],',
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*predicted_clusters")
def test_annotate_leaves_the_other_fields_as_typed(path, before, after):
    line = ' {"x":{"clusters":1.50},%s"sentences":[["\\u00e9","}"]] } \n'
    path.write_text(line % before)
    document = replace(formats.read(path)[0], clusters=((Span(1, 2),),))
    assert formats.annotate(path, [document]) == line % after


def test_annotate_adds_missing_fields_at_the_end(path):
    document = replace(read(path, {"sentences": [["a"]]}), gaps=(Gap(1),))
    added = '"clusters": [], "zeros": [{"position": 1, "antecedents": []}]'
    assert formats.annotate(path, [document]) == f'{{"sentences": [["a"]], {added}}}\n'


def test_an_array_of_documents_is_named_as_the_cause(path):
    path.write_text(json.dumps([FIELDS], indent=2))
    with pytest.raises(InputError, match=":1: a JSON array"):
        formats.read(path)


def test_deep_nesting_is_refused(path):
    path.write_text('{"sentences": ' + "[" * 100_000)
    with pytest.raises(InputError, match=":1: the JSON is nested too deeply"):
        formats.read(path)


def test_unread_predictions_get_a_warning(path):
    with pytest.warns(UserWarning, match="predicted_clusters"):
        read(path, FIELDS | {"predicted_clusters": []})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": "Hi"}, 'no "sentences"'),
        ({"sentences": ["Hi there"]}, "lists of words"),
        ({"sentences": [["\ud800"]]}, "surrogate"),
        ({"sentences": PIECES["sentences"]}, "subtoken_map"),
        (PIECES | {"subtoken_map": [0]}, "each of the 9 word pieces"),
        (PIECES | {"clusters": [[[0, 1]]]}, "special token"),
        (FIELDS | {"clusters": [[[5, 6]]]}, r"span \[5, 6\] does not lie within the document's 6"),
        (FIELDS | {"clusters": [[0, 1]]}, "0 is not a span"),
        (FIELDS | {"speakers": ["A"]}, "does not fit"),
        (FIELDS | {"zeros": [{"position": 7}]}, "Use 0 to 6"),
        (FIELDS | {"zeros": [{"position": 1, "antecedents": [[0, 1]]}]}, "does not precede"),
    ],
)
def test_faults_are_located(path, fields, message):
    with pytest.raises(InputError, match=f"data:1: .*{message}"):
        read(path, fields)
