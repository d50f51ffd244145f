"""`bitlife.Universe`: making, stepping, editing and saving."""

import copy
import io
import pickle

import bitlife
import matplotlib.image
import numpy as np
import pytest
import reference
from bitlife import Universe
from numpy.testing import assert_array_equal
from reference import soup

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_a_soup_is_the_same_as_on_the_command_line():
    u = Universe.random(width=100, height=70, seed=1, density=0.3, rule="B36/S23")
    u.step(10)
    # From `bitlife run --random 100x70 --seed 1 --density 0.3 --rule B36/S23 -g 10 --json`.
    assert (u.digest, u.rule, u.grid, u.generation) == (
        "6cfbb0d6ae8b2f34",
        "B36/S23",
        ":T100,70",
        10,
    )


@pytest.mark.parametrize(
    ("engine", "topology"),
    [("dense", "torus"), ("sparse", "torus"), ("sparse", "infinite"), ("hashlife", "infinite")],
)
def test_every_engine_gives_the_references_cells_and_populations(engine, topology):
    board = soup(45, 71)
    u = Universe.from_numpy(board, topology=topology, engine=engine)
    margin = 25 if topology == "infinite" else 0
    states = [reference.step(np.pad(board, margin), n, topology="torus") for n in (0, 10, 20, 25)]
    assert u.populations(25, every=10).tolist() == [state.sum() for state in states]
    region = (-35 - margin, -22 - margin, 71 + 2 * margin, 45 + 2 * margin)
    assert_array_equal(u.to_numpy(region), states[-1])
    assert (u.engine, u.generation, u.topology) == (engine, 25, topology)


def test_an_array_is_the_board_or_the_live_cells_or_the_given_region():
    board = soup(5, 8)
    u = Universe.from_numpy(board)
    assert_array_equal(u.to_numpy((-3, -1, 7, 4), dtype=float), board[1:, 1:])
    assert_array_equal(np.asarray(u), board)
    assert_array_equal(Universe.named("glider").to_numpy(), GLIDER)
    assert Universe.named("glider", rule="B3/S23:T0,8").to_numpy().shape == (8, 3)
    assert Universe().to_numpy((0, 0, 2**40, 0)).shape == (0, 2**40)
    assert (Universe().to_numpy().shape, Universe().bounding_box) == ((0, 0), None)


@pytest.mark.filterwarnings("ignore:live cells have reached")
def test_b0_is_literal_on_a_finite_board_unless_it_is_gollys_or_emulated_on_request():
    board, rule = soup(9, 9), "B03/S23"
    assigned = Universe.from_numpy(board)
    assigned.rule = rule
    made = Universe.from_numpy(board, rule=rule)
    for u in (
        assigned,
        Universe.from_text(str(board.tolist()), rule=rule),
        Universe.from_text(made.to_text()),
        made,
    ):
        u.step()
        assert_array_equal(u.to_numpy(), reference.step(board, 1, rule))
    golly = Universe.from_text("x = 0, y = 0, rule = B03/S23:T9,9\n!")
    for u in golly, Universe(9, 9, rule=rule, literal_b0=False), Universe(rule=rule):
        with pytest.warns(UserWarning, match="differ from the background"):
            assert list(pickle.loads(pickle.dumps(u)).populations(1)) == [0, 0]


def test_a_pickles_keywords_do_not_undo_its_literal_b0():
    read, (snapshot,) = Universe(3, 3, rule="B0/S").__reduce__()
    assert list(read(snapshot, literal_b0=False).populations(1)) == [0, 9]


def test_a_region_that_leaves_the_board_is_refused():
    u = Universe.random(8, 8)
    before = u.copy()
    for use in u.to_numpy, u.copy, u.clear, u.fill, u.crop, u.sow, lambda _: u.get(4, 4):
        with pytest.raises(ValueError, match=r"from \(-4, -4\) to \(3, 3\)"):
            use((0, 0, 8, 8))
    assert u == before


def test_a_pattern_warns_once_when_it_reaches_a_dead_edge():
    u = Universe.named("glider", width=12, height=12, topology="bounded")
    u.step(4)
    with pytest.warns(UserWarning, match="dead edge") as warnings:
        u.step(40)
        u.step(40)
        Universe.from_numpy(GLIDER).step(4)
    assert len(warnings) == 1


def test_an_ambiguous_text_needs_its_format():
    with pytest.raises(ValueError, match='format="coordinates" or format="csv"'):
        Universe.from_text("1,2\n1,1\n0,1\n")
    with pytest.warns(UserWarning, match="header"):
        assert Universe.from_text("1,2\n1,1\n0,1\n", format="csv").grid == ":P2,2"
    with pytest.raises(ValueError, match="contradicts"):
        Universe.named("glider", rule="B3/S23:T64,64", topology="bounded")


def test_a_universe_or_a_masked_array_is_refused_as_a_board():
    glider, masked = Universe.named("glider"), np.ma.masked_equal(GLIDER, 1)
    for board in glider, [glider, glider]:
        with pytest.raises(TypeError, match="its own rule"):
            bitlife.step(board, 4)
    for board in masked, [masked, masked], list(masked), (list(masked),):
        with pytest.raises(ValueError, match="masked"):
            bitlife.step(board)


def test_a_population_beyond_64_bits_is_exact():
    u = Universe(engine="hashlife")
    u.fill((0, 0, 2**40, 2**40))
    assert (u.population, u.digest) == (2**80, None)
    assert u.populations(1).tolist() == [2**80, 4 + 4 * (2**40 - 2)]
    assert pickle.loads(pickle.dumps(u)) == u


def test_edits_match_the_same_edits_in_numpy():
    board, patch = soup(20, 30), soup(4, 6, seed=1)
    u = Universe.from_numpy(board, topology="torus")
    u.paste(patch, -15, -10, orientation="rot90", blend="replace")
    board[:6, :4] = np.rot90(patch, -1)
    u.paste(Universe.named("glider"), 14, 0, blend="toggle")
    board[10:13, [29, 0, 1]] ^= np.array(GLIDER, "u1")
    u.clear((0, 0, 5, 2))
    board[10:12, 15:20] = 0
    u.set(1, 1, np.uint8(1))
    board[11, 16] = 1
    u.sow((5, 5, 8, 3), seed=4)
    board[15:18, 20:28] = Universe.random(8, 3, seed=4).to_numpy()
    assert_array_equal(u.to_numpy(), board)
    u.paste(u, *u.bounding_box[:2], blend="toggle")
    assert u.population == 0


def test_a_search_finds_a_period_or_gives_up():
    assert Universe.named("pulsar").find_cycle() == (3, (0, 0), False)
    assert Universe.named("diehard").find_cycle().dead
    gun = Universe.named("gosper-gun")
    assert (gun.find_cycle(100), gun.generation) == (None, 100)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda u: pickle.loads(pickle.dumps(u))]
)
def test_a_copy_has_everything_and_is_independent(duplicate):
    u = Universe.random(50, 40, rule="B03/S23:K50*,40", literal_b0=True, max_memory=1e6)
    u.step(3)
    other = duplicate(u)
    assert (other, other.generation, other.max_memory) == (u, 3, 10**6)
    assert other.to_text() == u.to_text()
    other.step()
    assert other != u and u != "a string"


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", "a.blife"])
def test_a_file_keeps_the_state_and_the_comments(name, tmp_path):
    u = Universe.named("acorn", rule="HighLife")
    u.step(50)
    u.save(tmp_path / name)
    assert bitlife.load(tmp_path / name).to_text() == u.to_text()
    assert "#N acorn" in u.to_text()


def test_numpy_and_the_package_read_each_others_files(tmp_path):
    board = soup(13, 70)
    for kind in ["?", ">i2", "f2", "f8"]:
        np.save(tmp_path / "in.npy", np.asfortranarray(board.astype(kind)))
        bitlife.load(tmp_path / "in.npy").save(tmp_path / "out.npy")
        assert_array_equal(np.load(tmp_path / "out.npy"), board)


def test_pictures_show_the_cells(tmp_path):
    u = Universe.from_numpy(board := soup(12, 98))
    pixels = matplotlib.image.imread(io.BytesIO(u._repr_png_()))
    side = pixels.shape[1] // 98
    assert_array_equal(pixels[::side, ::side, 1] > 0.5, board)
    u.save(tmp_path / "small", "png", scale=1 / 49)
    assert matplotlib.image.imread(tmp_path / "small", "png").shape[:2] == (1, 2)
    assert Universe()._repr_png_().startswith(b"\x89PNG")


def test_warnings_go_through_the_warnings_module(tmp_path):
    with pytest.warns(UserWarning, match="first of several"):
        u = Universe.from_text("x = 1, y = 1, rule = B2/S\no!\nx = 2, y = 1\n2o!")
    with pytest.warns(UserWarning, match="does not keep the rule"):
        u.save(tmp_path / "a.cells")


def test_a_universe_that_outgrows_its_limit_can_go_on_with_a_higher_one():
    u = Universe.random(64, 64, rule="B34/S34", topology="infinite", max_memory=50_000)
    unlimited = Universe.random(64, 64, rule="B34/S34", topology="infinite")
    with pytest.raises(MemoryError, match="stopped at generation"):
        u.step(10**6)
    u.max_memory = 10**8
    u.step(100)
    unlimited.step(u.generation)
    assert u == unlimited


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: bitlife.load("no/such.rle"), FileNotFoundError, "no/such.rle"),
        (lambda: Universe().save("no/such.rle"), FileNotFoundError, "no/such.rle"),
        (lambda: Universe().save("a.jpg"), ValueError, "tells no format"),
        (lambda: Universe().save("a.rle", scale=2), ValueError, "for pictures"),
        (lambda: Universe().to_text("npy"), ValueError, "no text"),
        (lambda: Universe.from_text("x = 3, y = 3\nbo$2bq!"), ValueError, "line 2, column 6"),
        (lambda: Universe.from_text("PQ\nQQ"), ValueError, "alive="),
        (lambda: Universe.named("glidr"), ValueError, "patterns"),
        (lambda: Universe(5), ValueError, "both width and height"),
        (lambda: Universe(topology="torus"), ValueError, "finite"),
        (lambda: Universe(5, 5, rule="Life:T9,9"), ValueError, "contradicts"),
        (lambda: Universe(rule="\ud800"), ValueError, "rule: "),
        (lambda: Universe(thread=2), TypeError, "'thread'"),
        (lambda: Universe(threads=0), ValueError, "threads: expected from 1"),
        (lambda: Universe(5, 5, engine="hashlife"), ValueError, "infinite plane"),
        (lambda: Universe(5, 5).set(3, 0), ValueError, r"from \(-2, -2\) to \(2, 2\)"),
        (lambda: Universe().set(0, 0, 2), ValueError, "neither 0 nor 1"),
        (lambda: Universe().fill((0, 0, -1, 1)), ValueError, "a region is"),
        (lambda: Universe().populations(5, every=0), ValueError, "at least 1"),
        (lambda: Universe.random(9, 9, density=2), ValueError, "density"),
        (lambda: Universe.random(9, 9, rule="Life:T5,5"), ValueError, "does not fit"),
        (lambda: Universe.random(10**9, 10**9), MemoryError, "memory"),
        (lambda: Universe(10**9, 10**9).to_numpy(), MemoryError, "more than is free"),
        (lambda: Universe().to_numpy((0, 0, 2**62, 2**62)), MemoryError, "more than is free"),
        (lambda: Universe().populations(10**18), MemoryError, "more than is free"),
        (lambda: Universe.from_text("#CXRLE Gen=1\no!").step(2**64 - 1), OverflowError, "limit"),
    ],
)
def test_errors_are_the_usual_exceptions_and_name_their_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()
