"""Life in plain NumPy, which shares nothing with the package."""

import numpy as np


def soup(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 2, shape, dtype=np.uint8)


def step(board, generations=1, rule="B3/S23", topology="bounded"):
    born, kept = ([int(digit) for digit in part[1:]] for part in rule.split("/"))
    cells = np.asarray(board) == 1
    height, width = cells.shape
    for _ in range(generations):
        padded = np.pad(cells.astype(int), 1, "constant" if topology == "bounded" else "wrap")
        if topology == "klein":
            padded[[0, -1]] = padded[[0, -1], ::-1]
        block = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        cells = np.where(cells, np.isin(block - 1, kept), np.isin(block, born))
    return cells
