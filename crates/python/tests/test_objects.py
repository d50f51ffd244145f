"""Lifespans, censuses and searches."""

import json

import bitlife
import pytest
from bitlife import Universe


def test_results_have_exactly_the_keys_of_their_types():
    census = Universe.named("r-pentomino").census()
    assert (census["stopped"], census["lifespan"]) == ("stable", 1103)
    assert set(census) <= set(bitlife.Census.__annotations__)
    assert set(Universe.named("glider").identify()) == set(bitlife.Identity.__annotations__)
    assert set(bitlife.search("k", 1)) == set(bitlife.SearchReport.__annotations__)


def test_a_cycle_has_a_start_and_escaping_gliders_have_none():
    assert Universe.named("pi-heptomino").run_until("cycle")["cycle_start"] == 173
    assert Universe.named("r-pentomino").find_cycle() is None


def test_a_search_resumes_from_its_checkpoint(tmp_path):
    path = tmp_path / "search.json"
    bitlife.search("k", 20, checkpoint=path)
    assert (
        bitlife.search("k", 50, checkpoint=path)
        == json.loads(path.read_text())
        == bitlife.search("k", 50)
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Universe(8, 8, rule="B0/S").census(), "B0"),
        (lambda: Universe().run_until("later"), "none of stable, cycle"),
        (lambda: Universe.named("glider").identify(period=3), "does not come back"),
        (lambda: bitlife.search("k", 1, symmetry="C3"), "not a symmetry"),
        (lambda: bitlife.merge_searches([bitlife.search("k", 2)] * 2), "twice"),
        (lambda: bitlife.merge_searches([{}]), "missing field"),
    ],
)
def test_bad_requests_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
