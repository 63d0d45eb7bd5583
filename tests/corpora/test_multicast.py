import pytest

from corefrl.corpora.multicast import Utterance, convert, syllables
from corefrl.document import Gap


def utterance(text, tier):
    """`tier` is pinyin words, each with `:referent` if it has one."""
    parts = [word.partition(":") for word in tier.split()]
    return Utterance("s", tuple(text), [word for word, _, _ in parts], [ref or "∅" for _, _, ref in parts])


@pytest.mark.parametrize(
    ("word", "count"),
    [
        ("nǚér", 2),
        ("liángshānbó", 3),
        ("xiǎoxué", 2),
        ("kuàiér", 2),
        ("=de", 1),
        ("g", 1),
        ("#", 0),
        ("ZERO", 0),
    ],
)
def test_a_word_has_a_syllable_for_each_character(word, count):
    assert len(syllables(word)) == count


def test_zeros_and_heads_land_on_their_characters():
    document = convert(
        "s",
        [
            utterance("听，女儿买书", "# ZERO tīng # nǚér:1 mǎi shū:2"),
            utterance("看了，她笑", "# ZERO:1 kàn le ZERO:2 # tā:1 xiào"),
        ],
    )
    assert "".join(document.words) == "听，女儿买书看了，她笑"
    assert document.clusters == (((2, 4), (9, 10)), ((5, 6),))
    assert document.gaps == (Gap(0), Gap(6, ((2, 4),)), Gap(8, ((5, 6),)))


def test_tiers_that_differ_are_aligned_by_the_readings_of_other_utterances():
    told = [utterance("她买书", "tā mǎi shū"), utterance("呃她买书", "tā:1 mǎi mǎi mǎi shū:2")]
    assert convert("s", told).clusters == (((4, 5),), ((6, 7),))
