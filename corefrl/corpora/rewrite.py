"""Zero pronouns from dialogues whose last turn was rewritten in full."""

from corefrl import files
from corefrl.corpora.characters import characters, occurrences
from corefrl.corpora.corpus import Corpus
from corefrl.corpora.download import Repository
from corefrl.document import Document, Gap

SOURCE = Repository("chin-gyou", "dialogue-utterance-rewriter", "5433e43af1b14d7d3a8d2142f26e46db4322c061")
LINES = {"train": slice(0, 16_000), "dev": slice(16_000, 18_000), "test": slice(18_000, 20_000)}


def convert(name: str, line: str) -> Document | None:
    """The dialogue with its gap, if the rewrite only inserts one string of an earlier turn."""
    first, second, last, rewritten = (turn.strip() for turn in line.split("\t\t"))
    length = len(rewritten) - len(last)
    if length <= 0:
        return None
    for start in range(len(last) + 1):
        inserted = rewritten[start : start + length]
        if last[:start] + inserted + last[start:] == rewritten and (inserted in first or inserted in second):
            turns = tuple(map(characters, (first, second, last)))
            context = len(turns[0]) + len(turns[1])
            antecedents = tuple(occurrences(characters(inserted), turns, before=context))
            gap = Gap(context + len(characters(last[:start])), antecedents)
            return Document(name, turns, gaps=(gap,), speakers=("A", "B", "A"), genre="chat")
    return None


def read(split: str) -> list[Document]:
    lines = list(enumerate(files.read_text(SOURCE.fetch("corpus.txt")).split("\n"), 1))
    return [
        document for number, line in lines[LINES[split]] if (document := convert(f"rewrite-{number}", line))
    ]


REWRITE = Corpus(
    name="rewrite-zh",
    lang="zh",
    tasks=("zp",),
    gaps="last-sentence",
    description="Three-turn chats, with a zero where a rewrite restores a phrase",
    licence="none stated",
    credit="Su et al. (2019), Improving Multi-turn Dialogue Modelling with Utterance ReWriter",
    reader=read,
)
