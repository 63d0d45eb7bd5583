"""The page in a headless Chromium. A view is chosen through the URL's fragment."""

import json
import os
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest

from corefrl import corpora, formats, metrics
from corefrl.document import Document, Span

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --enable-logging=stderr --dump-dom"
)
WORDS = (("Ada", "met", "Bo", "."), ("She", "thanked", "him", "."), ("It", "rained", "on", "her"))
KEY = [[0, 4, 11], [2, 6]]


class Dom(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.builder = TreeBuilder()
        self.feed(html)
        self.root = self.builder.close()

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, dict(attributes))
        if tag in ("meta", "input"):
            self.builder.end(tag)

    def handle_endtag(self, tag):
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


def select(node, *classes):
    return [each for each in node.iter() if {*classes} <= {*each.get("class", "").split()}]


def texts(nodes):
    return ["".join(node.itertext()) for node in nodes]


@pytest.fixture
def browse(tmp_path):
    """The page as its script leaves it. Any complaint of the script or of the security policy fails."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")

    def browse(fragment=""):
        as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        url = f"{(tmp_path / 'page.html').as_uri()}#{fragment}"
        arguments = [CHROMIUM, *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}", url]
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8", timeout=120, check=True)
        assert ":CONSOLE" not in done.stderr
        return Dom(done.stdout).root

    return browse


@pytest.fixture
def page(command, tmp_path):
    """Writes the page for responses whose mentions are single words."""

    def page(*responses, sentences=WORDS, name="d", **more):
        arguments = []
        for i, clusters in enumerate([KEY, *responses]):
            spans = tuple(tuple(Span(at, at + 1) for at in cluster) for cluster in clusters)
            path = tmp_path / f"<i {i}>{{{{ 7 * 7 }}}}" if more else tmp_path / str(i)
            path.write_text(formats.dumps([Document(name, sentences, spans, **more)], "jsonl"))
            arguments += ["--response" if i else "--key", path]
        assert command("errors", *arguments, "--html", tmp_path / "page.html")[0] == 0
        return (tmp_path / "page.html").read_text()

    return page


def test_each_word_stands_once_however_many_errors_and_systems_there_are(page):
    html = page([[0, 6, 8], [2], [4, 11]], [[0, 2]])
    assert [html.count(word) for word in ("Ada", "thanked", "://")] == [1, 1, 0]


def test_the_costliest_error_is_shown_first_with_both_its_clusters(page, browse):
    def b3(response):
        return 100 * metrics.score([KEY], [response], singletons="drop").b3.f1

    response = [[0, 6, 8], [2], [4, 11]]
    page(response)
    dom = browse()
    assert texts(select(dom, "case")) == [
        f"himWL→ Ada{b3([[0, 8], [2, 6], [4, 11]]) - b3(response):.2f}",
        f"ItFA→ him{b3([[0, 6], [4, 11]]) - b3(response):.2f}",
        f"SheFNno antecedent{b3([[0, 4, 6, 8, 11]]) - b3(response):.2f}",
    ]
    (text,) = select(dom, "text")
    assert texts(text) == ["Ada met Bo.", "She thanked him.", "It rained on her"]
    marked = [texts(select(text, mark)) for mark in ("focus", "key", "response")]
    assert marked == [["him"], ["Bo", "him"], ["Ada", "him", "It"]]
    assert len(select(dom, "curve")) == 3


@pytest.mark.parametrize(
    ("fragment", "mentions"),
    [
        ("error=FA", ["It"]),
        ("error=missed", ["her"]),
        ("search=ada&class=pronoun&distance=1", ["him"]),
        ("class=name&at=9-9", []),
    ],
)
def test_filters_choose_the_errors(fragment, mentions, page, browse):
    page([[0, 6, 8], [2], [4]])
    assert texts(select(case, "taken")[0] for case in select(browse(fragment), "case")) == mentions


def test_two_systems_stand_side_by_side(page, browse):
    page([[0, 4, 8], [2]], [[0, 11], [2, 4], [6]])
    dom = browse("change=fixed")
    assert texts(tile.find(".//strong") for tile in select(dom, "tile")[-3:]) == ["1", "2", "1"]
    assert len(select(dom, "case")) == 1
    assert [texts(select(text, "response")) for text in select(dom, "text")] == [
        ["Ada", "She", "It"],
        ["Bo", "She"],
    ]


def test_markup_in_a_corpus_stays_text(page, browse):
    image, script = (
        '<img/src=x/onerror="document.body.remove()">',
        "</script><script>document.write(1)</script>",
    )
    words = (script, "<!--<script>", image, "{{7*7}}", "{%raw%}", "&amp;", image, "${1}", *"abcd")
    page([[0, 6, 8], [2], [4, 11]], sentences=(words,), name=script, genre=image, speakers=(image,))
    dom = browse()
    assert texts(select(dom, "text")) == [image + " ".join(words)]
    assert "<i 0>{{ 7 * 7 }}" in dom.findtext(".//h1")
    assert dom.findtext(".//h2/span/..[small]/small") == script
    assert [len(dom.findall(f".//{tag}")) for tag in ("img", "i", "script")] == [0, 0, 2]


def test_a_zero_is_drawn_at_its_gap_with_the_policys_steps_in_order(command, runs, browse, tmp_path):
    keys = corpora.find("sample-zh").load("dev")
    flags = "--data", "sample-zh", "--gold-gaps", "--gold-mentions", "--html", tmp_path / "page.html"
    assert command("errors", runs["zp"], *flags)[0] == 0
    data = json.loads(Dom((tmp_path / "page.html").read_text()).root.findtext(".//script"))
    key = next(key for key in keys if key.id == data["documents"][0]["id"])
    gap = [gap for gap in key.gaps if gap.antecedents][-1]
    steps = data["systems"][0]["responses"][0]["steps"][str(gap.position)]
    spans = [Span(*step[0]) for step in steps]
    assert spans == sorted(spans)

    dom = browse(f"at=0-{gap.position}-{gap.position}")
    (text,) = select(dom, "text")
    (focus,) = select(text, "gap", "focus")
    focus.text = "□"
    for speaker in text.iter("small"):
        speaker.text = ""
    before = "".join(text.itertext()).partition("□")[0]
    assert before.replace("∅", "").replace(" ", "") == "".join(key.words[: gap.position])
    rows = [texts(row) for row in select(dom, "steps")[0].iter("tr")][1:]
    assert [[name, float(shown), *rest] for name, shown, *rest in rows] == [
        [
            f"{i}\u2002{key.text(span)}",
            pytest.approx(probability, abs=0.0051),
            "accepted" if probability > 0.5 else "refused",
            "right" if span in gap.antecedents else "wrong",
        ]
        for i, (span, (_, probability, *_)) in enumerate(zip(spans, steps, strict=True), 1)
    ]
