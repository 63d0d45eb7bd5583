"""The shipped model's answers. These tests need its encoder, and skip where the model hub is out of reach."""

import doctest
from pathlib import Path

import pytest

import corefrl
from corefrl.checkpoint import SHIPPED, Model
from corefrl.tasks import windows

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def en():
    model = Model.load("en")
    try:
        return corefrl.Resolver(model)
    except corefrl.InputError as error:
        pytest.skip(f"the encoder cannot be had: {error}")


def texts(result):
    return [[mention.text for mention in cluster] for cluster in result.clusters]


def test_it_is_small_pinned_and_trained_on_permissive_data_alone():
    model = Model.load("en")
    assert sum(path.stat().st_size for path in (SHIPPED / "en").iterdir()) < 25e6
    assert len(model.encoder_settings.revision) == 40
    assert set(model.tasks["coref"].blueprint.corpora) == {
        "ontogum-permissive",
        "gum-permissive",
        "litbank",
        "synthetic-en",
    }


@pytest.mark.parametrize("page", ["README.md", "docs/resolving.md"])
def test_the_manuals_examples_give_what_they_show(page, en):
    results = doctest.testfile(str(ROOT / page), module_relative=False)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("text", ["", "Thanks", "Very slowly, then faster."])
def test_no_links_where_there_are_none(text, en):
    assert en.resolve(text).clusters == []


def test_special_tokens_and_emoji_are_ordinary_text(en):
    result = en.resolve("🐝 Omar typed </s> and <pad> into the form.\r\nHe then closed his\u00a0laptop.")
    assert ["Omar", "He", "his"] in texts(result)


def test_speakers_tell_one_i_from_another(en):
    text = "I sold my car.\nI kept my bike."
    assert texts(en.resolve(text, speakers=["Al", "Bo"])) == [["I", "my"], ["I", "my"]]
    assert texts(en.resolve(text, speakers=["Al", "Al"])) == [["I", "my", "I", "my"]]


def test_a_name_in_the_last_window_joins_its_first_mention(en, monkeypatch):
    monkeypatch.setattr(windows, "WINDOW", 60)
    monkeypatch.setattr(windows, "OVERLAP", 10)
    text = (
        "Ottoline Vance sailed in May. "
        + "Rain fell for a while. " * 50
        + "Then Ottoline Vance came home, and she slept."
    )
    assert ["Ottoline Vance", "Ottoline Vance", "she"] in texts(en.resolve(text))
