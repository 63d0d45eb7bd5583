"""Writing CoNLL-U, always with CorefUD's `Entity=` layout."""

from collections import defaultdict
from typing import Any

from conllu import Metadata, Token, TokenList
from conllu.parser import DEFAULT_FIELDS

from corefrl.document import Document, Span
from corefrl.formats.brackets import bracket_cells, cell
from corefrl.formats.conllu import comment
from corefrl.formats.records import Record, entities

_LAYOUT = "# global.Entity = eid-etype-head-other"
_COREFERENCE = ("entity=", "bridge=", "splitante=")  # the last two name entities that will be gone


def skeleton(document: Document) -> str:
    """The document as flat trees, with no coreference yet."""
    name = cell(document.id)
    prefix = name.replace(" ", "_").replace("/", "_")  # in a sentence's id, "/" marks a parallel text
    blocks = [f"# newdoc id = {name}\n"]
    for index, sentence in enumerate(document.sentences):
        metadata = Metadata(sent_id=f"{prefix}-{index + 1}")
        if document.speakers and document.speakers[index]:
            metadata["speaker"] = cell(document.speakers[index])
        metadata["text"] = " ".join(map(cell, sentence))
        tokens = [
            _token(id=i + 1, form=cell(word), head=min(i, 1), deprel="dep" if i else "root")
            for i, word in enumerate(sentence)
        ]
        blocks.append(TokenList(tokens, metadata).serialize())
    return "".join(blocks)


def annotate(lines: list[str], record: Record, document: Document, number: int) -> None:
    if not record.sentences:
        return
    nodes, gap_nodes = _nodes(lines, record, document)
    tokens = [token for token, _ in nodes]
    word_nodes = [node for node, token in enumerate(tokens) if isinstance(token["id"], int)]
    mentions = []
    for index, (spans, gaps) in enumerate(entities(document), 1):
        label = f"d{number}.e{index}"  # CorefUD wants ids that no other document uses
        runs = [Span(word_nodes[start], word_nodes[end - 1] + 1) for start, end in spans]
        runs += [Span(gap_nodes[gap], gap_nodes[gap] + 1) for gap in gaps]
        mentions += [(run, label, f"--{_head(tokens[run.start : run.end])}") for run in runs]
    cells = bracket_cells(document.id, mentions)

    rows: dict[int, list[str]] = defaultdict(list)
    for node, (token, line) in enumerate(nodes):
        misc = [item for item in token["misc"].split("|") if item != "_"]
        misc = [item for item in misc if not item.lower().startswith(_COREFERENCE)]
        if node in cells:
            place = next((i for i, item in enumerate(misc) if item.lower() > "entity"), len(misc))
            misc.insert(place, "Entity=" + "".join(cells[node]))
        rows[line].append(TokenList([Token(token, misc="|".join(misc) or "_")]).serialize().rstrip("\n"))
    own_lines = set(record.node_lines)
    for line, texts in rows.items():
        lines[line - 1] = "\n".join(texts if line in own_lines else [*texts, lines[line - 1]])
    _declare(lines, record)


def _token(**columns: Any) -> Token:
    return Token(dict.fromkeys(DEFAULT_FIELDS, "_") | {"head": None} | columns)


def _nodes(
    lines: list[str], record: Record, document: Document
) -> tuple[list[tuple[dict[str, Any], int]], dict[int, int]]:
    """The record's nodes and a new one for each gap that has none, each with its line; each gap's node."""
    free: dict[int, list[int]] = defaultdict(list)  # by position, the nodes that are zeros already
    for node in dict.fromkeys(zero.pieces[0].start for zero in record.zeros()):
        free[record.position(node)].append(node)
    reused, new = {}, defaultdict(list)
    for index, gap in enumerate(document.gaps):
        if free[gap.position]:
            reused[free[gap.position].pop(0)] = index
        else:
            new[gap.position].append(index)

    nodes: list[tuple[dict[str, Any], int]] = []
    gap_nodes = {}

    def insert(position: int, word: int, line: int) -> None:
        """Add the new gaps at `position` after word number `word` of the sentence, and its empty nodes."""
        for gap in new.pop(position, ()):
            last = nodes[-1][0]["id"] if nodes else 0
            count = last[2] if isinstance(last, tuple) and last[0] == word else 0
            gap_nodes[gap] = len(nodes)
            nodes.append((_token(id=(word, ".", count + 1), upos="PRON", deps="0:dep"), line))

    for node, (token, line) in enumerate(zip(record.tokens, record.node_lines, strict=True)):
        if isinstance(token["id"], int):
            # An empty node goes before the line of a multiword token that starts with this word.
            above = line - 1 if lines[line - 2].startswith(f"{token['id']}-") else line
            insert(record.position(node), token["id"] - 1, above)
        if node in reused:
            gap_nodes[reused[node]] = len(nodes)
        nodes.append((token, line))
    insert(record.length, len(record.sentences[-1]), record.node_lines[-1])
    return nodes, gap_nodes


def _head(tokens: list[dict[str, Any]]) -> int:
    """The place, from 1, of the first word whose parent is outside the mention; punctuation comes last."""
    inside = {token["id"] for token in tokens}
    outward = [
        i for i, token in enumerate(tokens) if token["head"] is not None and token["head"] not in inside
    ]
    return 1 + min(outward, key=lambda i: tokens[i]["upos"] == "PUNCT", default=0)


def _declare(lines: list[str], record: Record) -> None:
    """Put the layout's line in the document's header, and a `newdoc` line if there is none."""
    header = range(record.line - 1, record.node_lines[0] - 1)
    declared = [index for index in header if comment(lines[index])[0] == "global.entity"]
    for index in declared:
        lines[index] = _LAYOUT
    if not comment(lines[record.line - 1])[0].startswith("newdoc"):
        start = next(index for index, line in enumerate(lines) if line.strip())
        added = [f"# newdoc id = {record.id}"] + ([] if declared else [_LAYOUT])
        lines[start] = "\n".join([*added, lines[start]])
    elif not declared:
        lines[record.line - 1] += f"\n{_LAYOUT}"
