"""Damage small files at random. Each must give a result or a located message, and quickly."""

import argparse
import random
import re
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

from corefrl import InputError, formats
from corefrl.formats import Format
from corefrl.formats.checking import check
from corefrl.formats.conversion import convert
from corefrl.formats.scoring import score_files

SAMPLES: dict[Format, str] = {
    "conll": """\
#begin document (nw/mill); part 000
nw/mill 0 0 Her PRP$ (TOP(S(NP* - - - Ana * (1|(2)
nw/mill 0 1 cat NN *) - - - Ana * 1)
nw/mill 0 2 slept VBD (VP*))) - - - Ana * -

nw/mill 0 0 It PRP (TOP(NP*)) - - - - * (1)

#end document
#begin document (pier); part 1
pier\t1\t0\t她\t(0)
pier\t1\t1\t(\t(3
pier\t1\t2\t#\t
pier\t1\t3\t)\t3)|(0)
#end document
""",
    "conllu": """\
# newdoc id = mill
# global.Entity = eid-etype-head-other
# speaker = Ana
1\tAna\t_\tPROPN\t_\t_\t2\tnsubj\t_\tEntity=(e1-person-1)
2\towns\t_\tVERB\t_\t_\t0\troot\t_\t_
3-4\tsome'it\t_\t_\t_\t_\t_\t_\t_\t_
3\tsome\t_\tPRON\t_\t_\t2\tobj\t_\tEntity=(e2--1
3.1\t_\t_\t_\t_\t_\t_\t_\t4:case\t_
4\tit\t_\tPRON\t_\t_\t3\tnmod\t_\tEntity=(e3--1)e2)|SpaceAfter=No

0.1\t_\t_\tPRON\t_\t_\t_\t_\t1:nsubj\tEntity=(e1--1)
1\tSings\t_\tVERB\t_\t_\t0\troot\t_\tEntity=(e2[1/2]--2)
2\t她\t_\tPRON\t_\t_\t1\tnsubj\t_\tEntity=(e1--1)
3\twell\t_\tADV\t_\t_\t1\tadvmod\t_\tEntity=(e2[2/2]--2)

# newdoc id = pier
1\tRain\t_\tNOUN\t_\t_\t0\troot\t_\tEntity=(e4--1)

""",
    "jsonl": """\
{"doc_key": "nw/mill_0", "sentences": [["小", "王", "来"], ["他", "走"]], "speakers": ["A", ["B", "B"]], \
"clusters": [[[0, 1], [3, 3]]], "zeros": [{"position": 4, "antecedents": [[0, 1]]}], "noun_phrases": [[1, 1]]}
{"id": 7, "sentences": [["[CLS]", "Os", "##wald", "he", "[SEP]"]], "subtoken_map": [0, 0, 0, 1, 1], \
"sentence_map": [0, 0, 0, 0, 0], "clusters": [[[1, 2], [3, 3]]]}
""",
}
_SIGNS = [
    *'()[]{}"-_.,:|/=#*019\\ \t\r\n\0\ufeff\u2028\xa0²٣',
    "null",
    "true",
    "1e999",
    "\\ud800",
    "9" * 5000,
]
_SLOW = 2.0  # seconds of processor time for one file


def damaged(text: str, generator: random.Random) -> bytes:
    for _ in range(generator.choice([1, 1, 2, 3])):
        unit = generator.choice([r".", r"\w+|\W", r"[^\n]*\n?"])  # characters, words or lines
        parts = re.findall(unit, text, re.DOTALL) or [""]
        index = generator.randrange(len(parts))
        new = generator.choice(["", generator.choice(_SIGNS), generator.choice(parts), parts[index] * 2])
        parts[index : index + generator.randrange(2)] = [new]
        text = "".join(parts)
    data = text.encode()
    return data[: generator.randrange(len(data) + 1)] if generator.random() < 0.2 else data


def exercise(path: Path, target: Format) -> str:
    """Check, read, rewrite, convert and score the file. Raises if any of them misbehaves."""
    try:
        sound = not any(problem.severity == "error" for problem in check(path)[1])
    except InputError:
        sound = False
    try:
        documents = formats.read(path)
    except InputError as error:
        assert re.match(rf"{re.escape(str(path))}:\d+: ", str(error)), f"not located: {error}"
        assert not sound, "the check missed an error"
        return "refused"
    assert sound, "the check found an error that reading did not"
    copy = path.with_name("copy")
    copy.write_bytes(formats.annotate(path, documents).encode())
    assert [sorted(d.mentions) for d in formats.read(copy)] == [sorted(d.mentions) for d in documents]
    convert(path, target)
    score_files(path, copy, match="head" if formats.format_of(path) == "conllu" else "exact")
    return "read"


def fuzz(format: Format, files: int, seed: int, folder: Path) -> Counter[str]:
    generator = random.Random(seed)
    outcomes: Counter[str] = Counter()
    for number in range(files):
        (folder / "data").write_bytes(data := damaged(SAMPLES[format], generator))
        start = time.process_time()
        try:
            with warnings.catch_warnings(action="ignore"):
                outcome = exercise(folder / "data", generator.choice(list(SAMPLES)))
        except Exception as error:
            print(f"{format} file {number}: {error!r:.300}\n{data!r:.2000}", file=sys.stderr)
            outcome = "failed"
        outcomes["slow" if time.process_time() - start > _SLOW else outcome] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        for format in SAMPLES:
            outcomes = fuzz(format, arguments.files, arguments.seed, Path(folder))
            print(format, *(f"{name} {outcomes[name]}" for name in ("read", "refused", "failed", "slow")))
            faults += outcomes["failed"] + outcomes["slow"]
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
