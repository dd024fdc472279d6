"""Cases for the fifteen: at the judge's limits, or `large`, with ten times the states or more."""

from functools import cache
from math import isqrt
from random import Random

from . import grids
from .grids import Grid


def dungeon(rng: Random, large: bool) -> str:
    side = 150 if large else 30
    plane = side * side
    if rng.random() < 0.2:  # corridors on alternate levels, with one shaft between each two
        floor = grids.corridors(rng, side, side).cells
        cells = bytearray()
        for level in range(side):
            rock = bytearray(b"#" * plane)
            rock[floor.rfind(b".") if level % 4 == 1 else 0] = grids.FLOOR
            cells += rock if level % 2 else floor
    else:
        cells = grids.speckle(rng, side * plane, "#.", rng.choice((0.05, 0.2, 0.35, 0.5)))
    Grid(plane, side, cells).put_ends(rng, "SE", far=True)
    levels = (Grid(side, side, cells[at : at + plane]) for at in range(0, len(cells), plane))
    return f"{side} {side} {side}\n" + "".join(level.text() + "\n" for level in levels)


def cow(rng: Random, large: bool) -> str:
    """The cow is always ahead: behind, there is nothing to search."""
    top = 5_000_000 if large else 100_000
    goal = rng.randint(top // 2, top)
    return f"{rng.randrange(goal)} {goal}\n"


def fliptile(rng: Random, large: bool) -> str:
    rows = cols = 20 if large else 15
    if rng.random() < 0.4:  # shapes with many solutions or none, where the tie-break matters
        shapes = ((14, 14), (14, 15), (15, 14), (11, 15), (9, 14))
        rows, cols = (19, 19) if large else rng.choice(shapes)

    board = [rng.getrandbits(cols) for _ in range(rows)]
    if rng.random() < 0.5:  # take those bits as flips instead, which makes it solvable
        flips, full = [0, *board, 0], (1 << cols) - 1
        board = [
            (above ^ row ^ row << 1 ^ row >> 1 ^ below) & full
            for above, row, below in zip(flips, flips[1:], flips[2:], strict=False)
        ]
    return f"{rows} {cols}\n" + "".join(" ".join(f"{row:0{cols}b}") + "\n" for row in board)


@cache
def primes(digits: int) -> list[int]:
    high = 10**digits
    prime = bytearray(b"\1" * high)
    for n in range(2, isqrt(high) + 1):
        prime[n * n :: n] = bytes(len(range(n * n, high, n)))
    return [n for n in range(high // 10, high) if prime[n]]


def prime_path(rng: Random, large: bool) -> str:
    pool = primes(6 if large else 4)
    start, goal = rng.choice(pool), rng.choice(pool)
    if large and rng.random() < 0.1:
        goal = 294001  # no prime is one digit away from this one
    return f"{start} {goal}\n"


def shuffle(rng: Random, large: bool) -> str:
    chips = 3000 if large else 100
    chips -= rng.randrange(chips // 5)  # the cycle's length swings widely with the size
    start = grids.speckle(rng, 2 * chips, "ABCDEFGH", *[1 / 8] * 7)
    # Counting from 1, a shuffle doubles a chip's position modulo 2 * chips + 1.
    modulus = 2 * chips + 1
    step = pow(2, -rng.randint(1, modulus), modulus)
    target = bytearray(start[at * step % modulus - 1] for at in range(1, modulus))
    if rng.random() < 0.45:
        i, j = rng.randrange(2 * chips), rng.randrange(2 * chips)
        target[i], target[j] = target[j], target[i]
    return f"{chips}\n{start[:chips].decode()}\n{start[chips:].decode()}\n{target.decode()}\n"


def pots(rng: Random, large: bool) -> str:
    top = 50_000 if large else 100
    a, b = rng.randint(top // 2, top), rng.randint(top // 2, top)
    return f"{a} {b} {rng.randint(1, max(a, b))}\n"


def fire(rng: Random, large: bool) -> str:
    side = 3200 if large else 1000
    grid = grids.roomy(rng, side, side)
    border = grid.border()
    doors = rng.sample(border, rng.choice((1, 1, 2, 4)))
    for at in border:
        grid.put("#", at)
    for at in doors:
        grid.clear(at)
        grid.put(".", at)
    grid.put("J", max(grid.cells.find(b".", grid.centre), 0))
    grid.scatter(rng, "F" * rng.choice((0, 1, 1, 2, 3)))
    return f"{side} {side}\n{grid.text()}"


def knight_tours(rng: Random, large: bool) -> str:
    boards = [(5, 6), (4, 8), (3, 12)] if large else [(4, 6), (5, 5), (3, 9), (4, 7)]
    rows, cols = rng.sample(rng.choice(boards), 2)
    return f"{rows} {cols} {rng.randrange(rows)} {rng.randrange(cols)}\n"


def grand_line(rng: Random, large: bool) -> str:
    n = 21 if large else 16
    times = [[rng.randint(1, 9999) * (i != j) for j in range(n)] for i in range(n)]
    return f"{n}\n" + "".join(" ".join(map(str, row)) + "\n" for row in times)


def maze(rng: Random) -> str:
    """Walls at random, less those on one self-avoiding walk between the corners."""
    path = [(0, 0)]
    while path[-1] != (4, 4):
        row, col = path[-1]
        around = [(row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)]
        options = [
            (r, c)
            for r, c in around
            if 0 <= r < 5 and 0 <= c < 5 and all(abs(r - y) + abs(c - x) > 1 for y, x in path[:-1])
        ]
        path = [*path, rng.choice(options)] if options else [(0, 0)]
    grid = grids.noise(rng, 5, 5, rng.choice((0.2, 0.5, 0.8, 0.9)))
    for row, col in path:
        grid.put(".", row * 5 + col)
    rows = grid.text().translate(str.maketrans("#.", "10")).split()
    return "".join(" ".join(row) + "\n" for row in rows)


def naruto(rng: Random, large: bool) -> str:
    side = 1000 if large else 199
    chakra, grid = rng.randint(5, 9), grids.roomy(rng, side, side)
    grid.put_ends(rng, "@+", far=True)
    return f"{side} {side} {chakra}\n{grid.text().replace('.', '*')}"


def red_black(rng: Random, large: bool) -> str:
    side = 2000 if large else 20
    grid = grids.noise(rng, side, side, rng.choice((0.05, 0.15, 0.25, 0.3)))
    grid.scatter(rng, "@")
    return f"{side} {side}\n{grid.text()}"


def chessboard(rng: Random, large: bool) -> str:
    n = 16 if large else 8
    grid = grids.noise(rng, n, n, rng.choice((0.5, 0.65, 0.8)))
    for line in range(n):  # the judge has no empty row or column
        if grids.WALL not in grid.cells[line * n : line * n + n]:
            grid.put("#", line * n + rng.randrange(n))
        if grids.WALL not in grid.cells[line::n]:
            grid.put("#", rng.randrange(n) * n + line)
    return f"{n} {rng.randint(n // 2, n)}\n{grid.text()}"


def rescue(rng: Random, large: bool) -> str:
    side = 2000 if large else 200
    grid = grids.roomy(rng, side, side)
    grid.put_ends(rng, "ra", far=True)
    # Every floor cell becomes a road or a guard: add the two maps as huge numbers.
    guards = int.from_bytes(grids.speckle(rng, side * side, "\1\0", rng.choice((0.1, 0.3, 0.5))))
    floor = int.from_bytes(grid.cells.translate(bytes(b == grids.FLOOR for b in range(256))))
    mixed = (int.from_bytes(grid.cells) + (guards & floor)).to_bytes(side * side)
    grid.cells = bytearray(mixed.translate(bytes.maketrans(b"./", b"@x")))
    return f"{side} {side}\n{grid.text()}"


def tang_monk(rng: Random, large: bool) -> str:
    side = 320 if large else 100
    grid = grids.roomy(rng, side, side)
    keys = rng.randint(7, 9)
    grid.put_ends(rng, "KT", far=rng.random() < 0.3)
    grid.scatter(rng, "".join(str(key) * rng.choice((1, 1, 2, 3)) for key in range(1, keys + 1)))
    grid.scatter(rng, "S" * 5)
    return f"{side} {keys}\n{grid.text()}"
