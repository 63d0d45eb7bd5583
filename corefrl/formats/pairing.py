"""A key and a response, side by side for scoring."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import chain
from pathlib import Path

from corefrl.formats import read_records
from corefrl.formats.records import Record, entities


def read_pairs(key: Path, response: Path) -> list[tuple[Record, Record]]:
    """The documents paired by id, in the key's order. Both sides must have the same documents and words."""
    keys, responses = ({record.id: record for record in read_records(path)} for path in (key, response))
    for records, others, other_path in ((keys, responses, response), (responses, keys, key)):
        if missing := [record for record in records.values() if record.id not in others]:
            more = f" (nor are {len(missing) - 1} more)" if missing[1:] else ""
            strays = [name for name in others if name not in records]
            hint = f", which has {strays[0]!r} instead" if strays else ""
            message = f"document {missing[0].id!r} is not in {other_path}{more}{hint}."
            raise missing[0].error(missing[0].line, f"{message} Give both sides the same documents and ids.")
    pairs = [(record, responses[name]) for name, record in keys.items()]
    for pair in pairs:
        _compare_words(*pair)
    return pairs


def exact_clusters(record: Record) -> list[list[Hashable]]:
    """Clusters for exact matching: a mention is its runs of words; a zero, its position and rank there."""
    ranks: Counter[int] = Counter()

    def zero(position: int) -> tuple[int, int]:
        ranks[position] += 1
        return position, ranks[position]

    if record.gaps:
        return [
            [*((span,) for span in spans), *(zero(record.gaps[gap].position) for gap in gaps)]
            for spans, gaps in entities(record.document())
        ]
    zeros = {
        pieces: zero(record.position(pieces[0].start))
        for pieces in sorted({m.pieces for m in record.zeros()})
    }
    clusters: dict[str, list[Hashable]] = defaultdict(list)
    for mention in record.mentions:
        clusters[mention.entity].append(record.word_spans(mention) or zeros[mention.pieces])
    return list(clusters.values())


def _compare_words(key: Record, response: Record) -> None:
    if key.length != response.length:
        message = f"document {key.id!r} has {response.length} words, but {key.length} in {key.path}."
        raise response.error(response.line, f"{message} Predict on the key's own words.")
    words = zip(chain(*key.sentences), chain(*response.sentences), strict=True)
    if differing := next((pair for pair in words if pair[0] != pair[1]), None):
        message = f"document {key.id!r} has {differing[1]!r} where the key has {differing[0]!r}."
        warnings.warn(
            f"{response.path}:{response.line}: {message} Words are paired by position.", stacklevel=2
        )
