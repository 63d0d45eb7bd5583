"""Write corpora in every format and read them again: the clusters must be the same."""

import argparse
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

from corefrl import corpora, formats
from corefrl.document import Document
from corefrl.formats.records import entities

WRITTEN: tuple[formats.Format, ...] = ("jsonl", "conll", "conllu")


def content(document: Document, with_zeros: bool) -> object:
    """Words and clusters. With zeros, a cluster has its gaps and their antecedents, as in scoring."""
    found = entities(document if with_zeros else replace(document, gaps=()))
    clusters = ((sorted(spans), sorted(document.gaps[gap].position for gap in gaps)) for spans, gaps in found)
    return document.words, sorted(clusters)


def differing(documents: list[Document], text: str, path: Path) -> int:
    """How many of the documents the text changes."""
    path.write_bytes(text.encode())
    with_zeros = formats.format_of(path) != "conll"
    pairs = zip(documents, formats.read(path), strict=True)
    return sum(content(a, with_zeros) != content(b, with_zeros) for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="files, folders, or names of `corefrl data list`")
    faults = 0
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name in parser.parse_args().corpora:
            corpus = corpora.CORPORA.get(name)
            documents = (
                [d for split in corpus.splits for d in corpus.load(split)] if corpus else formats.read(name)
            )
            texts: dict[str, str] = {format: formats.dumps(documents, format) for format in WRITTEN}
            if not corpus:
                texts["in place"] = formats.annotate(name, documents)
            counts = {way: differing(documents, text, Path(folder, "copy")) for way, text in texts.items()}
            print(f"{name}: {len(documents)} documents; differing: {counts}", flush=True)
            faults += sum(counts.values())
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
