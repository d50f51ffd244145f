#!/usr/bin/env python3
"""Times bitlife beside lifelib's upattern (pip install python-lifelib), stepping only."""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import hensel
import pairing
from pairing import Bitlife, Outcome, Sides, timed

DRIVER = Path(__file__).with_name("upattern.cpp")
FLAGS = ["-std=c++11", "-O3", "-march=native"]
# The 13-cell form of the methuselah, one row to a string.
LIDKA = ["......o..", "......ooo", ".........", "...oo...o", "...o....o", "ooo.....o"]
LIDKA_GENERATIONS = 30_000
# lifelib's tori are multiples of 28 x 56 cells.
SOUP_SIDE, SOUP_GENERATIONS = 4088, [1024, 16_384, 131_072]
HENSEL_SIDE, HENSEL_GENERATIONS = 2048, 1024


def headers(options) -> Path:
    if options.lifelib:
        return options.lifelib
    package = importlib.util.find_spec("lifelib")
    if not package:
        sys.exit("lifelib is not installed: pip install python-lifelib, or give --lifelib")
    return Path(package.origin).parent


def driver(options: argparse.Namespace, scratch: Path, rule: str = "B3/S23") -> Path:
    """Builds the driver for this CPU and a rule, unless an earlier case has."""
    rule = rule.lower().replace("/", "")
    binary = scratch / f"upattern-{rule}"
    if not binary.exists():
        # lifelib writes a rule's code among its headers, so it gets a copy of them.
        copy = shutil.copytree(headers(options), scratch / "lifelib", dirs_exist_ok=True)
        script = f"import sys; sys.path.insert(0, {str(scratch)!r}); from lifelib import autocompile; "
        script += f"autocompile.set_rules({rule!r})"
        timed(sys.executable, "-c", script)
        timed(options.compiler, *FLAGS, "-isystem", copy, DRIVER, "-o", binary)
    return binary


def has_tall_tiles(options) -> bool:
    command = [options.compiler, *FLAGS, "-dM", "-E", "-x", "c++", "-"]
    return b"__AVX512F__" in subprocess.run(command, input=b"", capture_output=True).stdout


def run_lifelib(binary: Path, image: Path, generations: int, grid: str) -> Outcome:
    population, seconds = timed(binary, image, generations, grid)[1].split()
    return Outcome(float(seconds), int(population))


def lidka(options, scratch: Path) -> Sides:
    cells, image = scratch / "lidka.cells", scratch / "lidka.pbm"
    cells.write_text("\n".join(LIDKA) + "\n")
    timed(options.bitlife, "convert", cells, image)
    lifelib = partial(run_lifelib, driver(options, scratch), image, LIDKA_GENERATIONS)
    sides = {
        "bitlife": partial(Bitlife(options).stepping, cells, "-g", LIDKA_GENERATIONS),
        "upattern 28 x 28": partial(lifelib, "plane"),
    }
    if has_tall_tiles(options):
        sides["upattern 28 x 44"] = partial(lifelib, "plane-tall")
    return sides


def soup(generations: int, options: argparse.Namespace, scratch: Path) -> Sides:
    bitlife = Bitlife(options)
    image = bitlife.write_soup(SOUP_SIDE, scratch / "soup.pbm")
    return {
        "bitlife": partial(bitlife.stepping, "--random", f"{SOUP_SIDE}x{SOUP_SIDE}", "-g", generations),
        "upattern 28 x 28": partial(run_lifelib, driver(options, scratch), image, generations, "torus"),
    }


def hensel_soup(rule: str, options: argparse.Namespace, scratch: Path) -> Sides:
    bitlife = Bitlife(options)
    # lifelib takes only the canonical spelling.
    rule = json.loads(timed(options.bitlife, "run", "--random", 1, "--rule", rule, "--json")[1])["rule"].split(":")[0]
    image = bitlife.write_soup(HENSEL_SIDE, scratch / "hensel.pbm")
    return {
        "bitlife": partial(bitlife.stepping, image, "--topology", "infinite", "--rule", rule, "-g", HENSEL_GENERATIONS),
        "upattern 16 x 16": partial(run_lifelib, driver(options, scratch, rule), image, HENSEL_GENERATIONS, "plane-any"),
    }


def main() -> None:
    cases = {"lidka": lidka} | {f"soup-{n}": partial(soup, n) for n in SOUP_GENERATIONS}
    cases |= {f"hensel-{name}": partial(hensel_soup, rule) for name, rule in hensel.RULES.items()}
    parser = pairing.parser(__doc__, cases)
    parser.add_argument("--lifelib", type=Path, help="its headers (default: the installed package)")
    parser.add_argument("--compiler", default="g++", help="default: %(default)s")
    options = parser.parse_args()
    pairing.compare({name: partial(case, options) for name, case in cases.items()}, options)


if __name__ == "__main__":
    main()
