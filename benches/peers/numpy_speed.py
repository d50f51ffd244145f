#!/usr/bin/env python3
"""Times the Python package against the usual SciPy and NumPy versions of Life, on one thread.

Needs `pip install ./crates/python scipy`, and for the last row a release build of the command line.
"""

import json
import statistics
import time
import timeit
from collections.abc import Callable

import bitlife
import numpy as np
from numpy.typing import NDArray
from pairing import RELEASE_BINARY, timed
from scipy import ndimage, signal

Cells = NDArray[np.uint8]
ROUNDS = 9
RING = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


def rolled(board: Cells) -> Cells:
    """The fastest way with `roll`: rows first, so that it takes four rolls and not eight."""
    rows = board + np.roll(board, 1, 0) + np.roll(board, -1, 0)
    return rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1) - board


COUNTS: dict[str, Callable[[Cells], Cells]] = {
    "scipy.signal.convolve2d": lambda b: signal.convolve2d(b, RING, mode="same", boundary="wrap"),
    "scipy.ndimage.convolve": lambda b: ndimage.convolve(b, RING, mode="wrap"),
    "numpy.roll, eight times": lambda b: sum(
        np.roll(b, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x
    ),
    "numpy.roll, four times": rolled,
}


def life(board: Cells, generations: int, count: Callable[[Cells], Cells]) -> Cells:
    for _ in range(generations):
        neighbours = count(board)
        board = ((neighbours == 3) | ((board == 1) & (neighbours == 2))).view(np.uint8)
    return board


def seconds(work: Callable[[], object], calls: int = 1) -> Callable[[], float]:
    return lambda: timeit.timeit(work, number=calls) / calls


def row(name: str, peer: Callable[[], float], ours: Callable[[], float]) -> None:
    pairs = [(peer(), ours()) if n % 2 else (ours(), peer())[::-1] for n in range(ROUNDS)]
    medians = [f"{1e3 * statistics.median(side):.4g}" for side in zip(*pairs)]
    ratio = statistics.median(theirs / mine for theirs, mine in pairs)
    print(f"| {name} | {medians[0]} | {medians[1]} | {ratio:.3g} |", flush=True)


def stepping(board: Cells, generations: int, name: str) -> None:
    def peer() -> Cells:
        return life(board, generations, COUNTS[name])

    def ours() -> Cells:
        return bitlife.step(board, generations, "B3/S23", "torus", threads=1)

    assert np.array_equal(peer(), ours())
    calls = 1000 if board.size < 10_000 else 1
    label = f"{len(board)}², {generations} generations: {name}"
    row(label, seconds(peer, calls), seconds(ours, 5 * calls))


def converting(board: NDArray[np.generic]) -> None:
    universe, copy = bitlife.Universe.from_numpy(board, threads=1), seconds(board.copy, 5)
    load = seconds(lambda: bitlife.Universe.from_numpy(board, threads=1), 5)
    store = seconds(lambda: universe.to_numpy(dtype=board.dtype), 5)
    row(f"from_numpy, {board.dtype}: ndarray.copy", copy, load)
    row(f"to_numpy, {board.dtype}: ndarray.copy", copy, store)


def on_the_command_line() -> float:
    _, summary = timed(RELEASE_BINARY, "run", "--random", 16384, "-g", 1000, "-t", 1, "--json")
    return float(json.loads(summary)["seconds"])


def in_python() -> float:
    universe = bitlife.Universe.random(16384, 16384, threads=1)
    start = time.perf_counter()
    universe.step(1000)
    return time.perf_counter() - start


def main() -> None:
    print("| work: peer | peer, ms | bitlife, ms | median ratio |\n|---|--:|--:|--:|")
    board = np.random.default_rng(0).integers(0, 2, (4096, 4096), np.uint8)
    stepping(board[:25, :25].copy(), 1, "numpy.roll, four times")
    for kind in (np.uint8, np.bool_, np.float32, np.int64):
        converting(board.astype(kind))
    for name in COUNTS:
        stepping(board, 1, name)
    for name in list(COUNTS)[2:]:
        stepping(board, 100, name)
    row("16384², 1000 generations: the command line", on_the_command_line, in_python)


if __name__ == "__main__":
    main()
