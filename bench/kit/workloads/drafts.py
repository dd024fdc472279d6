"""Cases for the drafts, sized so that a baseline's search outweighs its start-up."""

from collections.abc import Iterable
from itertools import product
from random import Random
from string import ascii_lowercase, digits

from . import grids

Block = tuple[int, int, int, int]  # height, width, row, column


def _line(items: Iterable[object]) -> str:
    return " ".join(map(str, items)) + "\n"


def pancake_sort(rng: Random) -> str:
    n = 9
    return f"{n}\n{_line(rng.sample(range(1, n + 1), n))}"


def lights_out(rng: Random) -> str:
    """Pressed from a dark board, so that it can be solved."""
    rows, cols = 4, 6
    lit: set[tuple[int, int]] = set()
    for r, c in rng.sample(list(product(range(rows), range(cols))), 11):
        lit ^= {(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
    return "".join("".join(".*"[(r, c) in lit] for c in range(cols)) + "\n" for r in range(rows))


def stone_game(rng: Random) -> str:
    n, stones = 100, 100_000
    return f"{n} {stones}\n{_line(sorted(rng.sample(range(1, 2000), n)))}"


def sushi_dice(rng: Random) -> str:
    n = 450
    return f"{n}\n{_line(rng.choices((1, 2, 3, 3), k=n))}"


def domino_tilings(rng: Random) -> str:
    """Pillars stand in the places of whole dominoes of one tiling, so that there is a tiling."""
    rows, cols = 400, 14
    floor = grids.Grid(rows, cols, bytearray(b"." * (rows * cols)))
    for at in rng.sample(range(0, rows * cols, 2), 20):
        floor.put("#", at)
        floor.put("#", at + 1)
    return f"{rows} {cols}\n{floor.text()}"


def divisible_digits(rng: Random) -> str:
    limit = rng.choice(digits[1:]) + "".join(rng.choices(digits, k=9999))
    return f"{limit}\n1000\n"


def _covers(block: Block) -> set[tuple[int, int]]:
    height, width, row, col = block
    return set(product(range(row, row + height), range(col, col + width)))


def _klotski_blocks(rng: Random) -> list[Block] | None:
    """The big block at the top and the others at random, or None if one finds no room."""
    upright = rng.randint(2, 4)
    blocks = [(2, 2, 0, 1)]
    taken = _covers(blocks[0])
    for height, width in [(2, 1)] * upright + [(1, 2)] * (5 - upright) + [(1, 1)] * 4:
        places = ((height, width, r, c) for r in range(6 - height) for c in range(5 - width))
        free = [block for block in places if taken.isdisjoint(_covers(block))]
        if not free:
            return None
        blocks.append(rng.choice(free))
        taken |= _covers(blocks[-1])
    return blocks


def klotski(rng: Random) -> str:
    while True:
        if blocks := _klotski_blocks(rng):
            return f"{len(blocks)}\n" + "".join(map(_line, blocks))


def open_the_lock(rng: Random) -> str:
    target, *dead_ends = (f"{code:06}" for code in rng.sample(range(1, 10**6), 5001))
    return f"{target} {len(dead_ends)}\n{_line(dead_ends)}"


def letter_ladder(rng: Random) -> str:
    """About a tenth of all strings of five letters are words."""
    drawn = ("".join(rng.choices(ascii_lowercase, k=5)) for _ in range(1_200_000))
    words = list(dict.fromkeys(drawn))
    return f"{words[0]} {words[1]}\n{len(words)}\n" + "\n".join(words) + "\n"


def all_keys(rng: Random) -> str:
    """Ten keys, each with twenty doors."""
    side, keys = 90, ascii_lowercase[:10]
    maze = grids.noise(rng, side, side, 0.2)
    for at in maze.border():
        maze.put("#", at)
    maze.scatter(rng, "@" + keys + keys.upper() * 20)
    return maze.text()


def four_jugs(_rng: Random) -> str:
    """One case for every seed: few amounts drawn at random can be measured out."""
    return "47 59 67 79\n30 59 41 50\n"


def divisible_paths(rng: Random) -> str:
    side, divisor = 1000, 50
    rows = (_line(rng.choices(range(101), k=side)) for _ in range(side))
    return f"{side} {side} {divisor}\n" + "".join(rows)


def pig_dice(_rng: Random) -> str:
    """The usual target."""
    return "100\n"


def tic_tac_toe_4x4(_rng: Random) -> str:
    """One move each has been made."""
    return "x...\n..o.\n....\n....\n"
