"""Writing CoNLL-U, always with CorefUD's `Entity=` layout."""

import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from corefrl.document import Document, Span
from corefrl.formats.brackets import bracket_cells, cell
from corefrl.formats.phrases import head_of
from corefrl.formats.records import Record, entities
from corefrl.formats.rows import Row, comment, serialize

_LAYOUT = "# global.Entity = eid-etype-head-other"
# All but the first name entities that will be gone.
_COREFERENCE = (
    "entity=",
    "bridge=",
    "split=",
    "splitante=",
)


def skeleton(document: Document) -> str:
    """The document as flat trees, with no coreference yet."""
    name = cell(document.id)
    prefix = name.replace(" ", "_").replace("/", "_")  # in a sentence's id, "/" marks a parallel text
    blocks = [f"# newdoc id = {name}\n"]
    for number, (words, speaker) in enumerate(_sentences(document), 1):
        comments = {"sent_id": f"{prefix}-{number}"} | ({"speaker": cell(speaker)} if speaker else {})
        rows = [
            Row(i + 1, cell(word), head=min(i, 1), deprel="dep" if i else "root")
            for i, word in enumerate(words)
        ]
        blocks.append(serialize(rows, comments | {"text": " ".join(row.form for row in rows)}) + "\n\n")
    return "".join(blocks)


def annotate(record: Record, document: Document, number: int) -> None:
    if not record.sentences:
        return
    lines = record.source.lines
    nodes, gap_nodes = _nodes(record, document)
    rows = [row for row, _ in nodes]
    word_nodes = [node for node, row in enumerate(rows) if row.is_word]
    sentence_ends = list(accumulate(map(len, record.sentences)))
    mentions = []
    for index, (spans, gaps) in enumerate(entities(document), 1):
        label = f"d{number}.e{index}"  # CorefUD wants ids that no other document uses
        runs = [Span(gap_nodes[gap], gap_nodes[gap] + 1) for gap in gaps]
        for start, end in spans:
            if end <= sentence_ends[bisect_right(sentence_ends, start)]:
                runs.append(Span(word_nodes[start], word_nodes[end - 1] + 1))
            else:
                message = f"{document.id}: the mention at word {start} crosses sentences, so it is left out."
                warnings.warn(message, stacklevel=2)
        mentions += [(run, label, f"--{head_of(rows[run.start : run.end]) + 1}") for run in runs]
    cells = bracket_cells(document.id, mentions)

    own = dict(zip(record.node_lines, record.rows, strict=True))
    texts: dict[int, list[str]] = defaultdict(list)
    for node, (row, line) in enumerate(nodes):
        new, old = row._replace(misc=_misc(row.misc, cells.get(node))), lines[line - 1]
        if row is not own.get(line):
            texts[line].append(serialize([new]))
        else:
            texts[line].append(old if new == row else serialize([new]) + old[len(old.rstrip()) :])
    for line, replacement in texts.items():
        lines[line - 1] = "\n".join(replacement if line in own else [*replacement, lines[line - 1]])
    _declare(record)


def _sentences(document: Document) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each sentence with its speaker. CorefUD lets no mention cross sentences, so those are joined."""
    reach: dict[int, int] = defaultdict(int)  # the furthest end of the mentions that start at a word
    for start, end in (span for spans, _ in entities(document) for span in spans):
        reach[start] = max(reach[start], end)
    start = end = furthest = 0
    for index, sentence in enumerate(document.sentences):
        if start == end:
            speaker = document.speakers[index] if document.speakers else ""
        furthest = max(furthest, *(reach[word] for word in range(end, end + len(sentence))))
        end += len(sentence)
        if furthest <= end:
            yield document.words[start:end], speaker
            start = end
        else:
            warnings.warn(
                f"{document.id}: a mention crosses from sentence {index + 1} into the next, which CoNLL-U "
                "cannot hold. They are written as one sentence.",
                stacklevel=2,
            )


def _misc(text: str, brackets: list[str] | None) -> str:
    items = [item for item in text.split("|") if item != "_" and not item.lower().startswith(_COREFERENCE)]
    if brackets:
        place = next((index for index, item in enumerate(items) if item.lower() > "entity"), len(items))
        items.insert(place, "Entity=" + "".join(brackets))
    return "|".join(items) or "_"


def _nodes(record: Record, document: Document) -> tuple[list[tuple[Row, int]], dict[int, int]]:
    """The record's nodes and a new one for each gap that has none, each with its line; each gap's node."""
    free: dict[int, list[int]] = defaultdict(list)  # by position, the nodes that are zeros already
    for node in dict.fromkeys(node for node, _ in record.zeros()):
        free[record.position(node)].append(node)
    reused, new = {}, defaultdict(list)
    for index, gap in enumerate(document.gaps):
        if free[gap.position]:
            reused[free[gap.position].pop(0)] = index
        else:
            new[gap.position].append(index)

    nodes: list[tuple[Row, int]] = []
    gap_nodes = {}

    def insert(position: int, word: int, parent: int, line: int) -> None:
        """Add the new gaps at `position` after word number `word` of the sentence, and its empty nodes."""
        for gap in new.pop(position, ()):
            last = nodes[-1][0].id if nodes else 0
            count = last[2] if isinstance(last, tuple) and last[0] == word else 0
            gap_nodes[gap] = len(nodes)
            nodes.append((Row((word, ".", count + 1), upos="PRON", deps=f"{parent}:dep"), line))

    for node, (row, line) in enumerate(zip(record.rows, record.node_lines, strict=True)):
        if row.is_word:
            # An empty node goes before the line of a multiword token that starts with this word.
            above = line - 1 if record.source.lines[line - 2].startswith(f"{row.id}-") else line
            insert(record.position(node), row.id - 1, row.id, above)
        if node in reused:
            gap_nodes[reused[node]] = len(nodes)
        nodes.append((row, line))
    last = len(record.sentences[-1])
    insert(record.length, last, last, record.node_lines[-1])
    return nodes, gap_nodes


def _declare(record: Record) -> None:
    """Put the layout's line in the document's header, and a `newdoc` line if there is none."""
    lines = record.source.lines
    header = range(record.line - 1, record.node_lines[0] - 1)
    declared = [index for index in header if comment(lines[index])[0] == "global.entity"]
    for index in declared:
        if comment(lines[index]) != comment(_LAYOUT):
            lines[index] = _LAYOUT
    if not comment(lines[record.line - 1])[0].startswith("newdoc"):
        start = next(index for index, line in enumerate(lines) if line.strip())
        added = [f"# newdoc id = {record.id}"] + ([] if declared else [_LAYOUT])
        lines[start] = "\n".join([*added, lines[start]])
    elif not declared:
        lines[record.line - 1] += f"\n{_LAYOUT}"
