"""F1 on GAP (Webster et al. 2018) from raw text: python benchmarks/gap.py MODEL gap-test.tsv

A name is predicted if the pronoun's cluster has a mention that, less its possessive or apposition, lies
within the name or ends with it; or has the name as the apposition itself.
"""

import sys

import pandas as pd

import corefrl
from corefrl.metrics import Score
from corefrl.text.names import bare


def names(mention: corefrl.Mention, start: int, end: int) -> bool:
    bare_end = mention.start + len(bare(mention.text))
    in_apposition = mention.start < start < mention.end and mention.text[: start - mention.start].endswith(
        ", "
    )
    return (
        start < bare_end <= end
        or (mention.start == start and mention.text[end - start :][:1] == ",")
        or in_apposition
    )


def main(model: str, path: str) -> None:
    rows = pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False).to_dict("records")
    scores = {"feminine": Score(), "masculine": Score()}
    for row, result in zip(rows, corefrl.load(model).resolve_many(row["Text"] for row in rows), strict=True):
        pronoun = (row["Pronoun-offset"], row["Pronoun-offset"] + len(row["Pronoun"]))
        cluster = next((each for each in result.clusters if pronoun in [(m.start, m.end) for m in each]), [])
        gender = "masculine" if row["Pronoun"].lower() in ("he", "him", "his") else "feminine"
        for name in "AB":
            start, gold = row[f"{name}-offset"], row[f"{name}-coref"]
            predicted = any(names(mention, start, start + len(row[name])) for mention in cluster)
            scores[gender] += Score(gold and predicted, gold, gold and predicted, predicted)
    for name, score in {**scores, "overall": sum(scores.values(), Score())}.items():
        print(f"{name:10}", *(f"{part} {100 * value:.1f} " for part, value in score.to_dict().items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
