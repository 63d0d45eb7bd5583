import doctest
from pathlib import Path


def test_the_example_of_the_rewards_gives_what_it_shows():
    results = doctest.testfile(
        str(Path(__file__).parent.parent / "docs" / "methods.md"), module_relative=False
    )
    assert results.attempted
    assert not results.failed
