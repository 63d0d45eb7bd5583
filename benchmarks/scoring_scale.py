"""Score one document of 10,000 mentions and one of 100,000: the ratio of the times, and peak memory."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from corefrl import formats
from corefrl.document import Document, Span

SIZES = (10_000, 100_000)
Labels = Callable[[int, int, random.Random], tuple[int, int]]
# The key's and the response's cluster for mention i of n. Most of them make one giant component.
SHAPES: dict[str, Labels] = {
    "local errors": lambda i, n, r: (i // 5, i // 5 + (r.random() < 0.2)),
    "one chain": lambda i, n, r: (i // 2, (i + 1) // 2),
    "one cluster": lambda i, n, r: (i // 5, 0),
    "far errors": lambda i, n, r: (i // 5, r.randrange(n // 5) if r.random() < 0.3 else i // 5),
    "both random": lambda i, n, r: (r.randrange(n // 3), r.randrange(n // 3)),
    "random": lambda i, n, r: (i // 5, r.randrange(n // 5)),
}


def write_pair(labels: Labels, size: int, format: formats.Format, folder: Path) -> list[Path]:
    """Mentions have two words. In CoNLL-U, a third of the response's have only the first, their head."""
    generator = random.Random(0)
    key, response = defaultdict(list), defaultdict(list)
    for i in range(size):
        right, given = labels(i, size, generator)
        key[right].append(Span(2 * i, 2 * i + 2))
        response[given].append(Span(2 * i, 2 * i + 2 - (format == "conllu" and i % 3 == 0)))
    paths = [folder / "key", folder / "response"]
    for path, clusters in zip(paths, (key, response), strict=True):
        document = Document("long", (("word",) * 20,) * (size // 10), tuple(map(tuple, clusters.values())))
        path.write_text(formats.dumps([document], format))
    return paths


def measure(labels: Labels, size: int, format: formats.Format, folder: Path) -> tuple[float, float]:
    """The whole process's seconds and peak MiB."""
    paths = write_pair(labels, size, format, folder)
    command = [sys.executable, "-m", "corefrl", "score", *map(str, paths)]
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, "--match", "head" if format == "conllu" else "exact"], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("corefrl score failed")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    cases: list[tuple[str, formats.Format]] = [(shape, "conll") for shape in SHAPES]
    with tempfile.TemporaryDirectory() as folder:
        for shape, format in [*cases, ("far errors", "conllu")]:
            (small, _), (large, memory) = (
                measure(SHAPES[shape], size, format, Path(folder)) for size in SIZES
            )
            times = f"{small:.2f} s, {large:.2f} s: {large / small:.1f} times"
            print(f"{shape:<13}{format:<7}{times}, {memory:.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
