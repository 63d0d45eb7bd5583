"""A key and a response, side by side for scoring."""

from itertools import chain
from pathlib import Path

from corefrl.formats import read_records
from corefrl.formats.records import Record


def read_pairs(key: Path, response: Path) -> list[tuple[Record, Record]]:
    """The documents paired by id, in the key's order. Both sides must have the same documents and words."""
    keys = {record.id: record for record in read_records(key)}
    responses = {record.id: record for record in read_records(response, is_response=True)}
    for records, others, other_path in ((keys, responses, response), (responses, keys, key)):
        if missing := [record for record in records.values() if record.id not in others]:
            more = f" (nor are {len(missing) - 1} more)" if missing[1:] else ""
            strays = [name for name in others if name not in records]
            hint = f", which has {strays[0]!r} instead" if strays else ""
            message = f"document {missing[0].id!r} is not in {other_path}{more}{hint}."
            advice = "Give both sides the same documents and ids."
            raise missing[0].source.refusal(missing[0].line, f"{message} {advice}")
    pairs = [(record, responses[name]) for name, record in keys.items()]
    for pair in pairs:
        _compare_words(*pair)
    return pairs


def _compare_words(key: Record, response: Record) -> None:
    if key.length != response.length:
        message = f"document {key.id!r} has {response.length} words, but {key.length} in {key.source.path}."
        raise response.source.refusal(response.line, f"{message} Predict on the key's own words.")
    if key.sentences == response.sentences:
        return
    words = zip(chain(*key.sentences), chain(*response.sentences), strict=True)
    if differing := [pair for pair in words if pair[0] != pair[1]]:
        message = f"document {key.id!r} has {differing[0][1]!r} where the key has {differing[0][0]!r}"
        extent = f"{len(differing)} of {key.length} words differ"
        response.source.warn(response.line, f"{message} ({extent}). Words are paired by position.")
