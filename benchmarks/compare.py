"""10,000 resamples of 300 documents, against reading their files: python benchmarks/compare.py"""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from corefrl import corpora, formats
from corefrl.analysis import significance
from corefrl.formats.scoring import score_files


def main(folder: Path) -> None:
    documents = corpora.find("ontogum").load("dev") * 10
    paths = []
    for lost in range(3):  # the key, and two responses that lack some of its clusters
        bare = (
            replace(d, id=f"d{i}", clusters=d.clusters[lost:], noun_phrases=())
            for i, d in enumerate(documents)
        )
        paths.append(folder / str(lost))
        paths[-1].write_text(formats.dumps(bare, "jsonl"), encoding="utf-8")

    started = time.perf_counter()
    for path in paths:
        formats.read(path)
    reading = time.perf_counter() - started
    scored = [score_files(paths[0], path)[1].values() for path in paths[1:]]
    first, second = (significance.counts([significance.parts(s, "conll") for s in each]) for each in scored)
    started = time.perf_counter()
    significance.compare(first, second, 10_000)
    testing = time.perf_counter() - started
    print(
        f"{len(first)} documents: both tests take {testing:.2f} s, {testing / reading:.2f} times the reading"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
