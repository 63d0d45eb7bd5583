"""OntoNotes 5.0, from the user's own copy, with the splits of CoNLL-2012 and of Yin et al. (2018)."""

import os
import random
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from corefrl import files, formats
from corefrl.corpora.corpus import Corpus
from corefrl.document import Constituent, Document, Span
from corefrl.exceptions import InputError
from corefrl.formats.trees import is_noun_phrase

LANGUAGES = ("english", "chinese", "arabic")
SPLITS = {"train": "train", "development": "dev", "dev": "dev", "test": "test", "conll-2012-test": "test"}
ENDING = re.compile(r"(?:v(?P<version>\d+)_)?(?P<layer>gold|auto)_(?P<form>conll|skel)")
HEADER = re.compile(r"#begin document \((.+)\)")
SEED = 0

# Pradhan et al. (2012) count the parts, each of which is a document here.
PARTS = {
    "english": {"train": 2802, "dev": 343, "test": 348},
    "chinese": {"train": 1810, "dev": 252, "test": 218},
}
# Tables 1 and 3 of Yin et al., by the CoNLL-2012 split.
TEST_GENRES = {"nw": 84, "mz": 162, "wb": 284, "bn": 390, "bc": 510, "tc": 283}
ZEROS = {
    "train": {"files": 1391, "sentences": 36_487, "anaphoric zeros": 12_111},
    "dev": {"files": 172, "sentences": 6083, "anaphoric zeros": 1713}
    | {f"anaphoric zeros in {genre}": count for genre, count in TEST_GENRES.items()},
}


def read_coreference(language: str, split: str, folder: Path) -> list[Document]:
    paths = _split_files(folder, _walk(folder), language, split)
    worded = [path for path in paths if path.name.lower().endswith("_conll")]
    # A split's files may lie beside one that joins them, so a document counts once.
    documents = list(
        {each.id: each for path in _best_edition(worded) for each in formats.read(path)}.values()
    )
    if not documents or any(set(document.words) == {"[WORD]"} for document in documents):
        raise InputError(
            f"{folder}: the {split} files are skeletons, without words. Fill them from the LDC's release "
            "with CoNLL-2012's skeleton2conll.sh, which writes *_conll files beside them."
        )
    if not any(document.clusters for document in documents):
        raise InputError(
            f"{folder}: the {split} files hold no coreference. Add the *_gold_conll files; "
            "those of the test split come from conll-2012-test-key."
        )
    _compare(
        f"{folder}: {language} {split}", {"documents": len(documents)}, {"documents": PARTS[language][split]}
    )
    return documents


def read_zeros(split: str, folder: Path) -> list[Document]:
    listed = "dev" if split == "test" else "train"
    everything = _walk(folder)
    lists = _best_edition(_split_files(folder, everything, "chinese", listed))
    names = sorted({name for path in lists for name in HEADER.findall(files.read_text(path))})
    onf = {
        "/".join(path.with_suffix("").parts[-4:]): path
        for path in everything
        if path.suffix.lower() == ".onf" and _last(path, LANGUAGES) in ("chinese", None)
    }
    read = {name: _sections(name, onf[name]) for name in names if name in onf}
    if not read:
        raise InputError(
            f"{folder}: no .onf file of CoNLL-2012's Chinese {listed} documents, such as "
            "chinese/annotations/nw/xinhua/00/chtb_0001.onf. Put the LDC's release in this folder too."
        )
    documents = [document for sections in read.values() for document in sections]
    counts = Counter(files=len(read), sentences=sum(len(document.sentences) for document in documents))
    for document in documents:
        anaphoric = sum(bool(gap.antecedents) for gap in document.gaps)
        counts.update({"anaphoric zeros": anaphoric, f"anaphoric zeros in {document.genre}": anaphoric})
    _compare(f"{folder}: {'test' if split == 'test' else 'train and dev'}", counts, ZEROS[listed])
    if split == "test":
        return documents
    held_out = set(random.Random(SEED).sample(names, len(names) // 5))
    return [
        each for name, sections in read.items() if (name in held_out) == (split == "dev") for each in sections
    ]


def candidates(constituents: Iterable[Constituent]) -> Iterator[Span]:
    """Maximal noun phrases, whose parent is no noun phrase, and modifiers, which open their parent."""
    above: list[Constituent] = []
    for phrase in constituents:
        while above and above[-1].end <= phrase.start:
            above.pop()
        if is_noun_phrase(phrase) and not (
            above and is_noun_phrase(above[-1]) and above[-1].start < phrase.start
        ):
            yield Span(phrase.start, phrase.end)
        above.append(phrase)


def _sections(name: str, path: Path) -> list[Document]:
    return [
        replace(
            section,
            id=f"{name}_{section.id.rpartition('_')[2]}",
            genre=name.partition("/")[0],
            noun_phrases=tuple(sorted(set(candidates(section.constituents)))),
        )
        for section in formats.read(path)
    ]


def _walk(folder: Path) -> list[Path]:
    """Every file that is not hidden, also behind links to folders."""
    walk = os.walk(folder.resolve(), followlinks=True)
    return sorted(Path(parent, name) for parent, _, names in walk for name in names if name[0] != ".")


def _last(path: Path, words: Iterable[str]) -> str | None:
    """The last of the words among the folders, or in a name like train.english.v4_gold_conll."""
    parts = reversed([*path.parent.parts, *path.name.split(".")])
    return next((part.lower() for part in parts if part.lower() in words), None)


def _ending(path: Path) -> re.Match[str] | None:
    return ENDING.fullmatch(path.suffix[1:].lower())


def _split_files(folder: Path, paths: list[Path], language: str, split: str) -> list[Path]:
    found = [
        path
        for path in paths
        if _ending(path)
        and _last(path, LANGUAGES) == language
        and SPLITS.get(_last(path, SPLITS) or "") == split
    ]
    if not found:
        example = f"{'development' if split == 'dev' else split}/data/{language}/.../*.v4_gold_conll"
        raise InputError(
            f"{folder}: no CoNLL-2012 files of the {language.title()} {split} split, such as {example}. "
            "Unpack the shared task's archives in this folder, or give another --source."
        )
    return found


def _best_edition(paths: list[Path]) -> list[Path]:
    """The files of one kind: gold before auto, then the shared task's own before those of later releases."""

    def rank(path: Path) -> tuple[bool, bool, int, str]:
        ending = _ending(path)
        assert ending
        wider = _last(path, SPLITS) != "conll-2012-test"  # beside that folder, test/ holds more documents
        return ending["layer"] != "gold", wider, int(ending["version"] or 99), ending["form"]

    best = min(map(rank, paths), default=None)
    return [path for path in paths if rank(path) == best]


def _compare(what: str, counts: dict[str, int], published: dict[str, int]) -> None:
    differences = [
        f"{counts[key]:,} {key} (published: {n:,})" for key, n in published.items() if counts[key] != n
    ]
    if differences:
        message = f"{what}: found {', '.join(differences)}. Scores may not be comparable with published ones."
        warnings.warn(message, stacklevel=2)


ONTONOTES_EN = Corpus(
    name="ontonotes-en",
    lang="en",
    tasks=("coref",),
    description="The English part of CoNLL-2012, from your copy (--source)",
    licence="LDC2013T19, licensed by the LDC",
    credit="Weischedel et al. (2013), OntoNotes Release 5.0; Pradhan et al. (2012), CoNLL-2012 Shared Task",
    reader=partial(read_coreference, "english"),
    needs_source=True,
)
ONTONOTES_ZH = replace(
    ONTONOTES_EN,
    name="ontonotes-zh",
    lang="zh",
    description="The Chinese part of CoNLL-2012, from your copy (--source)",
    reader=partial(read_coreference, "chinese"),
)
ONTONOTES_ZP = replace(
    ONTONOTES_ZH,
    name="ontonotes-zp",
    tasks=("zp",),
    description="Its zero pronouns, split as by Yin et al., from your copy (--source)",
    reader=read_zeros,
)
