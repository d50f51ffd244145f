from collections.abc import Iterable, Sequence
from os import PathLike
from typing import (
    Any,
    ClassVar,
    Literal,
    SupportsFloat,
    SupportsIndex,
    TypeAlias,
    TypedDict,
    TypeVar,
    final,
    overload,
)

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Self, Unpack

from . import Cycle, Rect
from ._results import Census, Fate, Identity, SearchReport

__all__ = [
    "VERSION",
    "Animation",
    "Universe",
    "ensemble",
    "load",
    "merge_searches",
    "patterns",
    "search",
    "step",
]

VERSION: str

_Cell = TypeVar("_Cell", bound=np.generic)
_Count: TypeAlias = float | SupportsIndex  # a whole number, perhaps written like 1e9
_Path: TypeAlias = str | PathLike[str]
_Region: TypeAlias = Sequence[SupportsIndex]  # x, y, width, height
_Every: TypeAlias = _Count | str  # generations, or a ratio such as "1.1x"
_Measures: TypeAlias = str | Iterable[str]
_Table: TypeAlias = dict[str, NDArray[Any]]

class _PictureStyle(TypedDict, total=False):
    scale: SupportsFloat | None
    theme: str | None
    grid_lines: bool | None

class _AnimationStyle(_PictureStyle, total=False):
    every: _Every | None
    frame_delay: SupportsFloat | None
    caption: bool | None
    trails: SupportsIndex | None

class _Settings(TypedDict, total=False):
    rule: str | None
    topology: str | None
    literal_b0: bool | None
    threads: SupportsIndex | None
    engine: str
    max_memory: _Count | None

class _FileSettings(_Settings, total=False):
    width: _Count | None
    height: _Count | None
    center: bool
    clip: bool
    alive: str | None
    format: str | None

@overload
def step(
    board: NDArray[_Cell],
    generations: ArrayLike = 1,
    rule: str = "B3/S23",
    topology: str = "bounded",
    *,
    threads: SupportsIndex | None = None,
) -> NDArray[_Cell]: ...
@overload
def step(
    board: ArrayLike,
    generations: ArrayLike = 1,
    rule: str = "B3/S23",
    topology: str = "bounded",
    *,
    threads: SupportsIndex | None = None,
) -> NDArray[Any]: ...
def ensemble(
    width: _Count,
    height: _Count,
    seeds: Iterable[_Count],
    generations: _Count | None = None,
    measures: _Measures = (),
    *,
    every: _Every = 1,
    until: Literal["stable", "cycle"] | None = None,
    density: SupportsFloat = 0.5,
    **settings: Unpack[_Settings],
) -> _Table: ...
def load(path: _Path, **settings: Unpack[_FileSettings]) -> Universe: ...
def search(
    prefix: str,
    soups: _Count,
    *,
    first: _Count = 0,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    checkpoint: _Path | None = None,
    threads: SupportsIndex | None = None,
) -> SearchReport: ...
def merge_searches(reports: Sequence[SearchReport]) -> SearchReport: ...
def patterns() -> dict[str, str]: ...

@final
class Animation:
    def save(self, path: _Path) -> None: ...
    def __bytes__(self) -> bytes: ...
    def _repr_html_(self) -> str: ...

@final
class Universe:
    def __new__(
        cls,
        width: _Count | None = None,
        height: _Count | None = None,
        **settings: Unpack[_Settings],
    ) -> Self: ...
    @classmethod
    def random(
        cls,
        width: _Count,
        height: _Count,
        *,
        seed: _Count | None = 0,
        density: SupportsFloat = 0.5,
        **settings: Unpack[_Settings],
    ) -> Self: ...
    @classmethod
    def from_numpy(cls, board: ArrayLike, **settings: Unpack[_Settings]) -> Self: ...
    @classmethod
    def from_text(
        cls, text: str | bytes | bytearray, **settings: Unpack[_FileSettings]
    ) -> Self: ...
    @classmethod
    def named(cls, name: str, **settings: Unpack[_FileSettings]) -> Self: ...
    def copy(self, region: _Region | None = None) -> Self: ...

    rule: str
    @property
    def generation(self) -> int: ...
    @generation.setter
    def generation(self, value: _Count) -> None: ...
    @property
    def max_memory(self) -> int: ...
    @max_memory.setter
    def max_memory(self, value: _Count) -> None: ...
    @property
    def topology(self) -> str: ...
    @property
    def grid(self) -> str: ...
    @property
    def bounds(self) -> Rect | None: ...
    @property
    def bounding_box(self) -> Rect | None: ...
    @property
    def population(self) -> int: ...
    @property
    def digest(self) -> str | None: ...
    @property
    def seed(self) -> int | None: ...
    @property
    def engine(self) -> str: ...
    @property
    def threads(self) -> int: ...
    @property
    def memory_used(self) -> int: ...
    def step(self, generations: _Count = 1) -> None: ...
    def populations(self, generations: _Count, every: _Every = 1) -> NDArray[np.int64]: ...
    def measure(
        self, generations: _Count, measures: _Measures = (), every: _Every = 1
    ) -> _Table: ...
    def history(
        self,
        generations: _Count,
        every: _Every = 1,
        *,
        region: _Region | Literal["all"] | None = None,
        dtype: DTypeLike | None = None,
    ) -> NDArray[Any]: ...
    def distance(self, other: Universe) -> int: ...
    def densities(self, block: _Count, region: _Region | None = None) -> NDArray[np.float64]: ...
    def find_cycle(self, limit: _Count | None = None) -> Cycle | None: ...
    def run_until(self, what: Literal["stable", "cycle"], limit: _Count | None = None) -> Fate: ...
    def census(self, limit: _Count | None = None) -> Census: ...
    def identify(self, limit: _Count = 100000, *, period: _Count | None = None) -> Identity: ...
    def get(self, x: SupportsIndex, y: SupportsIndex) -> bool: ...
    def set(self, x: SupportsIndex, y: SupportsIndex, alive: SupportsFloat = True) -> None: ...
    def clear(self, region: _Region | None = None) -> None: ...
    def fill(self, region: _Region) -> None: ...
    def crop(self, region: _Region) -> None: ...
    def sow(
        self, region: _Region, *, seed: _Count | None = 0, density: SupportsFloat = 0.5
    ) -> None: ...
    def paste(
        self,
        pattern: Universe | ArrayLike,
        x: SupportsIndex,
        y: SupportsIndex,
        *,
        orientation: str = "identity",
        blend: str = "add",
    ) -> None: ...
    @overload
    def to_numpy(
        self, region: _Region | None = None, *, dtype: None = None
    ) -> NDArray[np.uint8]: ...
    @overload
    def to_numpy(self, region: _Region | None = None, *, dtype: DTypeLike) -> NDArray[Any]: ...
    def to_text(self, format: str = "rle") -> str: ...
    def save(
        self,
        path: _Path,
        format: str | None = None,
        *,
        region: _Region | Literal["all"] | None = None,
        generations: _Count | None = None,
        **style: Unpack[_AnimationStyle],
    ) -> None: ...
    def animate(
        self,
        generations: _Count = 100,
        *,
        region: _Region | Literal["all"] | None = None,
        **style: Unpack[_AnimationStyle],
    ) -> Animation: ...
    def _repr_html_(self) -> str | None: ...
    def _repr_png_(self) -> bytes: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, index: tuple[SupportsIndex, SupportsIndex], /) -> np.uint8: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(
        self, index: tuple[SupportsIndex | slice, SupportsIndex | slice], /
    ) -> NDArray[np.uint8]: ...
    def __setitem__(
        self, index: tuple[SupportsIndex | slice, SupportsIndex | slice], value: ArrayLike, /
    ) -> None: ...
    def __and__(self, other: Universe, /) -> Self: ...
    def __or__(self, other: Universe, /) -> Self: ...
    def __xor__(self, other: Universe, /) -> Self: ...
    def __sub__(self, other: Universe, /) -> Self: ...
    def __rand__(self, other: Universe, /) -> Self: ...
    def __ror__(self, other: Universe, /) -> Self: ...
    def __rxor__(self, other: Universe, /) -> Self: ...
    def __rsub__(self, other: Universe, /) -> Self: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: object, /) -> Self: ...
    def __eq__(self, other: object, /) -> bool: ...
    __hash__: ClassVar[None]  # type: ignore[assignment]
