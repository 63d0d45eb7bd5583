from corefrl import metrics
from corefrl.document import Constituent, Document, Gap, Span
from corefrl.tasks.links import Link
from corefrl.tasks.windows import Window
from corefrl.tasks.zp.scoring import outcomes, total
from corefrl.tasks.zp.syntax import TAGS, Parse
from corefrl.tasks.zp.task import ZeroTask

A, B = Span(0, 1), Span(1, 2)


def with_gaps(*gaps):
    return Document("d", (tuple("abcdefgh"),), gaps=tuple(Gap(at, tuple(spans)) for at, *spans in gaps))


def test_each_zero_counts_once():
    key = with_gaps((2, A), (2, B), (3, A), (4,), (5, A))
    response = with_gaps((2, B), (3, B), (4, A), (5,), (6, A), (7,))
    found = list(outcomes(key, response))
    assert sorted((each.position, each.error.name) for each in found) == [
        (2, "FN"),
        (2, "NONE"),
        (3, "WL"),
        (4, "FA"),
        (5, "FN"),
        (6, "FA"),
    ]
    score = total(each.error for each in found)
    assert (score.recall, score.precision) == (1 / 4, 1 / 4)
    assert score == metrics.score_zeros(
        [{"2a": [A], 2: [B], 3: [A], 4: [], 5: [A]}], [{2: B, 3: B, 4: A, 6: A}]
    )


def test_a_zero_between_two_windows_is_taken_once_from_the_later():
    def everywhere(length, score):
        return [Link(Span(at, at), None, score, True) for at in range(length + 1)]

    linked = [(Window(Span(0, 4), 0), everywhere(4, 0.1)), (Window(Span(2, 8), 4), everywhere(6, 0.2))]
    stitched = ZeroTask.stitch(with_gaps(), linked)
    assert [(link.mention.start, link.score) for link in stitched] == list(enumerate([0.1] * 4 + [0.2] * 5))


def test_the_parse_tells_subjects_from_objects_and_finds_a_zeros_clause():
    phrases = "IP 0 5, IP 0 3, NP-SBJ 0 1, VP 1 3, NP-OBJ 2 3, IP 4 5, VP 4 5"
    constituents = tuple(Constituent(a, int(b), int(c)) for a, b, c in map(str.split, phrases.split(",")))
    parse = Parse(Document("d", (("他", "买", "书", "，", "走"),), constituents=constituents))
    subject, book, zero = map(parse.node, (Span(0, 1), Span(2, 3), Span(4, 4)))
    assert [each.facts[1 + TAGS.index("SBJ")] for each in (subject, book, zero)] == [True, False, False]
    assert [each.parent for each in (subject, book, zero)] == [("IP", 0, 3), ("VP", 1, 3), ("IP", 4, 5)]
