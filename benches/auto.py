#!/usr/bin/env python3
"""Times the default engine beside each forced one, as whole processes on one thread.

The ratio is the default's time over the fastest forced engine's plus 20 ms, as the median of the
rounds. A forced engine is stopped once it has taken three times as long as the default.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent / "peers"))
from golly_speed import PATTERNS
from hashlife_speed import LONG_RUNS
from pairing import RELEASE_BINARY, chosen, positive, timed

SLACK = 0.02
FINITE, INFINITE = ["dense", "sparse"], ["sparse", "hashlife"]
MOST_LISTED_CELLS = 20_000_000

# The arguments of `bitlife run`, and the engines that can run them.
Case = tuple[str, list[str]]


def in_steps(name: str, start: str, generations: int, engines: list[str]) -> Iterator[tuple[str, Case]]:
    """One long step, and steps of 100 and 1,000 if there would be from ten to a thousand."""
    yield name, (f"{start} -g {generations}", engines)
    for every in (100, 1000):
        if 10 <= generations / every <= 1000:
            yield f"{name}-by-{every}", (f"{start} -g {generations} --every {every} --stats stats.csv", engines)


def cases(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Case]]:
    def save(name: str, *arguments: object) -> Path:
        timed(options.bitlife, "run", *arguments, "-q", "-o", scratch / name)
        return scratch / name

    yield from in_steps("soup-fresh", "--random 4088", 1024, FINITE)
    yield from in_steps("soup-settling", "--random 4088", 16384, FINITE)
    yield from in_steps("soup-seeds", "--random 4088 --rule Seeds", 4096, FINITE)
    yield from in_steps("soup-settled", str(save("ash.blife", "--random", 4088, "-g", 8000)), 20000, FINITE)
    yield from in_steps("soup-plane", "--random 2048 --topology infinite", 20000, INFINITE)
    yield from in_steps("soup-tiny", "--random 100", 10**8, FINITE)
    yield from in_steps("twisted", "--random 20 --rule W44:C30,5000", 10**4, FINITE)
    yield from in_steps("old-gun", str(save("gun.rle", "--pattern", "gosper-gun", "-g", 10**7)), 10**5, INFINITE)
    for name, (file, generations) in PATTERNS.items():
        if (options.patterns / file).exists():
            yield from in_steps(name, str(options.patterns / file), generations, INFINITE)
    for tree in sorted(options.trees.glob("*.gz")) if options.trees else []:
        name = tree.name.split(".")[0]
        long = 1 << LONG_RUNS.get(name, ("", 17))[1]
        starts = {"tree": save(f"{name}.mc", tree, "-g", 0)}
        if json.loads(timed(options.bitlife, "info", tree, "--json")[1])["population"] <= MOST_LISTED_CELLS:
            starts["rle"] = save(f"{name}.rle", tree, "-g", 0)
        for form, start in starts.items():
            for generations in sorted({min(long, 1000) // 10, min(long, 1000), min(long, 20000), long}):
                yield from in_steps(f"{name}-{form}-{generations}", str(start), generations, INFINITE)


def seconds(options: argparse.Namespace, arguments: str, engine: str, scratch: Path, limit: float) -> float:
    command = [options.bitlife, "run", *arguments.split(), "-q", "-t", "1", "--engine", engine]
    start = time.perf_counter()
    try:
        # With pipes, the wait ends as soon as the process does.
        done = subprocess.run(command, cwd=scratch, capture_output=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return float("inf")
    return time.perf_counter() - start if done.returncode == 0 else float("inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="names or wildcard patterns (default: all)")
    parser.add_argument("--bitlife", type=lambda text: Path(text).resolve(), default=RELEASE_BINARY, help="default: the release build")
    parser.add_argument("--repeats", type=positive, default=3, help="rounds (default: 3)")
    parser.add_argument("--patterns", type=Path, default=Path("/usr/share/golly/Patterns/Life"), help="Golly's Patterns/Life")
    parser.add_argument("--trees", type=Path, help="a folder of large patterns, compressed with gzip")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        every = dict(cases(options, scratch))
        print(f"{'case':38} {'auto, s':>8} {'best, s':>8} {'':8} ratio")
        for name in chosen(every, options.cases):
            (arguments, engines), rounds = every[name], []
            for _ in range(options.repeats):
                auto = seconds(options, arguments, "auto", scratch, 120)
                limit = min(3 * auto + SLACK, 120)
                forced = {engine: seconds(options, arguments, engine, scratch, limit) for engine in engines}
                best = min(forced, key=forced.__getitem__)
                # An engine that was stopped is left out of the later rounds.
                engines = [engine for engine in engines if forced[engine] < limit] or [best]
                rounds.append((auto, min(forced[best], limit)))
            auto, least = (statistics.median(column) for column in zip(*rounds))
            ratio = statistics.median(auto / (least + SLACK) for auto, least in rounds)
            print(f"{name:38} {auto:8.3f} {least:8.3f} {best if forced[best] < limit else 'stopped':8} {ratio:5.2f}", flush=True)


if __name__ == "__main__":
    main()
