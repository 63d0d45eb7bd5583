import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from corefrl import corpora, formats, metrics
from corefrl.analysis.significance import compare, mean_f1


def system(rng, sizes, accuracy=0.6):
    """Counts for three metrics that rise and fall together, as real ones do."""
    right = rng.binomial(sizes, accuracy)
    return (
        np.stack([right, sizes, right, sizes + rng.poisson(2, len(sizes))], axis=1)[:, None]
        .repeat(3, 1)
        .astype(float)
    )


def test_a_system_never_differs_from_itself():
    counts = system(np.random.default_rng(0), np.arange(1, 30))
    assert compare(counts, counts, 500) == (0, (0, 0), 1)


def test_the_p_value_is_that_of_all_the_swaps_enumerated():
    rng, sizes = np.random.default_rng(1), np.arange(10, 18)
    first, second = system(rng, sizes), system(rng, sizes, 0.7)

    def difference(swaps):
        swap = np.array(swaps)[:, None, None]
        return abs(
            mean_f1(np.where(swap, first, second).sum(0)) - mean_f1(np.where(swap, second, first).sum(0))
        )

    exact = np.mean(
        [difference(swaps) >= difference([False] * 8) - 1e-12 for swaps in product([False, True], repeat=8)]
    )
    assert 0.02 < exact < 0.9
    assert compare(first, second, 40_000).p_value == pytest.approx(exact, abs=0.01)


def test_equal_systems_differ_one_time_in_twenty():
    rng = np.random.default_rng(2)
    sizes = rng.integers(5, 100, 60)
    tests = [compare(system(rng, sizes), system(rng, sizes), 200, seed) for seed in range(600)]
    assert 0.03 < np.mean([test.p_value < 0.05 for test in tests]) < 0.07
    assert 0.03 < np.mean([not test.interval[0] <= 0 <= test.interval[1] for test in tests]) < 0.09


def test_compare_reports_each_response_against_the_first(command, tmp_path):
    keys = corpora.find("sample-en").load("train")
    worse = [replace(key, clusters=key.clusters[1:]) for key in keys]
    for name, documents in {"key": keys, "worse": worse[::-1]}.items():
        (tmp_path / name).write_text(formats.dumps(documents, "jsonl"))
    paths = [tmp_path / name for name in ("key", "worse", "key", "worse")]
    better, same = json.loads(command("compare", *paths, "--json")[1])["comparisons"]
    lost = 1 - metrics.score([each.clusters for each in keys], [each.clusters for each in worse]).conll
    assert (better["response"], better["difference"]) == (str(paths[0]), pytest.approx(lost))
    assert 0 < better["interval"][0] < lost < better["interval"][1]
    assert (better["p_value"] < 0.001, same["p_value"]) == (True, 1)
    assert "+0.00" in command("compare", *paths)[1]
    assert command("compare", *paths[:2])[0] == 2
