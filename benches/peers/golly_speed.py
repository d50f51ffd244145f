#!/usr/bin/env python3
"""Times bitlife beside Golly's bgolly (Debian's golly package), as whole processes."""

import argparse
import re
import sys
from functools import partial
from pathlib import Path

import hensel
import pairing
from pairing import Bitlife, Outcome, Sides, timed

# The file under Golly's Patterns/Life, and the generation to reach.
PATTERNS = {
    "lidka": ("Methuselahs/lidka-predecessor.rle", 30_000),
    "breeder": ("Breeders/breeder.lif", 10_000),
    "spacefiller": ("Breeders/spacefiller.rle", 10_000),
    "turing-machine": ("Signal-Circuitry/Turing-Machine-3-state.rle", 20_000),
    "puffer-train": ("Puffers/puffer-train.rle", 50_000),
    "iwona": ("Methuselahs/iwona.rle", 30_000),
    "cordership-gun": ("Guns/Cordership-gun-p784.rle", 20_000),
    "twin-primes": ("Miscellaneous/twinprimes.rle", 10_000),
    "spider-rake": ("Rakes/spider-rake.rle", 30_000),
}
SOUP_SIDE, SOUP_GENERATIONS = 2048, 1000
CONVERT_SIDE = 8192
HENSEL_GENERATIONS = 1024


def run_golly(options, algorithm: str, path: Path, generation: int) -> Outcome:
    # Unless one step covers the whole run, bgolly counts the population at every generation.
    seconds, output = timed(options.bgolly, "-a", algorithm, "-m", generation, "-i", generation, path)
    found = re.search(rf"^{generation:,}: ([\d,]+)$", output, re.MULTILINE)
    if not found:
        sys.exit(f"bgolly did not reach generation {generation} of {path}:\n{output}")
    return Outcome(seconds, int(found[1].replace(",", "")))


def race(options, path: Path, generation: int, algorithms) -> Sides:
    ours = partial(Bitlife(options).whole_process, path, "--to-generation", generation)
    theirs = {name: partial(run_golly, options, name, path, generation) for name in algorithms}
    return {"bitlife": ours, **theirs}


def plane_soup(options, side: int, scratch: Path) -> Path:
    """A soup without its torus: a bounded grid would slow bgolly greatly."""
    path = Bitlife(options).write_soup(side, scratch / f"soup-{side}.rle")
    path.write_bytes(path.read_bytes().replace(f":T{side},{side}".encode(), b"", 1))
    return path


def pattern(name: str, options, _scratch: Path) -> Sides:
    file, generation = PATTERNS[name]
    return race(options, options.patterns / file, generation, options.algorithms.split(","))


def soup(options, scratch: Path) -> Sides:
    # A fresh soup has no regularity for HashLife to use.
    return race(options, plane_soup(options, SOUP_SIDE, scratch), SOUP_GENERATIONS, ["QuickLife"])


def hensel_soup(rule: str, options: argparse.Namespace, scratch: Path) -> Sides:
    path = scratch / "hensel.rle"
    path.write_text(plane_soup(options, SOUP_SIDE, scratch).read_text().replace("B3/S23", rule, 1))
    return race(options, path, HENSEL_GENERATIONS, ["QuickLife"])


def isotropic_pattern(path: Path, options: argparse.Namespace, _scratch: Path) -> Sides:
    return race(options, path, options.isotropic_generations, options.algorithms.split(","))


def convert(options, scratch: Path) -> Sides:
    source, target = plane_soup(options, CONVERT_SIDE, scratch), scratch / "converted.rle"

    def side(*command) -> Outcome:
        target.unlink(missing_ok=True)  # bgolly exits 0 even when it wrote nothing.
        seconds, _ = timed(*command)
        return Outcome(seconds, Bitlife(options).population(target))

    return {
        "bitlife": partial(side, options.bitlife, "convert", source, target),
        "bgolly": partial(side, options.bgolly, "-q", "-q", "-m", 0, "-o", target, source),
    }


def main() -> None:
    cases = {name: partial(pattern, name) for name in PATTERNS} | {"soup": soup, "convert": convert}
    cases |= {f"hensel-{name}": partial(hensel_soup, rule) for name, rule in hensel.RULES.items()}
    parser = pairing.parser(__doc__, [*cases, "isotropic-* (each of Golly's Non-Totalistic patterns)"])
    add = parser.add_argument
    add("--bgolly", default="bgolly", help="the program (default: %(default)s)")
    add("--patterns", type=Path, default="/usr/share/golly/Patterns/Life", help="default: %(default)s")
    add("--algorithms", default="QuickLife,HashLife", help="for the patterns (default: %(default)s)")
    add("--isotropic-generations", type=pairing.positive, default=1 << 15, metavar="N", help="default: %(default)s")
    options = parser.parse_args()
    for path in sorted((options.patterns.parent / "Non-Totalistic").rglob("*.rle*")):
        cases[f"isotropic-{path.name.split('.')[0]}"] = partial(isotropic_pattern, path)
    pairing.compare({name: partial(case, options) for name, case in cases.items()}, options)


if __name__ == "__main__":
    main()
