"""OntoNotes Normal Form, read only: sentences with their trees and, after each section, its chains.

The file counts *leaves*: words and empty elements. It numbers sentences through all its sections.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from corefrl.document import Constituent, Gap, Span
from corefrl.formats.records import Mention, Record, known, ontonotes_genre
from corefrl.formats.source import Source

_HEADING = re.compile(
    r"(plain sentence|treebanked sentence|speaker information|tree|leaves):"
    r"|coreference chains for section ([0-9]{1,9}):"
)
_RULE = re.compile(r"\s*+(-{4,}+|={4,}+)\s*+")
_TREE = re.compile(
    r"\(\s*+(?P<tag>[^\s()]++)\s++(?P<word>[^\s()]++)\s*+\)|\(\s*+(?P<label>[^\s()]*+)|\S", re.ASCII
)
_CHAIN = re.compile(r"\s*+chain\s++(\S++)\s++\((\w++)\)\s*+", re.IGNORECASE)
_MENTION = re.compile(r"\s*+([0-9]{1,9})\.([0-9]{1,9})-([0-9]{1,9})(?!\S)")

_Lines = list[tuple[int, str]]  # each with its number


class _Block(NamedTuple):
    line: int
    heading: str  # in lower case; for chains, the section's number
    body: _Lines


@dataclass
class _Section:
    record: Record
    length: int = 0  # in words
    # By sentence: the number of words before each leaf, and after the last.
    offsets: dict[int, list[int]] = field(default_factory=dict)
    zeros: list[tuple[int, int]] = field(default_factory=list)  # the sentence and leaf of each *pro*


def parse(source: Source) -> Iterator[Record]:
    name = _name(source.path)
    section, part, sentence, speaker = None, 0, 0, ""
    treeless = 0  # the line of a sentence whose tree is still to come
    for line, heading, body in _blocks(source):
        section = section or _Section(Record(source, line, genre=ontonotes_genre(name)))
        if heading == "speaker information":
            fields = (text.strip().partition(":") for _, text in body)
            speaker = next((known(value.strip()) for key, _, value in fields if key.lower() == "name"), "")
        elif heading == "tree":
            _add_tree(section, sentence, speaker, line, body)
            sentence, speaker, treeless = sentence + 1, "", 0
        elif heading == "plain sentence":
            if treeless:
                break
            treeless = line
        elif heading == "leaves":
            if stray := next((number for number, text in body if _CHAIN.fullmatch(text)), None):
                source.error(stray, "a chain with no 'Coreference chains for section N:' above it. Add that.")
        elif heading.isdecimal():
            yield _finish(section, f"{name}_{int(heading)}", body)
            section, part = None, int(heading) + 1
    if treeless:
        source.error(treeless, "this sentence has no 'Tree:' block. Is the file cut short?")
    elif not sentence:
        source.error(1, "no 'Tree:' block with a line of dashes under it. Give the file as it was released.")
    if section:
        yield _finish(section, f"{name}_{part}", [])


def _name(path: Path) -> str:
    """`nw/xinhua/00/chtb_0001`, as in CoNLL-2012, where the file lies in the release's folders."""
    folders = path.absolute().parts[-5:-1]
    return "/".join([*folders[1:], path.stem]) if folders[0] == "annotations" else path.stem


def _blocks(source: Source) -> list[_Block]:
    """Each underlined heading, with the lines that follow it."""
    lines = [(number, text) for number, text in enumerate(source.lines, 1) if text.strip()]
    blocks: list[_Block] = []
    for (number, text), (_, below) in zip(lines, [*lines[1:], (0, "")], strict=True):
        if _RULE.fullmatch(below) and (heading := _HEADING.fullmatch(" ".join(text.lower().split()))):
            blocks.append(_Block(number, heading[1] or heading[2], []))
        elif blocks and not _RULE.fullmatch(text):
            blocks[-1].body.append((number, text))
    return blocks


def _add_tree(section: _Section, sentence: int, speaker: str, line: int, body: _Lines) -> None:
    record, words, offsets = section.record, [], [section.length]
    phrases: list[Constituent] = []
    opened: list[int] = []
    sound = bool(body)
    for token in _TREE.finditer(" ".join(text for _, text in body)):
        if token["tag"]:
            if token["tag"] != "-NONE-":
                words.append(token["word"])
            elif token["word"].startswith("*pro*"):  # *PRO* is a controlled subject, and no zero pronoun
                section.zeros.append((sentence, len(offsets) - 1))
            offsets.append(section.length + len(words))
        elif token["label"] is not None:
            opened.append(len(phrases))
            phrases.append(Constituent(token["label"], offsets[-1], offsets[-1]))
        elif token[0] == ")" and opened:
            index = opened.pop()
            phrases[index] = phrases[index]._replace(end=offsets[-1])
        else:
            sound = False
    if opened or not sound:
        record.source.error(line, "the tree is not balanced brackets around '(TAG word)' leaves. Mend it.")
    section.offsets[sentence], section.length = offsets, offsets[-1]
    record.constituents += (phrase for phrase in phrases if phrase.label and phrase.start < phrase.end)
    if words:
        record.sentences.append(words)
        record.speakers.append(speaker)


def _finish(section: _Section, name: str, chains: _Lines) -> Record:
    record = section.record
    record.id = name
    overt: dict[str, list[tuple[tuple[int, int], Span]]] = {}  # each mention's last leaf, and its words
    owners: dict[tuple[int, int], str] = {}  # the chains of single empty elements
    for line, chain, sentence, first, last in _mentions(record.source, chains):
        offsets = section.offsets.get(sentence, [])
        if not first <= last < len(offsets) - 1:
            message = f"the mention {sentence}.{first}-{last} does not lie within a sentence of its section."
            record.source.error(line, f"{message} Count sentences through the file, and leaves, from 0.")
        elif offsets[first] < offsets[last + 1]:
            overt.setdefault(chain, []).append(((sentence, last), Span(offsets[first], offsets[last + 1])))
        elif first == last:
            owners[sentence, first] = chain
    record.clusters = {chain: [Mention((span,)) for _, span in own] for chain, own in overt.items()}
    for sentence, leaf in section.zeros:
        own = overt.get(owners.get((sentence, leaf), ""), [])
        antecedents = {span for end, span in own if end < (sentence, leaf)}
        record.gaps.append(Gap(section.offsets[sentence][leaf], tuple(sorted(antecedents))))
    return record


def _mentions(source: Source, lines: _Lines) -> Iterator[tuple[int, str, int, int, int]]:
    """The line, chain, sentence, first leaf and last leaf of each mention of an IDENT chain."""
    chain, kind, margin = "", "", None
    for line, text in lines:
        indent = len(text.expandtabs()) - len(text.expandtabs().lstrip())
        if heading := _CHAIN.fullmatch(text):
            chain, kind, margin = heading[1], heading[2].upper(), None
        elif kind not in ("", "IDENT") or (margin is not None and indent > margin):
            continue  # an apposition, or the rest of a long mention's text
        elif chain and (mention := _MENTION.match(text)):
            margin = indent
            yield line, chain, int(mention[1]), int(mention[2]), int(mention[3])
        else:
            source.warn(line, "neither 'Chain ID (IDENT)' nor a mention such as '0.3-5', so it is ignored.")
