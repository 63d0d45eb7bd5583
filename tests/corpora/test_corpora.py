from pathlib import Path

import pytest

from corefrl import corpora
from corefrl.exceptions import InputError

MIRROR = Path(__file__).parents[3] / "shared/mirror"


@pytest.fixture
def home(tmp_path, monkeypatch):
    if not MIRROR.is_dir():
        pytest.skip("the corpora are not at ../shared/mirror")
    monkeypatch.setenv("COREFRL_MIRROR", str(MIRROR))
    monkeypatch.setenv("COREFRL_HOME", str(tmp_path))
    return tmp_path


def test_a_name_is_found_in_any_case():
    assert corpora.find("OntoGUM") is corpora.CORPORA["ontogum"]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'ontonotes'.*ontogum.*sample-zh"):
        corpora.find("ontonotes")


def test_a_missing_split_lists_the_others():
    with pytest.raises(InputError, match=r"no split 'test'.*train, dev"):
        corpora.find("sample-en").load("test")


@pytest.mark.parametrize(
    ("name", "anaphoric"),
    [("rewrite-zh", [7988, 982, 973]), ("duconv", [211, 53, 262]), ("multicast-zh", [393, 78, 160])],
)
def test_anaphoric_zeros_are_all_there_and_follow_their_antecedents(home, name, anaphoric):
    splits = [corpora.find(name).load(split) for split in ("train", "dev", "test")]
    gaps = [[gap for document in split for gap in document.gaps if gap.antecedents] for split in splits]
    assert list(map(len, gaps)) == anaphoric
    assert all(end <= gap.position for split in gaps for gap in split for _, end in gap.antecedents)
    ids = [document.id for split in splits for document in split]
    assert len(set(ids)) == len(ids)


@pytest.mark.parametrize(
    ("name", "split", "documents", "files"),
    [
        ("ontogum", "dev", 30, 31),
        ("gum", "test", 30, 31),
        ("litbank", "dev", 10, 11),
        ("mmc-zh", "dev", 33, 1),
    ],
)
def test_a_split_fetches_only_its_own_files(home, name, split, documents, files):
    loaded = corpora.find(name).load(split)
    assert len(loaded) == documents
    assert all(document.clusters and document.genre for document in loaded)
    assert sum(path.is_file() for path in home.rglob("*")) == files
