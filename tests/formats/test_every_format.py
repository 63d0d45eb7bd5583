import random
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefrl import formats
from corefrl.document import Document, Gap, Span
from corefrl.exceptions import InputError

DOCUMENT = Document(
    "nw/pier_3",
    (("Mrs Oda", "(", "她", ")"), ("#", "1", "_")),
    clusters=((Span(0, 1), Span(2, 3)), (Span(0, 4), Span(4, 6))),
    speakers=("Old Tom", ""),
    genre="nw",
)


@pytest.fixture(params=["jsonl", "conll", "conllu"], scope="module")
def format(request):
    return request.param


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("formats") / "DATA.TXT"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: "\n \n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    ],
)
def test_written_documents_read_back_however_saved(path, format, save):
    documents = [DOCUMENT, replace(DOCUMENT, id="plain name", genre="", clusters=())]
    path.write_bytes(save(formats.dumps(documents, format)).encode())
    assert formats.format_of(path) == format
    assert formats.read(path) == documents
    path.write_text(formats.annotate(path, documents))
    assert formats.read(path) == documents


def crosses(cluster):
    return any(a.start < b.start < a.end < b.end for a, b in combinations(sorted(cluster), 2))


spans = st.sampled_from([Span(*pair) for pair in combinations(range(8), 2)])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sets(spans, min_size=1, max_size=4).filter(lambda c: not crosses(c)), max_size=12))
def test_any_clusters_survive(path, format, clusters):
    document = replace(DOCUMENT, clusters=tuple(sorted(tuple(sorted(cluster)) for cluster in clusters)))
    path.write_text(formats.dumps([document], format))
    assert formats.read(path) == [document]


def test_brackets_warn_of_crossing_mentions_in_one_cluster():
    with pytest.warns(UserWarning, match="cross at word 1"):
        formats.dumps([replace(DOCUMENT, clusters=((Span(0, 3), Span(1, 4)),))], "conll")


@pytest.mark.parametrize("target", ["jsonl", "conllu"])
def test_gaps_survive(path, target):
    document = replace(
        DOCUMENT, gaps=(Gap(0), Gap(4, DOCUMENT.clusters[0]), Gap(4), Gap(7, DOCUMENT.clusters[1]))
    )
    path.write_text(formats.dumps([document], target))
    assert formats.read(path) == [document]


def test_a_folder_is_read_in_order(tmp_path, format):
    (tmp_path / "b").mkdir()
    for name in ("b/one", "a", ".hidden", "a.gold_skel"):
        (tmp_path / name).write_text(formats.dumps([replace(DOCUMENT, id=name)], format))
    (tmp_path / "README").write_text("Our corpus.")
    with pytest.warns(UserWarning, match="README: skipped"):
        assert [document.id for document in formats.read(tmp_path)] == ["a", "b/one"]


def test_a_repeated_id_is_refused(path, format):
    path.write_text(formats.dumps([DOCUMENT, DOCUMENT], format))
    with pytest.raises(InputError, match=r"'nw/pier_3' is also at .*:1\."):
        formats.read(path)


@pytest.mark.parametrize("text", ["", "\n", "Plain prose.", "# sent_id = 1"])
def test_a_file_with_no_document_is_refused(path, text):
    path.write_text(text)
    with pytest.raises(InputError, match="no document found"):
        formats.read(path)


def test_a_damaged_file_gives_a_result_or_a_located_message(path, format):
    text = formats.dumps([replace(DOCUMENT, gaps=(Gap(4, (Span(0, 1),)),))], format)
    generator = random.Random(0)
    for _ in range(300):
        start = generator.randrange(len(text))
        end = start + generator.choice([0, 1, 1, 5, 40, len(text)])
        path.write_text(text[:start] + generator.choice(["", *'()[]"-.|09#\t\n ']) + text[end:])
        try:
            documents = formats.read(path)
        except InputError as error:
            assert str(error).startswith(f"{path}:")
        else:
            path.write_text(formats.annotate(path, documents))
            assert [d.clusters for d in formats.read(path)] == [d.clusters for d in documents]
