"""The manual's examples. Those that show the shipped models' answers run in tests/test_shipped.py."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import corefrl
from corefrl import corpora, formats
from corefrl.cli import app
from corefrl.objectives import OBJECTIVES
from corefrl.training import config

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("corefrl/shipped/*/*.md")])


def blocks(language):
    return [
        pytest.param(code, id=f"{page.relative_to(ROOT)}-{i}")
        for page in PAGES
        for i, code in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))
        if not code.startswith(">>>")
    ]


@pytest.fixture
def workplace(small, runs, tmp_path, monkeypatch):
    """A folder with the files that the examples name. Training is quick, and nothing is downloaded."""
    monkeypatch.chdir(tmp_path)
    configure = config.configure
    monkeypatch.setattr(config, "configure", lambda options: configure(small | options))
    monkeypatch.setitem(corpora.CORPORA, "ontogum", corpora.find("sample-en"))
    documents = corpora.find("sample-en").load("dev")
    for name in ("dev.conll", "new.conll", "old.conll", "dev.conllu", "key.conllu", "response.conllu"):
        Path(name).write_text(formats.dumps(documents, name.partition(".")[2]))
    before = dict(OBJECTIVES)
    yield tmp_path
    OBJECTIVES.clear()
    OBJECTIVES.update(before)


@pytest.mark.parametrize("code", blocks("python"))
def test_a_python_example_runs(code, workplace, runs):
    code = re.sub(r'(load|errors)\("en"', lambda call: f"{call[1]}({str(runs['coref'])!r}", code)
    if "__main__" in code:
        Path("example.py").write_text(code)
        subprocess.run([sys.executable, "example.py"], check=True)
    else:
        exec(code, {"corefrl": corefrl})


@pytest.mark.parametrize("session", blocks("console"))
def test_a_session_runs(session, workplace, command):
    for line in session.splitlines():
        program, *arguments = shlex.split(line.removeprefix("$ "))
        if program == "corefrl":
            assert command(*arguments)[0] == 0, line
        else:
            subprocess.run(line.removeprefix("$ "), shell=True, check=True)


@pytest.mark.parametrize("script", blocks("sh"))
def test_a_command_has_only_options_that_exist(script):
    """These need real corpora, or hours, so they are only parsed."""
    for line in re.findall(r"(?:^|\| |-m )corefrl (.*)", script.replace("\\\n", " "), re.MULTILINE):
        command, arguments = get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context("corefrl", arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(\S+?)\)", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                target
            )


def test_the_example_of_the_rewards_gives_what_it_shows():
    results = doctest.testfile(str(ROOT / "docs" / "methods.md"), module_relative=False)
    assert results.attempted
    assert not results.failed
