"""Cases for drafts that backtrack."""

from random import Random

from . import grids
from .text import line


def hexagram(rng: Random) -> str:
    """The numbers are close together and their sum divides by three, so that lines can agree."""
    while True:
        numbers = rng.sample(range(1, rng.randint(13, 40)), 12)
        if sum(numbers) % 3 == 0:
            return line(numbers)


def tempter_bone(rng: Random) -> str:
    """The time is at most 30 seconds: with more, one case can outweigh all the others."""
    side, walls = 7, rng.randint(4, 10)
    cells = bytearray(b"SD" + b"X" * walls).ljust(side * side, b".")
    rng.shuffle(cells)
    seconds = rng.randint(15, 30)
    return f"{side} {side} {seconds}\n{grids.Grid(side, side, cells).text()}"


def krypton_factor(rng: Random) -> str:
    return f"{rng.randint(10_000, 50_000)} {rng.randint(3, 8)}\n"
