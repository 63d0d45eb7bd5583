"""Zero subjects from the semantic roles of DuConv's dialogues.

A line is `dialogue|||predicate's index|||words so far|||turn distances|||BIO roles`. The words open
with both speakers' tokens, and each later turn opens with its speaker's.
"""

import re
from collections import defaultdict
from itertools import accumulate, pairwise

from corefrl import files
from corefrl.corpora.characters import characters, occurrences
from corefrl.corpora.corpus import Corpus
from corefrl.corpora.download import Repository
from corefrl.document import Document, Gap, Span

SOURCE = Repository("syxu828", "CSRL_dataset", "9c88773f33ac8c8598b04e252af02ca97f97028d")
SPLITS = {
    "train": ("duconv.dev.csrl", slice(0, 240)),
    "dev": ("duconv.dev.csrl", slice(240, None)),
    "test": ("duconv.test.csrl", slice(None)),
}
SPEAKERS = {"agent", "human"}
CLAUSE_ENDS = set("，。？！；,.?!;")
OVERT = re.compile(r"[我你您他她它咱这那该]|人家|自己|其$")  # how pronouns and demonstratives begin

Frame = tuple[int, list[str], list[str]]  # a predicate's index, the words so far, and their roles


def parse(text: str) -> dict[str, list[Frame]]:
    dialogues = defaultdict(list)
    for line in text.splitlines():
        dialogue, predicate, words, _, roles = line.split("|||")
        dialogues[dialogue].append((int(predicate), words.split(), roles.split()))
    return dialogues


def convert(name: str, frames: list[Frame]) -> Document:
    words = max((words for _, words, _ in frames), key=len)
    offsets = [0, *accumulate(0 if word in SPEAKERS else len(word) for word in words)]
    openings = [index for index, word in enumerate(words) if word in SPEAKERS]
    turns = [(start, end) for start, end in pairwise([*openings, len(words)]) if end > start + 1]
    sentences = tuple(characters("".join(words[start + 1 : end])) for start, end in turns)

    antecedents: dict[int, set[Span]] = defaultdict(set)  # predicates of one clause share its gap
    for predicate, _, roles in frames:
        subject = [index for index, role in enumerate(roles) if role.endswith("-ARG0")]
        turn = max(index for index in openings if index < predicate)
        if not subject or subject[-1] >= turn or any(words[index] in SPEAKERS for index in subject):
            continue
        clause = 1 + max(
            index for index in range(turn, predicate) if index == turn or words[index] in CLAUSE_ENDS
        )
        if not any(map(OVERT.match, words[clause:predicate])):
            phrase = characters("".join(words[subject[0] : subject[-1] + 1]))
            antecedents[offsets[clause]].update(occurrences(phrase, sentences, before=offsets[clause]))

    gaps = tuple(Gap(position, tuple(sorted(spans))) for position, spans in sorted(antecedents.items()))
    speakers = tuple(words[start] for start, _ in turns)
    return Document(name, sentences, gaps=gaps, speakers=speakers, genre="movies")


def read(split: str) -> list[Document]:
    path, part = SPLITS[split]
    dialogues = list(enumerate(parse(files.read_text(SOURCE.fetch(path))).values(), 1))
    prefix = path.removesuffix(".csrl").replace(".", "-")
    return [convert(f"{prefix}-{number}", frames) for number, frames in dialogues[part]]


DUCONV = Corpus(
    name="duconv",
    lang="zh",
    tasks=("zp",),
    gaps="some",
    description="Chats about films, with zero subjects derived from semantic roles",
    licence="Apache 2.0",
    credit="Kun Xu and colleagues, conversational semantic role labels on the DuConv dialogues",
    reader=read,
)
