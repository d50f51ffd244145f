"""A fast, exact Game of Life: NumPy in, NumPy out.

`step` advances an array, or a batch of them. A `Universe` keeps its cells packed, on a board or on
the infinite plane, and can be edited, measured, searched and saved.

>>> u = Universe.named("r-pentomino")
>>> u.step(1103)
>>> u.population
116
"""

from typing import NamedTuple

from ._bitlife import (
    VERSION,
    Animation,
    Universe,
    ensemble,
    load,
    merge_searches,
    patterns,
    search,
    step,
)
from ._results import Census, Fate, Identity, SearchReport

__all__ = [
    "Animation",
    "Census",
    "Cycle",
    "Fate",
    "Identity",
    "Rect",
    "SearchReport",
    "Universe",
    "ensemble",
    "load",
    "merge_searches",
    "patterns",
    "search",
    "step",
]
__version__ = VERSION
del VERSION


class Rect(NamedTuple):
    """A region: its top left cell and its size."""

    x: int
    y: int
    width: int
    height: int


class Cycle(NamedTuple):
    """How a universe repeats: its period, its (dx, dy) in each period, and whether it is empty."""

    period: int
    displacement: tuple[int, int]
    dead: bool
