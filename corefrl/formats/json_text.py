"""Changing some members of a JSON object while every other character stays."""

import json
import re
from typing import Any

_SEPARATORS = re.compile(r"[\s:,]*")
_DECODER = json.JSONDecoder()


def with_members(text: str, members: dict[str, Any]) -> str:
    """`text`, a valid object that is not empty, with these members replaced or added at its end."""
    parts: list[str] = []
    names = set()
    copied, end = 0, text.index("{") + 1
    while text[start := _skip(text, end)] != "}":
        name, end = _DECODER.raw_decode(text, start)
        value, end = _DECODER.raw_decode(text, start := _skip(text, end))
        names.add(name)
        if name in members and value != members[name]:
            parts += text[copied:start], json.dumps(members[name])
            copied = end
    added = (f', "{name}": {json.dumps(value)}' for name, value in members.items() if name not in names)
    return "".join([*parts, text[copied:end], *added, text[end:]])


def _skip(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    return separators.end() if separators else position
