"""OntoGUM as raw text with no speakers: python benchmarks/raw_text.py MODEL SPLIT [fp32|bf16]

Prints CoNLL F1 over character offsets, the links' calibration, and what a threshold does.
"""

import re
import sys
from typing import Any

import numpy as np

import corefrl
from corefrl import corpora, files, metrics
from corefrl.corpora.gum import SOURCE
from corefrl.document import Document
from corefrl.text.segmentation import segment

BINS = 10


def original_text(document: Document) -> str:
    conllu = files.read_text(SOURCE.fetch(f"coref/ontogum/conllu/{document.id}.conllu"))
    lines = re.findall(r"^# (?:newpar$|text = (.*))", conllu, re.MULTILINE)
    return "".join(f"{sentence} " if sentence else "\n\n" for sentence in lines).strip()


def main(model: str, split: str, precision: Any = None) -> None:
    documents = corpora.find("ontogum").load(split)
    passages = [segment(original_text(each), "en", each.sentences) for each in documents]
    keys = [
        [[passage.offsets(span) for span in cluster] for cluster in document.clusters]
        for passage, document in zip(passages, documents, strict=True)
    ]
    results = list(corefrl.load(model, precision=precision).resolve_many(each.text for each in passages))
    responses = [[[(m.start, m.end) for m in cluster] for cluster in each.clusters] for each in results]
    print(f"CoNLL F1 {100 * metrics.score(keys, responses, singletons='drop').conll:.2f}")

    links = []
    for key, result in zip(keys, results, strict=True):
        entity = {mention: i for i, cluster in enumerate(key) for mention in cluster}
        for mention in (each for cluster in result.clusters for each in cluster):
            if mention.antecedent:
                links.append(
                    (
                        mention.score,
                        entity.get((mention.start, mention.end), -1) == entity.get(mention.antecedent),
                    )
                )
    scores, right = np.array(links).T
    gaps = np.bincount(np.minimum(scores * BINS, BINS - 1).astype(int), weights=scores - right)
    print(f"{len(links)} links, expected calibration error {abs(gaps).sum() / len(links):.3f} in {BINS} bins")
    for threshold in (0, 0.5, 0.7, 0.9):
        kept = scores >= threshold
        print(f"threshold {threshold}: {kept.mean():.0%} of links kept, {right[kept].mean():.0%} right")


if __name__ == "__main__":
    main(*sys.argv[1:])
