import json
from dataclasses import replace
from itertools import product

import pytest

from corefrl import formats
from corefrl.cli import main
from corefrl.document import Document, Gap, Span

ADA, BO, SHE = Span(0, 1), Span(2, 3), Span(3, 4)
PLAIN = Document("a_0", (("Ada", "met", "Bo"), ("She", "waved", "left")), ((ADA, SHE), (BO,)))
WITH_ZERO = replace(PLAIN, gaps=(Gap(5, (ADA, SHE)),))
FORMATS = ["jsonl", "conll", "conllu"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, command, *arguments):
        (tmp_path / "data").write_text(text)
        with pytest.raises(SystemExit) as stop:
            main(["data", command, "data", *arguments])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(("format", "zeros"), [("jsonl", 1), ("conllu", 1), ("conll", 0)])
def test_check_counts(run, format, zeros):
    code, out, _ = run(formats.dumps([WITH_ZERO], format), "check", "--json")
    counts = {
        "documents": 1,
        "sentences": 2,
        "words": 6,
        "mentions": 3 + zeros,
        "clusters": 2,
        "singletons": 1,
    }
    assert (code, json.loads(out)) == (0, counts | {"zeros": zeros, "problems": []})


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            "Notes\n#begin document (a)\nd 0 0 a (1\nd 0 1 b 2)\nd 0 2 c (?)\nd 0\nd 0 4 e -\nd 0 5 f -\n"
            "#end document\n#begin document (a)\nd 0 0 a -\n",
            [1, 3, 4, 5, 6, 10, 10],
        ),
        (
            "# global.Entity = eid\n1 a _ _ _ _ 9 _ _ _\n2 b _\n3 c _ _ _ _ 0 _ _ Entity=e1)\n"
            "5 d _ _ _ _ 0 _ _ _\n6 e _ _ _ _ 0 _ _ Entity=?\n".replace(" ", "\t"),
            [2, 3, 4, 5, 6],
        ),
        ('{"sentences": [["a"]], "clusters": [[[0, 1], [0, 0], [3, 3]], 7]}\n{"sen\n\n[]\n', [1, 1, 1, 2, 4]),
    ],
)
def test_check_lists_every_error_with_its_line(run, text, lines):
    code, out, _ = run(text, "check")
    assert code == 2
    assert [int(line.split(":")[1]) for line in out.splitlines() if ": error: " in line] == lines


def test_check_warns_of_repeats(run):
    code, out, _ = run("#begin document (a)\na (1)|(1)\nb (1)|(2)\n#end document", "check")
    assert code == 0
    assert "data:2: warning: the mention that ends at line 2 is twice in cluster 1." in out
    assert "data:3: warning: the mention that ends at line 3 is in clusters 1 and 2." in out


@pytest.mark.parametrize(("source", "target"), list(product(FORMATS, FORMATS)))
def test_convert_between_any_two_formats(run, source, target):
    output = f"OUT.{target.upper()}"
    assert run(formats.dumps([PLAIN], source), "convert", output)[0] == 0
    assert (formats.format_of(output), formats.read(output)) == (target, [PLAIN])


def test_convert_says_what_is_left_out(run):
    text = formats.dumps([replace(WITH_ZERO, noun_phrases=(ADA, BO))], "jsonl").replace("{", '{"url": 0, ', 1)
    code, out, err = run(text, "convert", "--format", "conll")
    assert (code, out) == (0, formats.dumps([PLAIN], "conll"))
    lost = [line.partition("leaves out ")[2] for line in err.splitlines()]
    assert lost == ['"url" fields: 1.', "noun phrases: 2.", "zeros: 1."]


def test_convert_says_that_a_discontinuous_mention_is_filled_in(run):
    text = formats.dumps([PLAIN], "conllu").replace("d1.e1", "x[1/2]", 1).replace("d1.e2", "x[2/2]")
    assert "discontinuous mentions, which become one span: 1." in run(text, "convert", "out.jsonl")[2]
    assert run(text, "convert", "--format", "conllu") == (0, text, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["out.txt"], "Give --format"), (["data", "--format", "conll"], "also an input")],
)
def test_convert_refuses_a_doubtful_output(run, arguments, message):
    code, _, err = run(formats.dumps([PLAIN], "jsonl"), "convert", *arguments)
    assert code == 2
    assert message in err
