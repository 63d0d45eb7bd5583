"""The bundled corpora: short model-labelled documents in a bracket markup.

Blank lines separate documents. Each opens with `# ID GENRE SPLIT` and has a sentence a line, which may
open with `SPEAKER<TAB>`. `[N words]` is a mention of entity N, and `[N ∅]` a zero pronoun.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from corefrl import files
from corefrl.corpora.corpus import Corpus
from corefrl.corpora.download import DATA
from corefrl.document import Document, Gap, Span
from corefrl.exceptions import InputError
from corefrl.language import Lang

SPLITS = ("train", "dev", "test")
WORD = {"en": r"[^\s\[\]∅]+", "zh": r"[A-Za-z0-9]+|[^\s\[\]∅]"}
MARKUP = r"\[(?P<zero>\d+) ∅\]|\[(?P<open>\d+) |(?P<close>\])"


def parse(path: Path, lang: str) -> Iterator[tuple[str, Document]]:
    """Each document of a file, with its split."""
    tokens = re.compile(rf"{MARKUP}|(?P<word>{WORD[lang]})|\S")
    lines = enumerate(files.read_text(path).split("\n"), 1)
    for filled, block in groupby(lines, key=lambda line: bool(line[1].strip())):
        if filled:
            yield _document([(f"{path}:{number}", line) for number, line in block], tokens)


def _document(lines: list[tuple[str, str]], tokens: re.Pattern[str]) -> tuple[str, Document]:
    (where, header), *body = lines
    if not (fields := re.fullmatch(rf"# (\S+) (\S+) ({'|'.join(SPLITS)})\s*", header)):
        raise InputError(f"{where}: the document has no header. Open it with `# ID GENRE SPLIT`.")
    name, genre, split = fields.groups()

    sentences, speakers, gaps = [], [], []
    mentions: dict[str, list[Span]] = defaultdict(list)
    position = 0
    for where, line in body:
        speaker, _, text = line.rstrip().rpartition("\t")
        words, opened = [], []
        for token in tokens.finditer(text):
            if token["word"]:
                words.append(token["word"])
                position += 1
            elif token["zero"]:  # a mention that is still open does not precede it
                gaps.append(Gap(position, tuple(sorted(mentions.get(token["zero"], ())))))
            elif token["open"]:
                opened.append((token["open"], position))
            elif token["close"] and opened:
                entity, start = opened.pop()
                mentions[entity].append(Span(start, position))
            else:
                raise InputError(f"{where}: stray {token[0]}. Write a mention as `[N words]`.")
        if opened:
            raise InputError(f"{where}: a mention of entity {opened[-1][0]} is not closed. Add its ].")
        sentences.append(tuple(words))
        speakers.append(speaker)

    clusters = tuple(sorted(tuple(sorted(spans)) for spans in mentions.values()))
    known = tuple(speakers) if any(speakers) else ()
    return split, Document(name, tuple(sentences), clusters, tuple(gaps), known, genre)


def read(name: str, lang: str, split: str) -> list[Document]:
    paths = sorted((DATA / name).glob("*.txt"))
    return [document for path in paths for part, document in parse(path, lang) if part == split]


def _bundled(
    name: str,
    tasks: tuple[Literal["coref", "zp"], ...],
    description: str,
    splits: tuple[str, ...] = ("train", "dev"),
) -> Corpus:
    lang: Lang = "zh" if name.endswith("zh") else "en"
    return Corpus(
        name=name,
        lang=lang,
        tasks=tasks,
        splits=splits,
        description=description,
        licence="MIT",
        credit="Written for corefrl by a language model, and model-labelled",
        reader=partial(read, name, lang),
    )


BUNDLED = (
    _bundled(
        "synthetic-en", ("coref",), "Bundled model-labelled passages in which a pronoun has rival antecedents"
    ),
    _bundled(
        "synthetic-zh", ("coref", "zp"), "Bundled model-labelled passages with chains and zero subjects"
    ),
    _bundled("chats-zh", ("coref", "zp"), "Bundled model-labelled chats, with zero objects too"),
    _bundled(
        "sentences-zh", ("zp",), "Bundled model-labelled sentences with one zero subject each", SPLITS[1:]
    ),
    _bundled("sample-en", ("coref",), "The bundled sample: short model-labelled documents with chains"),
    _bundled(
        "sample-zh",
        ("coref", "zp"),
        "The bundled sample: short model-labelled documents with chains and zeros",
    ),
)
