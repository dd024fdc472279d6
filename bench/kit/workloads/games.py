"""Cases for drafts in which two sides take turns."""

from itertools import product
from random import Random

Cell = tuple[int, int]  # row, column

DIRECTIONS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
OPPONENT = {"X": "O", "O": "X"}


def _flips(board: dict[Cell, str], cell: Cell, player: str) -> list[Cell]:
    won: list[Cell] = []
    for down, right in DIRECTIONS:
        at, run = (cell[0] + down, cell[1] + right), []
        while board.get(at) == OPPONENT[player]:
            run.append(at)
            at = (at[0] + down, at[1] + right)
        if board.get(at) == player:
            won += run
    return won


def othello_endgame(rng: Random) -> str:
    """A game of random moves, stopped near its end. A game that needs a pass is played again."""
    side, empty = 8, 11
    while True:
        board = {(row, col): "." for row in range(side) for col in range(side)}
        board |= {(3, 3): "O", (4, 4): "O", (3, 4): "X", (4, 3): "X"}
        player = "X"
        while moves := [at for at in board if board[at] == "." and _flips(board, at, player)]:
            if list(board.values()).count(".") == empty:
                rows = ("".join(board[row, col] for col in range(side)) for row in range(side))
                return "\n".join(rows) + "\n"
            cell = rng.choice(moves)
            board |= dict.fromkeys([cell, *_flips(board, cell, player)], player)
            player = OPPONENT[player]
