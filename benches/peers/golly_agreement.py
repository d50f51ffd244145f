#!/usr/bin/env python3
"""Checks that bitlife and Golly agree on every two-state pattern that Golly ships.

Both advance each pattern, and must reach the same cells at the same place. bitlife then writes
the result in every format that Golly opens, and bgolly must read those same cells back.

Soups under rules of every family, chosen at random, are checked in the same way, and both
programs must give each rule the same spelling.

Needs Debian's `golly` package. Exits with 1 on any disagreement.
"""

import argparse
import base64
import gzip
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import hensel

PATTERN_FILE = re.compile(r"\.(rle|lif|mc|cells)(\.gz)?$")
COUNTS = r"([0-8]-?[aceijknqrtwyz]*)*"
TWO_STATES = re.compile(
    rf"(Life|[BS]{COUNTS}([/_]?[BS]{COUNTS})?[HV]?|{COUNTS}/{COUNTS}[HV]?|W\d+|MAP(\S{{86}}|\S{{22}}|\S{{6}})(==)?)"
    r"(History|Super)?(:.*)?",
    re.I,
)
# Formats of one line or one character a cell are left out for patterns larger than this.
SPELT_OUT = 4_000_000


class Squares:
    """Numbers the squares of macrocell files, so that equal squares get equal numbers."""

    def __init__(self):
        self.numbers = {(0, 0, 0, 0): 0}
        self.quarters = [(0, 0, 0, 0), None]  # 0 is empty at any size, and 1 is a live cell
        self.leaves = {}

    def join(self, *quarters):
        if quarters not in self.numbers:
            self.numbers[quarters] = len(self.quarters)
            self.quarters.append(quarters)
        return self.numbers[quarters]

    def from_rows(self, rows, x=0, y=0, side=8):
        if side == 1:
            return int(rows[y][x : x + 1] == "*")
        half = side // 2
        corners = [(x + dx, y + dy) for dy in (0, half) for dx in (0, half)]
        return self.join(*(self.from_rows(rows, *corner, half) for corner in corners))

    def read(self, path):
        """The number of the file's root, grown about its middle to a side of 2^70."""
        nodes, level = [0], 3
        for line in path.read_text(errors="replace").splitlines():
            if line.startswith((".", "*", "$")):
                if line not in self.leaves:
                    self.leaves[line] = self.from_rows(line.split("$") + [""] * 8)
                nodes.append(self.leaves[line])
                level = 3
            elif line[:1].isdigit():
                level, *parts = map(int, line.split())
                # The odd states of History and Super rules are alive.
                nodes.append(self.join(*(n % 2 if level == 1 else nodes[n] for n in parts)))
        root = nodes[-1]
        for _ in range(level, 70):
            nw, ne, sw, se = self.quarters[root]
            grown = [(0, 0, 0, nw), (0, 0, ne, 0), (0, sw, 0, 0), (se, 0, 0, 0)]
            root = self.join(*(self.join(*quarters) for quarters in grown))
        return root


def describe(path):
    """The rule and the generation that a file states."""
    zipped = path.read_bytes().startswith(b"\x1f\x8b")  # one of Golly's .gz files is not
    with (gzip.open if zipped else open)(path, "rt", errors="replace") as file:
        text = file.read(1 << 20)
    rule = re.search(r"^\s*x\s*=.*rule\s*=\s*(\S+)|^#[Rr] +(\S+) *$", text, re.M)
    generation = re.search(r"^#CXRLE.*Gen=(\d+)|^#G (\d+)", text, re.M)
    return (
        rule[rule.lastindex] if rule else "B3/S23",
        int(generation[generation.lastindex]) if generation else 0,
    )


def alternates(rule: str) -> bool:
    """Whether a canonical rule has B0, but no survival among nothing but live cells."""
    rule = rule.split(":")[0]
    if rule.startswith("MAP"):
        table = base64.b64decode(rule[3:] + "==")
        return table[0] >= 0x80 and table[-1] % 2 == 0
    return rule.startswith("B0") and not rule.endswith(("8", "6H", "4V"))


def shape(rle):
    """The runs of an RLE file, which say nothing of its position."""
    lines = rle.read_text(errors="replace").splitlines()
    return "".join(line for line in lines if not line.startswith(("#", "x")))


class Comparison:
    def __init__(self, options, scratch):
        self.options, self.scratch = options, scratch

    def bitlife(self, source, generations, name):
        target = self.scratch / name
        command = [self.options.bitlife, "run", source, "-g", str(generations), "-o", target]
        command += ["--max-memory", self.options.max_memory, "--json"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise (MemoryError if "memory" in done.stderr else RuntimeError)(done.stderr.strip())
        return target, done.stdout

    def golly(self, source, algorithm, generation, name):
        target = self.scratch / name
        target.unlink(missing_ok=True)
        command = ["bgolly", "-q", "-q", "-a", algorithm, "-m", str(generation), "-o", target]
        command += ["-s", f"{self.options.golly}/Rules/", source]
        done = subprocess.run(command, capture_output=True, text=True)
        if not target.exists():  # bgolly exits with 0 whatever happens
            raise RuntimeError(f"bgolly failed on {source.name}: {done.stdout}{done.stderr}")
        return target

    def disagreements(self, path, rule, start):
        """Yields what differs. Only HashLife writes a position, and it has no B0 without S8."""
        steps, squares = self.options.generations, Squares()
        tree, summary = self.bitlife(path, steps, "ours.mc")
        number = lambda key: int((re.search(rf'"{key}":\s*(\d+)', summary) or [0, 0])[1])
        placed = not alternates(describe(tree)[0])
        convert = lambda name: self.bitlife(tree, 0, name)[0]
        ours = squares.read(tree) if placed else shape(convert("ours.rle"))

        def theirs(source, generation, algorithm="HashLife"):
            if placed:
                return squares.read(self.golly(source, algorithm, generation, "theirs.mc"))
            return shape(self.golly(source, "QuickLife", generation, "theirs.rle"))

        # Golly has had the Super algorithm since version 4.
        marked = "RuleLoader" if (self.options.golly / "Rules/LifeHistory.rule").exists() else "Super"
        algorithm = marked if re.search("(History|Super)(:|$)", rule) else "HashLife"
        if theirs(path, start + steps, algorithm) != ours:
            yield f"generation {start + steps} differs"
        if algorithm == "HashLife" and ".mc" not in path.suffixes:
            spellings = json.loads(summary)["rule"], describe(self.golly(path, "QuickLife", 0, "theirs.rle"))[0]
            if len({spelling.split(":")[0] for spelling in spellings}) > 1:
                yield f"the rule is spelt {spellings[0]} and {spellings[1]}"
        names = ["ours.rle", "ours.rle.gz"] + ["ours.mc"] * placed
        if number("population") <= SPELT_OUT:
            names += ["ours.life105", "ours.life106"]
        for name in names:
            if theirs(tree if name == "ours.mc" else convert(name), 0) != ours:
                yield f"bgolly reads {name} as other cells"
        if 0 < number("width") * number("height") <= SPELT_OUT:
            cells = self.golly(convert("ours.cells"), "QuickLife", 0, "theirs.rle")
            if shape(cells) != shape(convert("ours.rle")):
                yield "bgolly reads ours.cells as other cells"


def patterns(root, scratch):
    """Yields a name and a path for each pattern, also those in zip files."""
    for path in sorted(root.rglob("*")):
        if PATTERN_FILE.search(path.name):
            yield str(path.relative_to(root)), path
        elif path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                for member in filter(PATTERN_FILE.search, archive.namelist()):
                    name = f"{path.relative_to(root)}:{member}"
                    yield name, Path(archive.extract(member, scratch))


def random_rules(dice: random.Random) -> Iterator[str]:
    """One rule of each family."""

    def counts(most: int) -> str:
        return "".join(str(count) for count in range(most + 1) if dice.random() < 0.4)

    yield hensel.random_rule(dice.getrandbits(32)).replace("B", dice.choice(["B", "B0"]))
    for most, suffix in (8, ""), (6, "H"), (4, "V"):
        yield f"B{counts(most)}/S{counts(most)}{suffix}"
        yield "MAP" + base64.b64encode(dice.randbytes(2 ** (most - 2))).decode().rstrip("=")
    yield f"W{dice.randrange(0, 256, 2)}"


def soups(rounds: int, scratch: Path) -> Iterator[tuple[str, Path]]:
    """Yields a name and a path for small soups under random rules."""
    dice, path = random.Random(1), scratch / "soup.rle"
    for rule in (rule for _ in range(rounds) for rule in random_rules(dice)):
        rows = ("".join(dice.choices("bo", k=20)) for _ in range(20))
        path.write_text(f"#CXRLE Pos=-10,-10\nx = 20, y = 20, rule = {rule}\n" + "$\n".join(rows) + "!\n")
        yield f"soup:{rule}", path


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bitlife", help="the binary, such as target/release/bitlife")
    parser.add_argument("only", nargs="?", default="", help="a regular expression for file names")
    parser.add_argument("-g", "--generations", type=int, default=101)
    parser.add_argument("--max-memory", default="2G", help="larger patterns are skipped")
    parser.add_argument("--soups", type=int, default=20, help="for each family (default: %(default)s)")
    parser.add_argument("--golly", type=Path, default="/usr/share/golly")
    options = parser.parse_args()

    tally = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(options, Path(scratch))
        for name, path in itertools.chain(patterns(options.golly / "Patterns", scratch), soups(options.soups, Path(scratch))):
            if not re.search(options.only, name):
                continue
            rule, start = describe(path)
            if not TWO_STATES.fullmatch(rule):
                tally["of other families"] += 1
                continue
            try:
                faults = list(comparison.disagreements(path, rule, start))
                verdict = "differ" if faults else "agree"
            except MemoryError as error:
                faults, verdict = [error], "too large"
            except RuntimeError as error:
                # Boundary cells make a History rule one of more than two states.
                faults, verdict = [error], "of other families" if "boundary" in str(error) else "differ"
            tally[verdict] += 1
            for fault in faults:
                print(f"{name}: {fault}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    sys.exit(tally["differ"] > 0 or tally["agree"] == 0)


if __name__ == "__main__":
    main()
