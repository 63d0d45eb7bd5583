"""The shipped models' answers. These tests skip where the model hub, and so the encoder, is out of reach."""

import doctest
from pathlib import Path

import pytest

import corefrl
from corefrl.checkpoint import SHIPPED, Model
from corefrl.document import Gap
from corefrl.tasks import windows

ROOT = Path(__file__).parent.parent


def resolver(name):
    model = Model.load(name)
    try:
        return corefrl.Resolver(model)
    except corefrl.InputError as error:
        pytest.skip(f"the encoder cannot be had: {error}")


@pytest.fixture(scope="module")
def en():
    return resolver("en")


@pytest.fixture(scope="module")
def zh():
    return resolver("zh")


def texts(result):
    return [[mention.text for mention in cluster] for cluster in result.clusters]


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("en", {"ontogum-permissive", "gum-permissive", "litbank", "synthetic-en"}),
        ("zh", {"synthetic-zh", "chats-zh", "duconv"}),
    ],
)
def test_it_is_small_pinned_and_trained_on_permissive_data_alone(name, allowed):
    model = Model.load(name)
    assert sum(path.stat().st_size for path in (SHIPPED / name).iterdir()) < 25e6
    assert len(model.encoder_settings.revision) == 40
    assert {corpus for task in model.tasks.values() for corpus in task.blueprint.corpora} == allowed


@pytest.mark.parametrize("page", ["README.md", "docs/resolving.md"])
def test_the_manuals_examples_give_what_they_show(page, en, zh):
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


@pytest.mark.parametrize(
    ("text", "zeros"),
    [
        ("小林买了一本书，看完以后送给了她的妹妹。", [(8, "小林")]),
        ("王芳养了一只猫，全身雪白。", [(8, "一只猫")]),
        ("🐝陳柏宇用\u00a0NoteKit 3.1\u00a0寫報告（共１２頁），\r\n寫完就睡了。", [(30, "陳柏宇")]),
        ("昨天，他去了北京。", []),
        ("", []),
    ],
)
def test_chinese_zeros_stand_at_the_start_of_their_clause(text, zeros, zh):
    assert [(zero.offset, zero.antecedent.text) for zero in zh.resolve(text).zeros] == zeros


def test_a_zero_is_an_empty_node_in_its_antecedents_cluster(zh, command, tmp_path):
    (tmp_path / "in").write_text("小林买了一本书，看完以后送给了她的妹妹。")
    (tmp_path / "out").write_text(command("predict", "zh", tmp_path / "in", "--format", "conllu")[1])
    (document,) = corefrl.read(tmp_path / "out")
    assert (document.clusters, document.gaps) == ((((0, 2), (15, 16)),), (Gap(8, ((0, 2),)),))
    assert "\n8.1\t" in (tmp_path / "out").read_text()


def test_chinese_names_and_zeros_carry_across_windows(zh, monkeypatch):
    monkeypatch.setattr(windows, "WINDOW", 60)
    monkeypatch.setattr(windows, "OVERLAP", 20)
    text = "沈雨桐五月出海了。" + "外面下了一阵雨。" * 30 + "后来沈雨桐回到家，倒头就睡了。"
    result = zh.resolve(text)
    assert ["沈雨桐", "沈雨桐"] in texts(result)
    assert (result.zeros[-1].offset, result.zeros[-1].antecedent.text) == (text.index("倒"), "沈雨桐")
