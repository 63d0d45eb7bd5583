import pytest

from corefrl.corpora import duconv
from corefrl.document import Gap

CONTEXT = "agent human 小 王 来 了 ， 小王 真 早 agent"


def dialogue(turn, predicates, subject):
    """CONTEXT and one more turn, whose predicates have the words at `subject` as their ARG0."""
    words = f"{CONTEXT} {turn}".split()
    roles = ["O"] * len(words)
    for index in subject:
        roles[index] = "B-ARG0" if index == subject[0] else "I-ARG0"
    lines = [f"7|||{words.index(word)}|||{' '.join(words)}|||0|||{' '.join(roles)}" for word in predicates]
    return duconv.convert("d", duconv.parse("\n".join(lines))["7"])


def test_a_clause_gets_one_gap_at_its_start_with_every_earlier_equal_string():
    document = dialogue("我 知道 ， 刚 下车 进门 找 小王", ["下车", "进门"], [2, 3])
    assert document.sentences == (tuple("小王来了，小王真早"), tuple("我知道，刚下车进门找小王"))
    assert document.speakers == ("human", "agent")
    assert document.gaps == (Gap(13, ((0, 2), (5, 7))),)


@pytest.mark.parametrize(
    ("turn", "subject"),
    [("他 刚 下车", [7]), ("这位 刚 下车", [7]), ("刚 下车", [1]), ("老李 ， 下车", [11]), ("刚 下车", [])],
    ids=["pronoun", "demonstrative", "speaker", "same turn", "no subject"],
)
def test_other_predicates_give_no_gap(turn, subject):
    assert dialogue(turn, ["下车"], subject).gaps == ()
