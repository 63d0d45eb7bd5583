"""From one format to another, with an account of what is left behind."""

import json
from collections import Counter
from pathlib import Path

from corefrl.document import Document
from corefrl.formats import dumps, read_records
from corefrl.formats.records import Record, entities, ontonotes_genre
from corefrl.formats.rows import comment
from corefrl.formats.source import Format

_READ_COMMENTS = ("", "newdoc", "newdoc id", "global.entity", "speaker")
_JSON_FIELDS = {
    "doc_key",
    "id",
    "genre",
    "sentences",
    "speakers",
    "clusters",
    "zeros",
    "noun_phrases",
    "constituents",
}


def convert(path: Path, format: Format) -> tuple[str, dict[str, int]]:
    """The corpus as text in `format`, and how much of each kind of thing that text lacks."""
    records = list(read_records(path))
    if format == "conllu" and all(record.source.format == format for record in records):
        texts = (source.as_saved() for source in dict.fromkeys(record.source for record in records))
        return "".join(text.removeprefix("\ufeff") for text in texts).replace("\r\n", "\n"), {}
    documents = [record.document() for record in records]
    losses: Counter[str] = Counter()
    for record, document in zip(records, documents, strict=True):
        losses.update(_lost_in_reading(record) | _lost_in_writing(document, format))
    return dumps(documents, format), dict(+losses)


def _lost_in_reading(record: Record) -> dict[str, int]:
    """What a Document has no place for."""
    clusters = record.clusters.values()
    mentions = [mention for cluster in clusters for mention in cluster]
    losses = {"repeats of a mention in its cluster": sum(len(c) - len(set(c)) for c in clusters)}
    if record.source.format == "jsonl":
        fields = json.loads(record.source.lines[record.line - 1]).keys() - _JSON_FIELDS
        return losses | {f"{json.dumps(name)} fields": 1 for name in sorted(fields)}
    if record.source.format == "onf":
        return losses | {"words' tags, senses, propositions, names and traces": record.length}
    lines = record.source.lines[record.line : max(record.node_lines, default=0)]
    if record.source.format == "conll":
        rows = (line.split()[4:-1] for line in lines if not line.startswith("#"))
        tagged = sum(bool({*row[:5], *row[6:]} - {"-", "_", "*", "na"}) for row in rows)
        return losses | {"words' tags, parse bits and other columns": tagged}
    zeros = record.zeros()
    overt = {label: list(filter(None, map(record.word_spans, c))) for label, c in record.clusters.items()}
    first_end = {label: min(spans[-1].end for spans in own) for label, own in overt.items() if own}
    return losses | {
        "gaps in discontinuous mentions, which become one span": sum(
            len(spans) - 1 for own in overt.values() for spans in own
        ),
        "links of zeros that have no overt mention before them": sum(
            len(record.clusters[label]) > 1 and first_end.get(label, node + 1) > record.position(node)
            for node, label in zeros
        ),
        "mention heads, with entity types and other attributes": sum(m.head is not None for m in mentions),
        "empty nodes that are not zeros": len({*record.empty_nodes} - {node for node, _ in zeros}),
        "comments, such as sentence ids": sum(comment(line)[0] not in _READ_COMMENTS for line in lines),
        "multiword tokens": sum(line[:1].isdigit() and "-" in line.partition("\t")[0] for line in lines),
        "words' lemmas, tags, dependencies and other columns": sum(
            {row.lemma, row.upos, row.xpos, row.feats, row.deprel} - {"_", "dep", "root"} != set()
            for row in record.rows
            if row.is_word
        ),
    }


def _lost_in_writing(document: Document, format: Format) -> dict[str, int]:
    if format == "jsonl":
        return {}
    losses = {
        "noun phrases": len(document.noun_phrases),
        "constituents": len(document.constituents),
        "genres": int(document.genre not in ("", ontonotes_genre(document.id))),
    }
    if format == "conll":
        return losses | {"zeros": len(document.gaps)}
    joining = sum(len(spans) for spans, _ in entities(document)) - len(document.mentions)
    return losses | {"marks that a zero's antecedent is in no cluster, which it joins": joining}
