"""A slice of benchmarks/fuzz_readers.py."""

import runpy
from pathlib import Path

import pytest

fuzz = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fuzz_readers.py"))["fuzz"]


@pytest.mark.parametrize("format", ["jsonl", "conll", "conllu"])
def test_a_damaged_file_gives_a_result_or_a_located_message(format, tmp_path):
    outcomes = fuzz(format, 300, 0, tmp_path)
    assert outcomes["read"] and outcomes["refused"] and not outcomes["failed"]
