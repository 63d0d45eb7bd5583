"""The errors as one page that needs no network. Its script draws everything from the data embedded here."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from corefrl.analysis.cases import cases
from corefrl.analysis.errors import DISTANCES, band
from corefrl.analysis.evaluation import Evaluation
from corefrl.document import Document, language_of
from corefrl.tasks.mistakes import Mistake


def render(systems: Mapping[str, Evaluation]) -> str:
    first = next(iter(systems.values()))
    keys, task = first.dataset.documents, first.task
    number = {key.id: i for i, key in enumerate(keys)}
    data = {
        "task": task,
        "distances": list(DISTANCES),
        "documents": [
            {"id": key.id, "genre": key.genre, "sentences": key.sentences, "speakers": key.speakers}
            | _labels(key, task)
            for key in keys
        ],
        "systems": [{"name": name, "responses": _responses(each)} for name, each in systems.items()],
        "cases": [
            {
                "document": number[case.document],
                "span": case.span,
                "change": case.change,
                "mistakes": [mistake and _mistake(mistake) for mistake in case.mistakes],
            }
            for case in cases(list(systems.values()))
        ],
    }
    template, style, script = (
        (files(__package__) / "templates" / f"errors.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["sha256"] = _sha256
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    lang = language_of(keys)
    return environment.from_string(template).render(
        systems=systems, first=first, lang=lang, data=data, style=style, script=script
    )


def _labels(document: Document, task: str) -> dict[str, Any]:
    if task == "zp":
        return {"clusters": [], "gaps": [(gap.position, gap.antecedents) for gap in document.gaps]}
    return {"clusters": [sorted(cluster) for cluster in document.clusters], "gaps": []}


def _responses(evaluation: Evaluation) -> list[dict[str, Any]]:
    """With the policy's steps at each gap that is drawn."""
    return [
        _labels(response, evaluation.task)
        | {
            "steps": {
                gap.position: [step._replace(probability=round(step.probability, 3)) for step in steps]
                for gap in key.gaps + response.gaps
                if (steps := evaluation.steps.get((key.id, gap.position)))
            }
        }
        for key, response in zip(evaluation.dataset.documents, evaluation.responses, strict=True)
    ]


def _mistake(mistake: Mistake) -> dict[str, Any]:
    """Offsets stand for its words, which the page has already."""
    return {
        "error": mistake.error,
        "class": mistake.mention_class,
        "distance": band(mistake.distance),
        "regret": round(100 * mistake.regret, 4),
        "taken": None
        if mistake.antecedent_end is None
        else (mistake.antecedent_start, mistake.antecedent_end),
        "anaphor": bool(mistake.expected),
    }


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
