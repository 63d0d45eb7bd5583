"""mZPRT: text with its dropped pronouns written in, as `<他>_S`, and no antecedents."""

import re
from collections.abc import Iterator

from corefrl import files
from corefrl.corpora.characters import characters
from corefrl.corpora.corpus import Corpus
from corefrl.corpora.download import Repository
from corefrl.document import Document, Gap

SOURCE = Repository("longyuewangdcu", "mZPRT", "5d62d62a80bec7fcda8079404749677d9583d66f")
GENRES = {
    "dev": {"Movie_Subtitle_valid": "subtitles", "Web_Fiction_valid": "fiction"},
    "test": {
        "Baidu_knows": "forum",
        "Government_Report": "government",
        "Movie_Subtitle_test": "subtitles",
        "Personal_Profile": "profile",
        "Web_Fiction_test": "fiction",
    },
}
LENGTH = 400  # characters a document
# Some marks lack their role, the underscore or the >. Other angle brackets are text.
MARK = re.compile(r"<[我你他她它这那][们們个]?(?:自己)?(?P<possessive>的)?[>_]+(?P<role>Pa|Pq|UN|[SOPR])?")

Line = tuple[tuple[str, ...], list[int]]  # characters, and the positions of the gaps among them


def parse(line: str) -> Line:
    positions = [
        len(characters(MARK.sub("", line[: mark.start()])))
        for mark in MARK.finditer(line)
        if mark["role"] in ("S", "O") and not mark["possessive"]
    ]
    return characters(MARK.sub("", line)), positions


def passages(text: str) -> Iterator[list[Line]]:
    """The text's documents, cut at line ends where they are too long."""
    for document in text.split("[doc]"):
        passage: list[Line] = []
        for words, positions in map(parse, document.split("\n")):
            if passage and sum(len(each) for each, _ in passage) + len(words) > LENGTH:
                yield passage
                passage = []
            if words:
                passage.append((words, positions))
        if passage:
            yield passage


def convert(name: str, genre: str, passage: list[Line]) -> Document:
    gaps: list[Gap] = []
    offset = 0
    for words, positions in passage:
        gaps += (Gap(offset + position) for position in positions)
        offset += len(words)
    return Document(name, tuple(words for words, _ in passage), gaps=tuple(gaps), genre=genre)


def read(split: str) -> list[Document]:
    documents: list[Document] = []
    for name, genre in GENRES[split].items():
        text = files.read_text(SOURCE.fetch(f"1_testset_mzprt/raw/{name}.zh"))
        documents += (convert(f"{name}-{n}", genre, passage) for n, passage in enumerate(passages(text), 1))
    return documents


MZPRT = Corpus(
    name="mzprt",
    lang="zh",
    tasks=("zp",),
    splits=("dev", "test"),
    description="Zero subjects and objects in five genres, without antecedents: tests detection",
    licence="research only",
    credit="Mingzhou Xu, Longyue Wang and colleagues, the mZPRT benchmark",
    reader=read,
)
