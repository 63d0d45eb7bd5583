import pytest

from corefrl import corpora
from corefrl.corpora import bundled
from corefrl.document import Document, Gap
from corefrl.exceptions import InputError


@pytest.fixture
def parse(tmp_path):
    def parse(text, lang):
        (tmp_path / "s.txt").write_text(text, encoding="utf-8")
        return list(bundled.parse(tmp_path / "s.txt", lang))

    return parse


def test_english_mentions_nest_and_singletons_stay(parse):
    words = (("Mara", "lost", "her", "keys", "."), ("Oh", "!"))
    clusters = (((0, 1), (2, 3)), ((2, 4),))
    assert parse(
        "# a news dev\n[1 Mara] lost [2 [1 her] keys] .\nTom\tOh !\n\n\n# b tale train\nHi", "en"
    ) == [
        ("dev", Document("a", words, clusters, speakers=("", "Tom"), genre="news")),
        ("train", Document("b", (("Hi",),), genre="tale")),
    ]


def test_a_zero_has_only_earlier_mentions_as_antecedents(parse):
    [(_, document)] = parse("# a chat dev\n[2 ∅]看，[1 小王]买了iPhone15。\n[1 ∅]说[1 他]累[3 ∅]", "zh")
    assert document.sentences[0] == ("看", "，", "小", "王", "买", "了", "iPhone15", "。")
    assert document.gaps == (Gap(0), Gap(8, ((2, 4),)), Gap(11))
    assert document.clusters == (((2, 4), (9, 10)),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# a news dev\n[1 Mara", ":2: a mention of entity 1 is not closed"),
        ("# a news dev\nMara]", ":2: stray"),
        ("# a news dev\n[Mara]", ":2: stray"),
        ("# a news dev\n∅ left", ":2: stray"),
        ("\nMara left", ":2: the document has no header"),
    ],
)
def test_bad_markup_is_named_by_line(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text, "en")


@pytest.mark.parametrize("name", ["sample-en", "sample-zh"])
def test_the_sample_has_no_duplicate_document(name):
    documents = [document for split in ("train", "dev") for document in corpora.find(name).load(split)]
    assert len({d.id for d in documents}) == len({d.words for d in documents}) == len(documents) > 0


@pytest.mark.parametrize("split", ["train", "dev"])
@pytest.mark.parametrize("name", ["sample-en", "sample-zh"])
def test_both_splits_of_the_sample_serve_its_tasks(name, split):
    documents = corpora.find(name).load(split)
    assert any(len(cluster) > 1 for document in documents for cluster in document.clusters)
    assert any(gap.antecedents for document in documents for gap in document.gaps) == (name == "sample-zh")
