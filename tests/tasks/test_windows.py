import pytest

from corefrl.document import Document, Span
from corefrl.tasks import windows
from corefrl.tasks.coref.stitching import stitch
from corefrl.tasks.links import Link, clusters

TEXT = "Ada came . Rain fell . She sat . She slept . The rain ended . Rain fell . Ada woke . She left ."
DOCUMENT = Document("d", tuple((*sentence.split(), ".") for sentence in TEXT.split(".")[:-1]))


@pytest.fixture(autouse=True)
def small_windows(monkeypatch):
    monkeypatch.setattr(windows, "WINDOW", 9)
    monkeypatch.setattr(windows, "OVERLAP", 3)


def rank(window):
    """Every capitalised word is a mention, and "She" takes the latest "Ada" or "She" in the window."""
    links, latest = [], None
    for i, word in enumerate(DOCUMENT.words[slice(*window.read)]):
        if word in ("Ada", "She", "Rain"):
            links.append(Link(Span(i, i + 1), latest if word == "She" else None, 0.8, True))
            latest = latest if word == "Rain" else Span(i, i + 1)
    return links


def test_windows_begin_with_the_last_sentences_of_the_one_before():
    assert list(windows.windows(DOCUMENT)) == [((0, 9), 0), ((6, 16), 9), ((16 - 3, 25), 16)]


def test_a_part_of_a_name_is_not_joined():
    document = Document("d", (("Dr", "Oh", "came"), ("Dr", "Oh", "left")))
    local = [Link(Span(0, 2), None, 1, True), Link(Span(1, 2), None, 1, True)]
    ranked = [(windows.Window(Span(start, start + 3), start), local) for start in (0, 3)]
    assert clusters(stitch(document, ranked), singletons=False) == (((0, 2), (3, 5)),)


def test_an_entity_carries_through_the_overlap_and_by_its_name():
    links = stitch(DOCUMENT, [(window, rank(window)) for window in windows.windows(DOCUMENT)])
    assert [[span.start for span in cluster] for cluster in clusters(links, singletons=False)] == [
        [0, 6, 9, 19, 22]
    ]
