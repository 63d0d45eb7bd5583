"""What `corefrl predict` writes for raw text."""

import json
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TextIO

from corefrl import formats
from corefrl.checkpoint import Model
from corefrl.cli.console import notes, results
from corefrl.exceptions import InputError
from corefrl.model.batch import Setting
from corefrl.prediction import respond
from corefrl.resolver import link_passages, resolution
from corefrl.team import Team
from corefrl.text.inputs import read_texts
from corefrl.text.segmentation import Passage, segment

SURROGATE = re.compile("[\ud800-\udfff]")  # JSON input can hold a lone one, and UTF-8 cannot


def write_resolutions(
    model: Model,
    paths: Sequence[Path],
    file: TextIO,
    style: Literal["jsonl", "conll", "conllu", "text", "colours"],
    setting: Setting,
    threshold: float,
    team: Team,
) -> int:
    """Resolve every text that can be read, report the others, and return how many those were."""
    ids: deque[Any] = deque()
    failures = 0

    def passages() -> Iterator[Passage]:
        nonlocal failures
        for entry in (entry for path in paths for entry in read_texts(path)):
            if isinstance(entry, InputError):
                if team.leads:
                    notes.print(f"error: {entry}")
                failures += 1
            else:
                ids.append(entry.id)
                yield segment(entry.text, model.lang)

    linked = link_passages(model, passages(), setting, threshold, team)
    if style in ("conll", "conllu"):
        documents = (
            respond(replace(each.document, id=str(ids.popleft())), links, setting) for each, links in linked
        )
        file.writelines(formats.write(((None, document) for document in documents), style))
        return failures
    for passage, links in linked:
        name, result = ids.popleft(), resolution(passage, links, model.lang, setting.keeps_singletons)
        if style == "jsonl":
            line = json.dumps({"id": name} | result.to_dict(), ensure_ascii=False)
            print(SURROGATE.sub(lambda match: ascii(match[0])[1:-1], line), file=file)
        elif style == "text":
            print(SURROGATE.sub("\ufffd", result.resolved_text).removesuffix("\n"), file=file)
        else:
            results.print(result)
    return failures
