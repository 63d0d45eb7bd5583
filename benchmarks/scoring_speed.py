"""Time `corefrl score` against an official scorer, whole process against whole process."""

import argparse
import json
import lzma
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

_COREFUD_NAMES = {"bcub": "b3", "zero": "zeros"}


def prepared(path: Path, copy: Path) -> str:
    """One plain file, as the official scorers need it: a folder's files are joined, and .xz is unpacked."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    copy.write_bytes(
        b"".join(lzma.decompress(f.read_bytes()) if f.suffix == ".xz" else f.read_bytes() for f in files)
    )
    return str(copy)


def timed(commands: list[list[str]]) -> tuple[float, list[str]]:
    start = time.perf_counter()
    outputs = [
        subprocess.run(command, capture_output=True, text=True, check=True).stdout for command in commands
    ]
    return time.perf_counter() - start, outputs


def official_f1(scorer: str, outputs: list[str]) -> dict[str, float]:
    if scorer == "conll2012":
        values = (re.findall(r"F1: ([\d.]+)", output)[-1] for output in outputs)
        return dict(zip(("muc", "b3", "ceafe"), map(float, values), strict=True))
    found = re.findall(r"^(\w+)\nRecall.*F1: ([\d.]+)", outputs[0], re.MULTILINE)
    found += [("conll", value) for value in re.findall(r"CoNLL score: ([\d.]+)", outputs[0])]
    return {_COREFUD_NAMES.get(name, name): float(value) for name, value in found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", choices=["conll2012", "corefud"])
    parser.add_argument("command", help="such as 'perl scorer.pl' or 'python corefud-scorer.py'")
    parser.add_argument("key", type=Path)
    parser.add_argument("response", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = [prepared(getattr(arguments, side), Path(folder, side)) for side in ("key", "response")]
        peer, own = (
            shlex.split(arguments.command),
            [sys.executable, "-m", "corefrl", "score", *files, "--json"],
        )
        if arguments.scorer == "conll2012":
            peers = [[*peer, metric, *files, "none"] for metric in ("muc", "bcub", "ceafe")]
        else:
            peers, own = [[*peer, *files]], [*own, "--match", "head", "--singletons", "drop"]
        runs = [(timed(peers), timed([own])) for _ in range(arguments.runs)]
    theirs, ours = (median(seconds for seconds, _ in side) for side in zip(*runs, strict=True))
    print(f"official {theirs:.2f} s, corefrl {ours:.2f} s: {theirs / ours:.1f} times as fast")
    (_, outputs), (_, (output,)) = runs[0]
    scores = json.loads(output)
    for name, official in official_f1(arguments.scorer, outputs).items():
        if name in scores:
            f1 = 100 * (scores[name] if name == "conll" else scores[name]["f1"])
            print(f"{name:<6} official {official:.2f}, corefrl {f1:.2f}, difference {f1 - official:+.2f}")


if __name__ == "__main__":
    main()
