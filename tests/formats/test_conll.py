from dataclasses import replace

import pytest

from corefrl import formats
from corefrl.document import Span
from corefrl.exceptions import InputError

ONTONOTES = """\
#begin document (bc/show/00/show_01); part 002
bc/show/00/show_01  2  0  Her    PRP$  (TOP(S(NP*  -  -  -  Host  *  (ARG0*  (1|(2)
bc/show/00/show_01  2  1  cat    NN    *)          -  -  -  Host  *  *)      1)
bc/show/00/show_01  2  2  slept  VBD   (VP*)))     -  -  -  Host  *  (V*)    -

bc/show/00/show_01  2  0  It     PRP   (TOP(NP*))  -  -  -  -     *  (1)

#end document
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def read(path, *rows):
    path.write_text("\n".join(["#begin document (d); part 0", *rows, "#end document"]))
    return formats.read(path)[0]


def test_ontonotes_columns(path):
    path.write_text(ONTONOTES)
    (document,) = formats.read(path)
    assert (document.id, document.genre, document.speakers) == ("bc/show/00/show_01_2", "bc", ("Host", ""))
    assert document.sentences == (("Her", "cat", "slept"), ("It",))
    assert document.clusters == (((0, 1),), ((0, 2), (3, 4)))
    assert document.noun_phrases == ((0, 1), (0, 2), (3, 4))
    first = (("TOP", 0, 3), ("S", 0, 3), ("NP", 0, 2), ("VP", 2, 3))
    assert document.constituents == (*first, ("TOP", 3, 4), ("NP", 3, 4))


def test_names_are_noun_phrases_and_dates_are_not(path):
    document = read(
        path,
        "d 0 0 New NNP (TOP(NP* - - - - (GPE* -",
        "d 0 1 York NNP * - - - - *) -",
        "d 0 2 Monday NNP * - - - - (DATE) -",
        "d 0 3 Acme NNP * - - - - (ORG) -",
        "d 0 4 sale NN *)) - - - - * -",
    )
    assert document.noun_phrases == ((0, 2), (0, 5), (3, 4))


def test_coreference_in_the_eleventh_column_is_no_name(path):
    assert read(path, "d 0 0 Go VB (TOP(VP*)) - - - - (1)").noun_phrases == ()


@pytest.mark.parametrize(
    "row",
    [
        "{word}\t{cell}",
        "0 {word} {cell}",
        "d 0 {word} {cell}",
        "d\t0\t0\t{word}\t{cell}\t",
        "d 0  0 {word}\t{cell}",
        "d\t0\t0\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\t{cell}",
        "d\t0\t0\t{word}\tNN\t{cell}",
        "d 0 0 {word} na na na na na na na na na {cell}",
    ],
)
@pytest.mark.parametrize("nothing", ["-", "_"])
def test_any_column_count(path, row, nothing):
    cells = {"(": "(7", "#": nothing, "(1)": "7)", ")": nothing}
    document = read(path, *(row.format(word=word, cell=cell) for word, cell in cells.items()))
    assert (document.sentences, document.clusters, document.speakers) == ((tuple(cells),), (((0, 3),),), ())


@pytest.mark.parametrize("ending", ["\t", ""])
def test_an_empty_last_cell_is_no_mention(path, ending):
    document = read(path, "d\t0\t0\tNew York\t(0)", f"d\t0\t1\t({ending}", f"d\t0\t2\t1){ending}")
    assert (document.words, document.clusters) == (("New York", "(", "1)"), (((0, 1),),))


@pytest.mark.parametrize("rest", ["", " NN", " NN * - - - Host *", "\t_\t_\t"])
def test_a_file_without_coreference_can_be_annotated(path, rest):
    document = read(path, f"d 0 0 Ada{rest}", f"d 0 1 sang{rest}")
    assert (document.words, document.clusters) == (("Ada", "sang"), ())
    linked = replace(document, clusters=((Span(0, 1),),))
    path.write_text(formats.annotate(path, [linked]))
    assert formats.read(path) == [linked]


def test_annotate_changes_only_the_last_column(path):
    path.write_text(ONTONOTES)
    documents = [replace(formats.read(path)[0], clusters=((Span(0, 1), Span(3, 4)),))]
    expected = ONTONOTES.replace("(1|(2)", "(0)").replace(" 1)", " -").replace("(1)", "(0)")
    assert formats.annotate(path, documents) == expected


@pytest.mark.parametrize("nothing", ["", "_", "-"])
def test_annotate_keeps_the_mark_for_no_mention(path, nothing):
    document = read(path, "d\t0\t0\tAda\t_\t(4)", f"d\t0\t1\tsang\t_\t{nothing}")
    lines = formats.annotate(path, [replace(document, clusters=((Span(1, 2),),))]).split("\n")
    assert lines[1:3] == [f"d\t0\t0\tAda\t_\t{nothing}", "d\t0\t1\tsang\t_\t(0)"]


def test_rows_may_differ_in_width(path):
    document = read(
        path, "d 0 0 Ada N * - - - Host " + "* " * 50 + "(1", "d 0 1 Lim N 1)", "", "d 0 0 Hi N -"
    )
    assert (document.clusters, document.speakers) == ((((0, 2),),), ("Host", ""))
    with pytest.raises(InputError, match=":3: column 4 has no word"):
        read(path, "d\t0\t0\tAda\t-", "d\t0\t1\t\t-")


def test_a_hash_in_the_first_column_is_a_word_unless_it_opens_a_comment(path):
    assert read(path, "# (1", "# a comment", "# 2", "#\t-", "five 1)").words == ("#", "#", "five")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" 1)", " -", r":2: '\(1' opens a mention that is never closed"),
        ("(1|(2)", "(2)", r":3: '1\)' closes a mention that was never opened"),
        ("(1|(2)", "(1,(2)", r":2: '\(1,\(2\)' in the last column"),
        ("#end document", "", ":1: this document has no '#end document'"),
        ("#begin", "Notes\n#begin", ":1: text outside a document"),
    ],
)
def test_faults_are_located(path, old, new, message):
    path.write_text(ONTONOTES.replace(old, new))
    with pytest.raises(InputError, match=message):
        formats.read(path)


def test_a_speaker_before_na_columns_may_hold_spaces(path):
    assert read(path, "d 0 0 好 na na na na na Mrs Oda na na na -").speakers == ("Mrs Oda",)
