"""Measures, ensembles, histories, operators, indexing and animations."""

import io

import bitlife
import numpy as np
import pytest
import reference
from bitlife import Universe
from PIL import Image


def frames(board, generations, topology="torus"):
    return np.array([reference.step(board, n, topology=topology) for n in range(generations + 1)])


@pytest.mark.parametrize("engine", ["dense", "sparse"])
def test_measures_and_the_history_are_the_references(engine):
    board = reference.soup(20, 70)
    expected, sampled = frames(board, 10), [0, 1, 2, 4, 8, 10]
    u = Universe.from_numpy(board, topology="torus", engine=engine)
    history = u.copy().history(10, "2x", dtype=bool)
    assert history.dtype == bool and np.array_equal(history, expected[sampled])
    assert np.array_equal(u.copy().history(3, region=(-35, -9, 5, 2)), expected[:4, 1:3, :5])

    table = u.measure(10, "births,deaths,density,bounding-box", every="2x")
    assert table["generation"].tolist() == sampled and u.generation == 10
    assert np.array_equal(table["density"], expected[sampled].mean(axis=(1, 2)))
    before, after = expected[[n - 1 for n in sampled[1:]]], expected[sampled[1:]]
    assert np.array_equal(table["births"][1:], (after & ~before).sum(axis=(1, 2)))
    assert np.array_equal(table["deaths"][1:], (before & ~after).sum(axis=(1, 2)))
    assert np.isnan(table["births"][0]) and (table["x"][0], table["width"][0]) == (-35, 70)


def test_an_ensemble_has_a_row_for_each_soup():
    seeds = [5, 0, 5, 9]
    table = bitlife.ensemble(12, 9, seeds, 30, ["deaths"], every=7, density=0.3, rule="HighLife")
    assert table["seed"].tolist() == seeds
    for row, seed in enumerate(seeds):
        soup = Universe.random(12, 9, seed=seed, density=0.3, rule="HighLife")
        for key, values in soup.measure(30, ["deaths"], every=7).items():
            found = table[key] if key == "generation" else table[key][row]
            assert np.array_equal(found, values, equal_nan=True)


def test_the_runs_of_an_ensemble_end_at_their_own_lifespans():
    table = bitlife.ensemble(16, 16, range(6), until="stable", every="2x")
    for seed in range(6):
        soup = Universe.random(16, 16, seed=seed)
        assert table["lifespan"][seed] == soup.run_until("stable")["lifespan"]
        assert table["population"][seed, -1] == soup.population
    assert bitlife.ensemble(8, 8, [], 3)["population"].shape == (0, 0)
    with pytest.raises(ValueError, match="generations, or until"):
        bitlife.ensemble(8, 8, [1])
    with pytest.raises(MemoryError):
        bitlife.ensemble(8, 8, range(1000), 1e12)


def test_universes_combine_as_their_arrays_do():
    a, b = reference.soup(2, 9, 130).astype(bool)
    u, v = Universe.from_numpy(a), Universe.from_numpy(b, engine="sparse")
    for found, expected in [(u & v, a & b), (u | v, a | b), (u ^ v, a ^ b), (u - v, a & ~b)]:
        assert np.array_equal(found.to_numpy(), expected)
    assert u.distance(v) == (a != b).sum()
    with pytest.raises(ValueError, match="different grids"):
        u ^ Universe()


INDICES = [(0, 0), (6, 10), (2, slice(None)), (slice(1, 99, 2), 3), (slice(4, 4), slice(None))]


@pytest.mark.parametrize("index", [*INDICES, (slice(None, None, -1), slice(9, 2, -3))])
def test_indexing_is_that_of_the_array(index):
    board = reference.soup(7, 11)
    u = Universe.from_numpy(board)
    assert np.array_equal(u[index], board[index])
    for value in [1 - board[index], True, 0.0]:
        u[index] = board[index] = value
        assert np.array_equal(u.to_numpy(), board)


def test_an_index_that_may_be_meant_as_a_coordinate_is_refused():
    u = Universe(4, 4)
    for index in [(-1, 0), (0, slice(-2, 2))]:
        with pytest.raises(IndexError, match="from the middle"):
            u[index]
    with pytest.raises(IndexError, match="beyond"):
        u[0, 4]
    with pytest.raises(TypeError, match="get"):
        Universe()[0, 0]
    with pytest.raises(ValueError, match="neither 0 nor 1"):
        u[0, 0] = 2
    assert u.population == 0


def test_densities_are_the_means_of_blocks():
    board = reference.soup(10, 70)
    blocks = [[board[y : y + 4, x : x + 4].mean() for x in range(0, 70, 4)] for y in (0, 4, 8)]
    assert np.array_equal(Universe.from_numpy(board).densities(4), blocks)
    assert Universe().densities(3).shape == (0, 0)


def test_print_shows_a_picture_that_fits_a_terminal():
    assert str(Universe()) == "B3/S23, generation 0, population 0"
    heading, *rows = str(Universe.random(4000, 1000)).splitlines()
    assert "50 x 50 to a character" in heading and rows == ["#" * 80] * 20


def test_a_drawn_seed_makes_the_same_soup_again():
    first, second = (Universe.random(30, 30, seed=None) for _ in range(2))
    assert first != second and first == Universe.random(30, 30, seed=first.seed)


def test_an_animation_is_saved_and_played_and_leaves_the_universe_alone(tmp_path):
    u, path = Universe.named("glider"), tmp_path / "a.gif"
    u.save(path, generations=8, every=2, trails=True, theme="light")
    animation = u.animate(8, every=2, trails=8, theme="light")
    assert bytes(animation) == path.read_bytes() and u.generation == 0
    assert Image.open(io.BytesIO(bytes(animation))).n_frames == 5
    assert "data:image/gif;base64,R0lGOD" in animation._repr_html_()
    with pytest.warns(UserWarning, match="just one picture"):
        u.save(path)
    with pytest.raises(TypeError, match="trails"):
        u.save(tmp_path / "a.png", trails=True)


def test_a_picture_says_which_ships_it_leaves_out(tmp_path):
    u = Universe.named("r-pentomino")
    assert u._repr_html_() is None
    u.step(1103)
    assert "109 x 51 cells" in str(u) and "6 distant ships" in str(u)
    with pytest.warns(UserWarning, match="6 distant ships"):
        u.save(tmp_path / "a.png")
    u.save(tmp_path / "a.png", region="all", scale=1)
    assert Image.open(io.BytesIO((tmp_path / "a.png").read_bytes())).size == (501, 525)
    assert "6 distant" in u._repr_html_()


@pytest.mark.parametrize("topology", ["bounded", "torus", "klein"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_has_any_leading_axes_and_generations_for_each_board(topology, threads):
    batch = reference.soup(3, 200, 6, 9).astype(np.float32)
    generations = np.arange(200) % 4
    after = bitlife.step(batch, generations, "B36/S23", topology, threads=threads)
    assert after.dtype == np.float32 and after.shape == batch.shape
    for index in np.ndindex(3, 200):
        expected = reference.step(batch[index], generations[index[1]], "B36/S23", topology)
        assert np.array_equal(after[index], expected)
    batch[2, 150, 1, 2] = 7
    with pytest.raises(ValueError, match=r"board\[2, 150, 1, 2\] is 7"):
        bitlife.step(batch, threads=threads)


def test_generations_must_fit_the_batch_and_may_be_huge():
    blinkers = np.zeros((2, 5, 5), np.uint8)
    blinkers[:, 2, 1:4] = 1
    after = bitlife.step(blinkers, [10**12, 10**12 + 1])
    assert np.array_equal(after, [blinkers[0], blinkers[0].T])
    for generations, cause in [([1, 2, 3], "do not fit"), ([1, -1], "whole"), ([0.5, 1], "whole")]:
        with pytest.raises(ValueError, match=cause):
            bitlife.step(blinkers, generations)
