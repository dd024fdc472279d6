"""Cases for drafts that ask for a shortest path."""

from itertools import product
from random import Random

from . import grids
from .text import line

Cell = tuple[int, int]  # row, column


def knights_in_fen(rng: Random) -> str:
    """Four to thirty jumps from the goal, on both sides of the limit of ten."""
    side = 5
    board = grids.Grid(side, side, bytearray(b"111110111100.110000100000"))
    hole = last = board.centre
    for _ in range(rng.randint(4, 30)):
        row, col = divmod(hole, side)
        jumps = (
            at for at in range(side * side) if abs((at // side - row) * (at % side - col)) == 2
        )
        last, hole = hole, rng.choice([at for at in jumps if at != last])
        board.cells[last], board.cells[hole] = board.cells[hole], board.cells[last]
    return board.text()


def cubic_eight(rng: Random) -> str:
    picture = rng.choices("BWR", k=9)
    picture[rng.randrange(9)] = "E"
    rows = (line(picture[at : at + 3]) for at in (0, 3, 6))
    return line(rng.choices((1, 2, 3), k=2)) + "".join(rows)


def _snake(rng: Random, rows: int, cols: int, length: int) -> list[Cell]:
    """The head is in the quarter that is farthest from the exit."""
    while True:
        body = [(rng.randint(rows // 2, rows), rng.randint(cols // 2, cols))]
        while len(body) < length:
            r, c = body[-1]
            body.append(rng.choice(((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))))
        if len(set(body)) == length and all(1 <= r <= rows and 1 <= c <= cols for r, c in body):
            return body


def holedox(rng: Random) -> str:
    rows, cols, length = rng.randint(16, 20), rng.randint(16, 20), rng.randint(6, 8)
    body = _snake(rng, rows, cols, length)
    cells = product(range(1, rows + 1), range(1, cols + 1))
    free = [cell for cell in cells if cell != (1, 1) and cell not in body]
    stones = rng.sample(free, rng.randint(5, 50))
    return "".join(map(line, [(rows, cols, length), *body, [len(stones)], *stones]))


def bloxorz(rng: Random) -> str:
    """The block starts in the upper half, in any pose, and its target is in the lower half."""
    rows, cols = rng.randint(450, 500), rng.randint(450, 500)
    board = grids.Grid(rows, cols, grids.speckle(rng, rows * cols, "#E.", 0.06, 0.1))
    for at in board.border():
        board.put("#", at)
    start = rng.randint(1, rows // 2 - 2) * cols + rng.randint(1, cols - 3)
    board.put("X", start)
    board.put("X", start + rng.choice((0, 1, cols)))
    board.put("O", rng.randint(rows // 2, rows - 2) * cols + rng.randint(1, cols - 2))
    return f"{rows} {cols}\n{board.text()}"


def dancing_digits(rng: Random) -> str:
    return line(digit * rng.choice((1, -1)) for digit in rng.sample(range(1, 9), 8))


def jealous_island(_rng: Random) -> str:
    """The most couples that the spec allows."""
    return "8\n"


def rtg_lift(rng: Random) -> str:
    """Each chip is with its generator. All pairs but the last two are on the lowest floor."""
    floors = [0] * 9 + rng.choices((0, 1), k=2)
    return f"{len(floors)}\n" + "".join(f"{floor} {floor}\n" for floor in floors)


def mode_maze(rng: Random) -> str:
    """The depth is a multiple of three, so that the mouth and the target are rocky."""
    return f"depth: {rng.randrange(3000, 12_000, 3)}\ntarget: 1400,{rng.randrange(1400, 1500)}\n"


def halloween_ghosts(rng: Random) -> str:
    """Every 2 by 2 block has a wall, as the judge promises."""
    side = 13
    house = grids.noise(rng, side, side, 0.1)
    pillars = [r * side + c for r, c in product(range(0, side, 2), repeat=2)]
    for at in house.border() + pillars:
        house.put("#", at)
    house.scatter(rng, "abcABC")
    return f"{side} {side}\n{house.text()}"


def pyraminx(rng: Random) -> str:
    return "".join(rng.choices("UuLlRrBb", k=20)) + "\n"


def row_column_shifts(rng: Random) -> str:
    """Four to sixteen moves from a solved board, on both sides of the limit of five."""
    side = 4
    board = [[number] * side for number in range(1, side + 1)]
    for _ in range(rng.randint(4, 16)):
        board = [list(column) for column in zip(*board, strict=True)]
        row, by = rng.randrange(side), rng.choice((1, side - 1))
        board[row] = board[row][by:] + board[row][:by]
    return "".join(map(line, board))


def train_timetable(rng: Random) -> str:
    """Every city has a line to one a little further on, so that the goal is far but in reach."""
    n, m, most = 300_000, 700_000, 10**9
    origins = [*range(1, n), *rng.choices(range(1, n), k=m - n + 1)]
    rails = (
        (a, min(n, a + rng.randint(1, 2000)), rng.randint(1, most), rng.randint(1, most))
        for a in origins
    )
    return f"{n} {m} 1 {n}\n" + "".join(map(line, rails))


def flood_it(rng: Random) -> str:
    side = 8
    return f"{side}\n" + "".join("".join(rng.choices("abcdef", k=side)) + "\n" for _ in range(side))


def keypad_conundrum(rng: Random) -> str:
    robots, codes = 6, 10
    return f"{robots}\n" + "".join(f"{code:03}A\n" for code in rng.sample(range(1, 1000), codes))


def paper_squares(rng: Random) -> str:
    """At most six cells are zeros, so that large squares fit in many ways."""
    side = 10
    zeros = rng.sample(range(side * side), rng.randint(0, 6))
    return "".join(
        line(int(row * side + col not in zeros) for col in range(side)) for row in range(side)
    )
