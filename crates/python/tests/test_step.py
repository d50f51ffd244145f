"""`bitlife.step`: arrays in, arrays out."""

import bitlife
import numpy as np
import pytest
import reference
from numpy.testing import assert_array_equal
from reference import soup

TYPES = ["?", "i1", "u1", "i2", ">u2", "i4", ">i4", "i8", "u8", "f2", "f4", "f8", ">f8", "g"]


@pytest.mark.parametrize("seed", range(60))
def test_any_size_rule_and_topology_gives_the_references_cells(seed):
    random = np.random.default_rng(seed)
    board = soup(random.integers(1, 40), random.integers(1, [9, 130, 2200][seed % 3]), seed=seed)
    counts = ["".join(map(str, np.flatnonzero(random.random(9) < 0.4))) for _ in "BS"]
    rule = "B3/S23" if seed % 4 == 0 else "B{}/S{}".format(*counts)
    arguments = random.integers(0, 9), rule, str(random.choice(["bounded", "torus", "klein"]))
    given = board.astype(TYPES[seed % len(TYPES)])
    assert_array_equal(bitlife.step(given, *arguments), reference.step(board, *arguments))


@pytest.mark.parametrize("kind", TYPES)
def test_every_type_and_layout_comes_back_with_its_type_and_shape(kind):
    whole = soup(40, 2100).astype(kind)
    records = np.zeros(whole.shape, [("pad", "u1"), ("cell", kind)])
    records["cell"] = whole
    unaligned = np.frombuffer(b"\0" + whole.tobytes(), kind, offset=1).reshape(whole.shape)
    views = [whole, whole.T, whole[::-2, 5::3], np.broadcast_to(whole[0], (3, 2100)), whole[:, :1]]
    for board in [*views, np.asfortranarray(whole), records["cell"], unaligned]:
        before, after = board.copy(), bitlife.step(board)
        assert after.dtype == board.dtype
        assert_array_equal(after, reference.step(before))
        assert_array_equal(board, before)


def test_lists_nonzero_bools_negative_zeros_and_float_counts_are_accepted():
    board = soup(7, 9)
    assert_array_equal(bitlife.step(board.tolist(), 1e1), reference.step(board, 10))
    assert_array_equal(bitlife.step((board * 255).view(bool), 0), board)
    assert_array_equal(bitlife.step(np.where(board, 1.0, -0.0), 0), board)
    assert_array_equal(bitlife.step(board, rule="Life:T9,7"), bitlife.step(board, topology="torus"))


@pytest.mark.parametrize("threads", [None, 1, 3, 9])
@pytest.mark.parametrize("shape", [(0, 4, 4), (1, 5, 6), (7, 9, 11), (5, 130, 170)])
def test_a_batch_gives_the_same_cells_as_its_boards_one_by_one(shape, threads):
    batch = soup(*shape).astype("f4")[:, ::-1]
    after = bitlife.step(batch, 3, "B36/S23", "torus", threads=threads)
    assert after.shape == shape
    for board, result in zip(batch, after, strict=True):
        assert_array_equal(result, reference.step(board, 3, "B36/S23", "torus"))


@pytest.mark.parametrize(
    ("kind", "value"),
    [("u1", 255), ("i1", -1), ("i2", 256), (">i8", 2), ("f2", 0.5), ("f8", np.nan), ("g", 3)],
)
def test_a_value_that_is_no_cell_is_named_with_its_place(kind, value):
    batch = np.asfortranarray(soup(4, 30, 1500).astype(kind))
    batch[2, 17, 1300] = value
    with pytest.raises(ValueError, match=rf"board\[2, 17, 1300\] is {value}"):
        bitlife.step(batch, threads=2)
    with pytest.raises(ValueError, match=r"board\[17, 1300\]"):
        bitlife.Universe.from_numpy(batch[2])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (([0, 1],), ValueError, "this array has 1"),
        ((np.zeros((0, 3)),), ValueError, "3x0"),
        (([[0, 1], [1]],), ValueError, "shape"),
        (([["0", "1"]],), TypeError, "Booleans, integers or floats"),
        ((np.ma.array([[1, 1]], mask=[[0, 1]]),), ValueError, "masked"),
        (([[1j]],), TypeError, "complex"),
        (([[1]], -1), ValueError, "whole number"),
        (([[1]], 1.5), ValueError, "whole number"),
        (([[1]], 1, "B9/S"), ValueError, "B9/S"),
        (([[1]], 1, "B3/S23", "donut"), ValueError, "bounded, torus"),
        (([[1]], 1, "B3/S23", "infinite"), ValueError, "from_numpy"),
        (([[1]], 1, "B3/S23:T5,5"), ValueError, "own size"),
        (([[1]], 1, "B3/S23:T1,1", "bounded"), ValueError, "contradicts"),
        ((np.broadcast_to(0, (10**7, 10**7)),), MemoryError, "more than is free"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, error, words):
    with pytest.raises(error, match=words):
        bitlife.step(*arguments)
