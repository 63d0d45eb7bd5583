from corefrl.document import Document, Gap, Span
from corefrl.excerpts import excerpt, parts

DOCUMENT = Document(
    "d",
    (tuple("ab"), tuple("cd"), tuple("efghij"), ("k",)),
    clusters=((Span(0, 1), Span(4, 5), Span(5, 7)), (Span(2, 3),)),
    gaps=(Gap(4, (Span(0, 1),)), Gap(7, (Span(0, 1), Span(4, 5))), Gap(11)),
    speakers=("A", "B", "C", "D"),
)


def test_parts_end_with_a_sentence_unless_it_is_too_long():
    assert list(parts(DOCUMENT, 5)) == [(0, 4), (4, 9), (9, 11)]


def test_an_excerpt_keeps_the_labels_within_it():
    assert excerpt(DOCUMENT, Span(4, 9)) == Document(
        "d", (tuple("efghi"),), ((Span(0, 1), Span(1, 3)),), (Gap(0), Gap(3, (Span(0, 1),))), ("C",)
    )


def test_each_gap_lies_in_one_part():
    assert [len(excerpt(DOCUMENT, part).gaps) for part in parts(DOCUMENT, 5)] == [0, 2, 1]
