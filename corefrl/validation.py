"""Settings from JSON, checked against their dataclass."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from corefrl import files
from corefrl.exceptions import InputError

T = TypeVar("T")


def validate(kind: type[T], value: object, source: object) -> T:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = (
            "there is no such setting" if problem["type"] == "unexpected_keyword_argument" else problem["msg"]
        )
        raise InputError(f"{source}: {'.'.join(map(str, problem['loc']))}: {cause}.") from None


def read_object(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(files.read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}.") from None
    if not isinstance(value, dict):
        raise InputError(f"{path}:1: expected a JSON object.")
    return value
