#!/usr/bin/env python3
"""Times bitlife's HashLife on long runs, as whole processes: beside Golly's, and beside itself.

Each column but the first is a side's time over that of `--engine hashlife` on one thread. The
patterns come with Debian's golly package, but for three that are taken from --more if it is given.
"""

import argparse
import gzip
import json
import re
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

import golly_speed
import pairing
from pairing import Outcome, Sides, measured

# The file under Golly's Patterns/HashLife or --more, and the generations as a power of two.
LONG_RUNS = {
    "metacatacryst": ("metacatacryst.mc", 26),
    "metapixel-galaxy": ("metapixel-galaxy.mc.gz", 20),
    "unlimited-novelty": ("unlimited-novelty.mc", 20),
    "demonoid": ("demonoid-c512-hashlife-friendly.mc.gz", 20),
    "pi": ("pi.mc.gz", 32),
    "gemini": ("gemini.mc.gz", 15),
    "caterpillar": ("caterpillar.mc.gz", 8),
}
SIDES = ["golly", "two-threads", "quarter-memory", "auto"]
MIB = 1 << 20


def bitlife(options: argparse.Namespace, path: Path, generations: int, *more: object) -> Outcome:
    """A run that prints nothing, as Golly's does."""
    command = [options.bitlife, "run", path, "-g", generations, "--backend", options.backend, "-q"]
    seconds, peak = measured(*command, *more)
    return Outcome(seconds, 0, peak)


def first_generation(path: Path) -> int:
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    found = re.search(rb"^#G (\d+)", text, re.MULTILINE)
    return int(found[1]) if found else 0


def golly(options: argparse.Namespace, path: Path, generations: int, *more: object) -> Outcome:
    last = first_generation(path) + generations
    seconds, peak = measured(options.bgolly, "-a", "HashLife", "-M", 8000, "-q", "-q", "-m", last, *more, path)
    return Outcome(seconds, 0, peak)


def check_cells(options: argparse.Namespace, path: Path, generations: int, sides: Sides) -> None:
    """Exits unless every side ends with the same cells."""
    digests = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, side in sides.items():
            result = Path(scratch, f"{name}.mc")
            side("-o", result)
            digests[name] = json.loads(pairing.timed(options.bitlife, "info", result, "--json", "--digest")[1])["digest"]
    if len(set(digests.values())) != 1:
        sys.exit(f"{path} after {generations} generations: the cells differ: {digests}")


def long_run(options: argparse.Namespace, path: Path, generations: int) -> Sides:
    ours = partial(bitlife, options, path, generations)
    forced = partial(ours, "--engine", "hashlife", "-t", 1)
    every = {
        "golly": partial(golly, options, path, generations),
        "two-threads": partial(ours, "--engine", "hashlife", "-t", 2),
        "quarter-memory": partial(forced, "--max-memory", forced().peak // 4),
        "auto": partial(ours, "-t", 1),
    }
    sides = {"hashlife": forced} | {name: every[name] for name in options.sides}
    if options.check:
        check_cells(options, path, generations, sides)
    return sides


def short_run(options: argparse.Namespace, path: Path, generations: int) -> Sides:
    ours = partial(bitlife, options, path, generations, "-t", 1, "--engine")
    return {engine: partial(ours, engine) for engine in ("hashlife", "sparse", "auto")}


def report(case: str, outcomes: dict[str, list[Outcome]]) -> None:
    def median_ratio(runs: list[Outcome], base: list[Outcome]) -> float:
        return statistics.median(a.seconds / b.seconds for a, b in zip(runs, base))

    def peak(runs: list[Outcome]) -> str:
        return f"{max(run.peak for run in runs) / MIB:.0f} MiB"

    base = outcomes["hashlife"]
    cells = [f"hashlife {statistics.median(run.seconds for run in base):.3f} s, {peak(base)}"]
    cells += [f"{name} {median_ratio(runs, base):.2f}, {peak(runs)}" for name, runs in outcomes.items() if runs is not base]
    if "sparse" in outcomes:
        worst = max(median_ratio(outcomes["auto"], outcomes[name]) for name in ("hashlife", "sparse"))
        cells.append(f"auto over the better {worst:.2f}")
    print(f"{case:<18} | " + " | ".join(cells), flush=True)


def main() -> None:
    names = [*LONG_RUNS, *golly_speed.PATTERNS, "soup"]
    parser = pairing.parser(__doc__, names)
    add = parser.add_argument
    add("--bgolly", default="bgolly", help="the program (default: %(default)s)")
    add("--patterns", type=Path, default="/usr/share/golly/Patterns", help="default: %(default)s")
    add("--more", type=Path, help="a folder with pi.mc.gz, gemini.mc.gz and caterpillar.mc.gz")
    add("--sides", nargs="+", choices=SIDES, default=SIDES, help="for the long runs (default: all)")
    add("--check", action="store_true", help="first compare the cells that each side of a long run ends with")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        for case in pairing.chosen(names, options.cases):
            if case in LONG_RUNS:
                file, power = LONG_RUNS[case]
                paths = [folder / file for folder in (options.patterns / "HashLife", options.more) if folder]
                path = next((path for path in paths if path.exists()), None)
                if path is None:
                    print(f"{case:<18} | skipped: there is no {file}")
                    continue
                sides = long_run(options, path, 1 << power)
            elif case == "soup":
                path = golly_speed.plane_soup(options, golly_speed.SOUP_SIDE, Path(scratch))
                sides = short_run(options, path, golly_speed.SOUP_GENERATIONS)
            else:
                file, generations = golly_speed.PATTERNS[case]
                sides = short_run(options, options.patterns / "Life" / file, generations)
            report(case, pairing.alternate(case, sides, options.repeats))


if __name__ == "__main__":
    main()
