import pytest

from corefrl import language
from corefrl.language import Kind


@pytest.mark.parametrize(
    ("mention", "kind"),
    [
        ("Her", Kind.SHE),
        ("us", Kind.WE),
        ("US", Kind.NAME),
        ("Mara Quill 's", Kind.NAME),
        ("the mayor of Lyon", Kind.DEFINITE),
        ("A dog", Kind.INDEFINITE),
        ("他 们", Kind.THEY),
        ("他们", Kind.THEY),
        ("这 本 书", Kind.DEFINITE),
        ("一本 书", Kind.INDEFINITE),
        ("", Kind.ZERO),
    ],
)
def test_kinds(mention, kind):
    assert language.kind(mention.split()) == kind


def test_chinese_terms_do_not_depend_on_segmentation():
    assert (
        language.terms(["她的", "iPad", "电脑"])
        == language.terms([*"她的", "iPad", *"电脑"])
        == [*"她的", "ipad", *"电脑"]
    )


def test_words_are_joined_with_spaces_except_in_chinese():
    assert language.join(["Lumo", "X2", "的", "电池"]) == "Lumo X2的电池"


def test_the_language_is_that_of_most_words():
    assert language.detect(["他", "用", "iPad", "。"]) == "zh"
    assert language.detect(["She", "wrote", "好", "."]) == "en"


def test_quotations_are_numbered():
    words = ['"', "Go", '"', "he", "said", "“", "No", "”", "."]
    assert list(language.quotations(words)) == [1, 1, 0, 0, 0, 2, 2, 0, 0]


@pytest.mark.parametrize(
    ("text", "is_name"),
    [
        ("陈柏宇", True),
        ("老周", True),
        ("哈利·波特", True),
        ("方法", False),
        ("张三的", False),
        ("妹妹", False),
    ],
)
def test_chinese_names_are_told_by_their_surname(text, is_name):
    assert (language.kind(list(text)) == language.Kind.NAME) == is_name
