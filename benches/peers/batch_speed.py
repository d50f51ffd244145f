#!/usr/bin/env python3
"""Times `bitlife.step` on batches of small tori against NumPy, on one thread.

NumPy has a byte for each cell. It gets the fastest version on the whole array, and then the fastest that
is tuned: on chunks that fit the cache, perhaps with the boards along the last axis.
Needs `pip install ./crates/python`.
"""

import itertools
from collections.abc import Callable

import bitlife
import numpy as np
from hensel import RULES
from numpy_speed import Cells, row, seconds

Step = Callable[[Cells], Cells]
CHUNK_CELLS = [1 << 16, 1 << 18]


def padded(boards: Cells) -> Cells:
    """Wraps the first two axes."""
    boards = np.concatenate([boards[-1:], boards, boards[:1]], 0)
    return np.concatenate([boards[:, -1:], boards, boards[:, :1]], 1)


def conway_by_rolls(boards: Cells) -> Cells:
    rows = boards + np.roll(boards, 1, 0) + np.roll(boards, -1, 0)
    return (((rows + np.roll(rows, 1, 1) + np.roll(rows, -1, 1) - boards) | boards) == 3).view(np.uint8)


def conway_by_slices(boards: Cells) -> Cells:
    around = padded(boards)
    rows = around[:-2] + around[1:-1] + around[2:]
    return (((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - boards) | boards) == 3).view(np.uint8)


def by_table(rule: str) -> Step:
    cases = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(np.uint8).reshape(512, 3, 3)
    table = bitlife.step(cases, rule=rule)[:, 1, 1].copy()

    def step(boards: Cells) -> Cells:
        around = padded(boards)
        rows = (around[:, :-2] + 2 * around[:, 1:-1] + 4 * around[:, 2:]).astype(np.uint16)
        return table.take(rows[:-2] + 8 * rows[1:-1] + 64 * rows[2:])

    return step


def version(batch: Cells, step: Step, chunk_cells: int, is_batch_last: bool) -> Callable[[int], Cells]:
    """Takes a chunk of boards through all generations. In memory, their axis may be the last."""

    def run(generations: int) -> Cells:
        after, count = np.empty_like(batch), max(1, chunk_cells // batch[0].size)
        for first in range(0, len(batch), count):
            boards = batch[first : first + count].transpose(1, 2, 0)
            boards = boards.copy() if is_batch_last else boards
            for _ in range(generations):
                boards = step(boards)
            after[first : first + count] = boards.transpose(2, 0, 1)
        return after

    return run


def compare(boards: int, side: int, generations: int, name: str = "Life") -> None:
    batch = np.random.default_rng(0).integers(0, 2, (boards, side, side), np.uint8)
    rule = RULES.get(name, name)
    steps = [conway_by_rolls, conway_by_slices] if name == "Life" else [by_table(rule)]
    whole = [version(batch, step, batch.size, False) for step in steps]
    tuned = [version(batch, *it) for it in itertools.product(steps, CHUNK_CELLS, (False, True))]

    def ours() -> Cells:
        return bitlife.step(batch, generations, rule, "torus", threads=1)

    label = f"{boards:,} × {side}², {generations} of {name}"
    for kind, versions in {"whole": whole, "tuned": tuned}.items():
        best = min(versions, key=lambda run: min(seconds(lambda: run(min(generations, 8)))() for _ in range(2)))
        assert np.array_equal(best(generations), ours())
        row(f"{label}: {kind}", seconds(lambda: best(generations)), seconds(ours, 3))
    row(f"{label}: ndarray.copy", seconds(batch.copy, 3), seconds(ours, 3))


def main() -> None:
    print("| boards, generations | NumPy, ms | bitlife, ms | median ratio |\n|---|--:|--:|--:|")
    for boards, side in [(200_000, 8), (50_000, 25), (3000, 128)]:
        compare(boards, side, 1)
    for name in ["Life", "tlife"]:
        compare(50_000, 32, 100, name)


if __name__ == "__main__":
    main()
