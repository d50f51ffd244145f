#!/usr/bin/env python3
"""Times bitlife against itself: shapes, rules, back ends and threads.

The runs of a group take turns, and each is compared with the group's first in the same round.
Each round has its own order, since successive processes tend to land on alternate cores.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
from peers import hensel
from peers.pairing import RELEASE_BINARY, chosen, positive, timed

TWICE = "two processes of "
WHOLE = "the whole process of "


def soup(size: str, updates: float) -> str:
    """A dense soup, for a whole number of passes."""
    width, height = map(int, size.split("x"))
    generations = 32 * max(2, round(updates / (32 * width * height)))
    return f"--random {size} -g {generations} --engine dense"


def dense(size: str, more: str = "", updates: float = 4e10) -> str:
    return f"{soup(size, updates)} -t 1 {more}"


def threads(run: str) -> list[str]:
    """The last run shares nothing between its cores, and so shows what the machine can give."""
    return [f"{run} -t 1", f"{run} -t 2", f"{TWICE}{run} -t 1"]


USUAL = "16384x16384"
SHAPES = ["1024x1024", "256x256", "64x64", "4096x4096", "10007x9973", "8201x12203", "1000000x300", "300x1000000", "1500007x211", "193x1000003"]
RULES = ["HighLife", "DayAndNight", "Seeds", "Maze", "B5678/S45678", "B25/S178", "B1458/S0367", "B013/S123"]
FEWER_NEIGHBOURS = ["B2/S34H", "B245/S3H", "B1356/S0146H", "B13/S012V", "B2/S013V"]
TWISTED = ["T16384+5,16384", "T16384,16384+5", "K16384,16384*"]
CSV = "statistics.csv"

GROUPS = {
    "shapes": [dense(USUAL), *map(dense, SHAPES), dense(USUAL, "--topology bounded"), dense("10007x9973", "--topology bounded")],
    "rules": [dense(USUAL), *(dense(USUAL, f"--rule {rule}") for rule in RULES)],
    "fewer-neighbours": [dense(USUAL), *(dense(USUAL, f"--rule {rule}") for rule in FEWER_NEIGHBOURS)],
    "hensel": [dense(USUAL), *(dense(USUAL, f"--rule {rule}", 0) for rule in hensel.RULES.values())],
    "twisted": [dense(USUAL), *(dense(USUAL, f"--topology {name}") for name in ("klein", "cross", "sphere")), *(dense(USUAL, f"--rule Life:{grid}") for grid in TWISTED)],
    "threads-large": threads(soup("32768x32768", 2e11)),
    "threads-medium": threads(soup("4096x4096", 1e11)),
    "threads-small": threads(soup("2000x2000", 4e10)),
    "threads-settling": threads("--random 6000x6000 -g 30000"),
    "threads-settling-large": threads("--random 16384x16384 -g 30000"),
    "threads-sparse": threads("--random 8192x8192 --topology infinite -g 256"),
    "threads-sparse-small": threads("--random 512x512 --topology infinite -g 20000"),
    "threads-search": threads(f"{WHOLE}search --prefix k_shared --soups 100000"),
    "settling": [f"--random {side} -g 30000 -t 1" for side in (4096, 16384)],
    # Statistics after a single step make the next one single too, and only the stepping is timed.
    "single-steps": [dense("2048x2048", more, 2e10) for more in ("", f"--stats {CSV}")],
    "every-generation": [WHOLE + dense("4096x4096", more, 6e10) for more in ("", f"--stats {CSV}", f"--measure births,deaths --stats {CSV}")],
    "every-generation-threads": [f"{WHOLE}--random 4096x4096 -g 3000 {more}" for more in ("", f"--stats {CSV}", f"--measure births,deaths --stats {CSV}")],
    "ensemble": [f"{WHOLE}--random 256x256 --seeds 0-499 --until-stable -t {threads}" for threads in (1, 2)],
    "statistics": [WHOLE + dense(USUAL, more, 1.7e11) for more in ("", f"--every 64 --stats {CSV}")],
    # Each plain run is as long as the lifespan.
    **{
        f"stable-{name}": [f"{WHOLE}{board} -t 1 {goal}" for goal in (f"-g {lifespan}", "--until-stable")]
        for name, board, lifespan in [
            ("4096", "--random 4096x4096", 15466),
            ("16384", "--random 16384x16384", 17257),
            ("plane", "--random 2048x2048 --topology infinite", 13496),
            ("rabbits", "--pattern rabbits", 17331),
            ("acorn", "--pattern acorn", 5206),
        ]
    },
    # This soup's cycle is found at that generation.
    "cycle": [f"{WHOLE}--random 2048x2048 -t 1 {goal}" for goal in ("-g 12544", "--until-cycle")],
    "long-row": [f"{WHOLE}--random {width}x1 -g 0 -t 1" for width in (200_000_000, 20_000_000)],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="groups: " + ", ".join(GROUPS))
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="names or wildcard patterns (default: all)")
    parser.add_argument("--bitlife", type=Path, default=RELEASE_BINARY, help="default: the release build")
    parser.add_argument("--repeats", type=positive, default=7, help="rounds (default: 7)")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:

        def run(arguments: str) -> dict:
            if arguments.startswith(TWICE):
                with ThreadPoolExecutor(2) as both:
                    first, second = both.map(run, [arguments.removeprefix(TWICE)] * 2)
                return {"seconds": max(first["seconds"], second["seconds"]), "rate": first["rate"] + second["rate"]}
            words = [Path(scratch, word) if word == CSV else word for word in arguments.removeprefix(WHOLE).split()]
            command = [] if words[0] == "search" else ["run"]
            seconds, output = timed(options.bitlife, *command, *words, "--backend", options.backend, "--json")
            if arguments.startswith(WHOLE):
                return {"seconds": seconds, "rate": 1 / seconds}
            summary = json.loads(output)
            return {"seconds": summary["seconds"], "rate": summary["cells_per_second"] or 1 / summary["seconds"]}

        def one_round(runs: list[str]) -> list[dict]:
            summaries = {arguments: run(arguments) for arguments in random.sample(runs, len(runs))}
            return [summaries[arguments] for arguments in runs]

        for name in chosen(GROUPS, options.groups):
            rounds = [one_round(GROUPS[name]) for _ in range(options.repeats)]
            rates = [[summary["rate"] for summary in round] for round in rounds]
            print(f"\n{name}:  seconds  G cells/s  ratio (range)")
            for index, arguments in enumerate(GROUPS[name]):
                seconds = statistics.median(round[index]["seconds"] for round in rounds)
                rate = statistics.median(round[index] for round in rates) / 1e9
                ratios = [round[index] / round[0] for round in rates]
                spread = f"({min(ratios):.2f} to {max(ratios):.2f})"
                print(f"{seconds:8.4f} {rate:8.0f} {statistics.median(ratios):6.2f} {spread}  {arguments}", flush=True)


if __name__ == "__main__":
    main()
