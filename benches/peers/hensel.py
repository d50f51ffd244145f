"""The isotropic rules that the benchmarks run: three well-known ones, and ten at random."""

import random

LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"]


def random_rule(seed: int) -> str:
    """Every arrangement of neighbours has an even chance, but there is no B0."""
    dice = random.Random(seed)

    def term(count: int) -> str:
        letters = "".join(letter for letter in LETTERS[min(count, 8 - count)] if dice.random() < 0.5)
        return f"{count}{letters}" if letters or count in (0, 8) and dice.random() < 0.5 else ""

    return "B" + "".join(map(term, range(1, 9))) + "/S" + "".join(map(term, range(9)))


RULES = {
    "tlife": "B3/S2-i34q",
    "just-friends": "B2-a/S12",
    "snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
} | {f"random-{seed}": random_rule(seed) for seed in range(10)}
