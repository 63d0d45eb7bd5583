import pytest

from corefrl.corpora.rewrite import convert
from corefrl.document import Gap


def dialogue(*turns):
    return convert("d", "\t\t".join(turns))


def test_an_inserted_phrase_makes_a_gap_with_every_occurrence_in_earlier_turns():
    document = dialogue("买 梨吗", "梨很甜", "梨 呢我要两个", "梨 呢我要两个梨")
    assert document.sentences == (tuple("买梨吗"), tuple("梨很甜"), tuple("梨呢我要两个"))
    assert document.gaps == (Gap(12, ((1, 2), (3, 4))),)


def test_the_first_position_that_fits_is_taken():
    assert dialogue("海南热吗", "热", "去海边", "去海南海边").gaps == (Gap(6, ((0, 2),)),)
    assert dialogue("南海热吗", "热", "去海边", "去海南海边").gaps == (Gap(7, ((0, 2),)),)
    assert dialogue("海南", "南海", "去海边", "去海南海边").gaps == (Gap(5, ((0, 2),)),)


@pytest.mark.parametrize("rewritten", ["它甜吗", "梨子甜吗", "它甜吗桃", "梨它甜吗梨"])
def test_other_rewrites_give_no_document(rewritten):
    assert dialogue("买梨子", "好", "它甜吗", rewritten) is None
