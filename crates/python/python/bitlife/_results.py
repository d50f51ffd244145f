"""The keys of the dictionaries that describe objects. They are those of the command line's JSON."""

from typing import TypedDict


class Endless(TypedDict, total=False):
    """Why a run would never end: its cause is "gun", "puffer" or "ships"."""

    cause: str
    period: int
    displacement: list[int]


class Fate(TypedDict, total=False):
    """How `Universe.run_until` has stopped: "stable", "cycle", "endless" or "done"."""

    generation: int
    stopped: str
    lifespan: int | None
    period: int | None
    displacement: list[int] | None
    dead: bool
    cycle_start: int | None
    endless: Endless


class Counted(TypedDict):
    """One kind of object, with the [x, y] of each if there are at most ten."""

    apgcode: str
    name: str | None
    count: int
    positions: list[list[int]]


class Unclassified(TypedDict):
    """The clusters that are no object, and their live cells in all."""

    count: int
    cells: int
    positions: list[list[int]]


class Census(Fate):
    """The result of `Universe.census`."""

    objects: list[Counted]
    unclassified: Unclassified


class Size(TypedDict):
    """The sides of a box."""

    width: int
    height: int


class Identity(TypedDict):
    """The result of `Universe.identify`."""

    kind: str
    apgcode: str | None
    name: str | None
    period: int | None
    displacement: list[int] | None
    speed: str | None
    min_population: int | None
    max_population: int | None
    bounding_box: Size | None
    heat: float | None
    lifespan: int | None


class Sampled(TypedDict):
    """One kind of object, with the names of the first soups that leave it."""

    apgcode: str
    name: str | None
    count: int
    samples: list[str]


class Lifespan(TypedDict):
    """A long-lived soup."""

    soup: str
    lifespan: int


class Unsettled(TypedDict):
    """Soups whose objects are not all counted."""

    kind: str
    period: int | None
    count: int
    samples: list[str]


class SearchReport(TypedDict):
    """The result of `search`."""

    version: int
    prefix: str
    rule: str
    symmetry: str
    soups: int
    ranges: list[list[int]]
    objects: list[Sampled]
    longest_lived: list[Lifespan]
    unsettled: list[Unsettled]
