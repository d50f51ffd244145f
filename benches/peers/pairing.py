"""What the speed comparisons share: options, alternating runs, and the table of medians."""

import argparse
import fnmatch
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

RELEASE_BINARY = Path(__file__).resolve().parents[2] / "target" / "release" / "bitlife"


@dataclass
class Outcome:
    """One timed run."""

    seconds: float
    population: int
    peak: int = 0


# The contestants of one case by name, bitlife first.
Sides = dict[str, Callable[..., Outcome]]


def timed(*command) -> tuple[float, str]:
    """Runs a command to its end, and returns the seconds it took and its standard output."""
    command = [str(word) for word in command]
    start = time.perf_counter()
    try:
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr}")
    return seconds, done.stdout


def measured(*command: object) -> tuple[float, int]:
    """Like `timed`, but returns the seconds and the peak memory in bytes. Needs GNU time."""
    with tempfile.NamedTemporaryFile("r") as report:
        seconds, _ = timed("time", "--format", "%M", "--output", report.name, *command)
        return seconds, 1024 * int(report.read())


class Bitlife:
    """A bitlife binary, with the options that each of its timed runs gets."""

    def __init__(self, options: argparse.Namespace):
        self.binary = options.bitlife
        self.options = ["--threads", options.threads, "--backend", options.backend]

    def _run(self, *arguments) -> tuple[float, dict]:
        seconds, output = timed(self.binary, "run", *arguments, *self.options, "--json")
        return seconds, json.loads(output)

    def whole_process(self, *arguments) -> Outcome:
        """Times `bitlife run` from its start to its exit."""
        seconds, summary = self._run(*arguments)
        return Outcome(seconds, summary["population"])

    def stepping(self, *arguments) -> Outcome:
        """Times `bitlife run` without its loading."""
        _, summary = self._run(*arguments)
        return Outcome(summary["seconds"], summary["population"])

    def write_soup(self, side: int, path: Path) -> Path:
        """Saves a square soup of density 0.5, unless an earlier case has."""
        if not path.exists():
            self._run("--random", f"{side}x{side}", "-g", 0, "-o", path)
        return path

    def population(self, path: Path) -> int:
        return json.loads(timed(self.binary, "info", path, "--json")[1])["population"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parser(description: str, cases) -> argparse.ArgumentParser:
    """The options that every comparison takes."""
    result = argparse.ArgumentParser(description=description, epilog="cases: " + ", ".join(cases))
    add = result.add_argument
    add("cases", nargs="*", metavar="CASE", help="names or wildcard patterns (default: all)")
    add("--bitlife", type=Path, default=RELEASE_BINARY, help="default: the release build")
    add("--repeats", type=positive, default=5, help="runs of each side (default: 5)")
    add("--threads", type=positive, default=1, help="for bitlife (default: 1)")
    add("--backend", default="auto", help="for bitlife (default: auto)")
    return result


def chosen(cases, patterns: list[str]) -> list[str]:
    for pattern in patterns:
        if not fnmatch.filter(cases, pattern):
            sys.exit(f"no case matches {pattern}; the cases are {', '.join(cases)}")
    return [name for name in cases if any(fnmatch.fnmatch(name, p) for p in patterns or ["*"])]


def alternate(case: str, sides: Sides, repeats: int) -> dict[str, list[Outcome]]:
    """Runs the sides in turn, in reverse on every other round, and exits if any two disagree."""
    outcomes = {name: [] for name in sides}
    for repeat in range(repeats):
        for name in reversed(sides) if repeat % 2 else sides:
            outcomes[name].append(sides[name]())
        populations = {name: sorted({o.population for o in runs}) for name, runs in outcomes.items()}
        if len(set().union(*populations.values())) != 1:
            sys.exit(f"{case}: the populations differ: {populations}")
    return outcomes


def compare(cases: dict[str, Callable[[Path], Sides]], options: argparse.Namespace) -> None:
    """Prints a Markdown table with a row per case and peer. Each case gets a scratch directory."""
    names = chosen(cases, options.cases)
    row = "| {:<22} | {:<16} | {:>8} | {:>10} | {:>7} | {:>16} | {:>10} |".format
    print(row("case", "peer", "peer s", "bitlife s", "ratio", "range of ratios", "population"))
    print(row(*["---"] * 2, *["--:"] * 5), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for case in names:
            outcomes = alternate(case, cases[case](Path(scratch)), options.repeats)
            ours = outcomes.pop("bitlife")
            for peer, theirs in outcomes.items():
                ratios = [a.seconds / b.seconds for a, b in zip(theirs, ours)]
                medians = [statistics.median(o.seconds for o in runs) for runs in (theirs, ours)]
                cells = [f"{seconds:.4f}" for seconds in medians]
                cells += [f"{statistics.median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"]
                print(row(case, peer, *cells, ours[0].population), flush=True)
    print("\nThe ratio is the median of peer / bitlife over the rounds: above 1, bitlife is faster.")
