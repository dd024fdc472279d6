"""Cases for the drafts, sized so that a baseline's search outweighs its start-up."""

from itertools import combinations, permutations, product
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from . import grids
from .text import line as _line

Block = tuple[int, int, int, int]  # height, width, row, column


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


def _sudoku_lines(rng: Random) -> list[int]:
    """An order of the rows or columns that keeps each band of three together."""
    return [3 * band + line for band in rng.sample(range(3), 3) for line in rng.sample(range(3), 3)]


def sudoku_in_order(rng: Random) -> str:
    """27 clues from a shuffled solution, so there may be other solutions."""
    rows, cols, symbols = _sudoku_lines(rng), _sudoku_lines(rng), rng.sample(digits[1:], 9)
    solution = [symbols[(3 * r + r // 3 + c) % 9] for r, c in product(rows, cols)]
    board = grids.Grid(9, 9, bytearray(b"0" * 81))
    for at in rng.sample(range(81), 27):
        board.put(solution[at], at)
    return board.text()


def doing_homework(rng: Random) -> str:
    """The names are in alphabetical order, as the judge promises."""
    n = 15
    jobs = ((f"{c}course", rng.randint(1, 100), rng.randint(1, 20)) for c in ascii_uppercase[:n])
    return f"{n}\n" + "".join(map(_line, jobs))


def cracking_geodes(rng: Random) -> str:
    """A hundred different blueprints, drawn together because they are numbered."""
    blueprint = (
        "Blueprint {}: Each ore robot costs {} ore. Each clay robot costs {} ore. "
        "Each obsidian robot costs {} ore and {} clay. "
        "Each geode robot costs {} ore and {} obsidian.\n"
    )
    ore, clay, obsidian = range(2, 5), range(5, 21), range(7, 21)
    drawn = rng.sample(list(product(ore, ore, ore, clay, ore, obsidian)), 100)
    return "".join(blueprint.format(number, *prices) for number, prices in enumerate(drawn, 1))


def collecting_bugs(rng: Random) -> str:
    return f"{rng.randint(800, 1000)} {rng.randint(800, 1000)}\n"


def swap_game(rng: Random) -> str:
    return _line(rng.sample(range(1, 10), 9))


def book_sort(rng: Random) -> str:
    """Three to six moves from a sorted shelf, on both sides of the limit of four."""
    n = 15
    books = list(range(1, n + 1))
    for _ in range(rng.randint(3, 6)):
        first, middle, end = sorted(rng.sample(range(n + 1), 3))
        books[first:end] = books[middle:end] + books[first:middle]
    return f"{n}\n{_line(books)}"


def torch_crossing(rng: Random) -> str:
    n = 16
    return _line([n, *rng.choices(range(1, 101), k=n)])


def knight_probability(rng: Random) -> str:
    side = rng.randint(15, 25)
    return _line([side, rng.randint(50, 100), rng.randrange(side), rng.randrange(side)])


def hopscotch_addict(rng: Random) -> str:
    """A path through every vertex and short edges at random, so that the goal is far away."""
    n, m = 400_000, 1_000_000
    edges = [(v, v + 1) for v in range(1, n)]
    for v in rng.choices(range(1, n + 1), k=m - len(edges)):
        edges.append((v, min(n, max(1, v + rng.randint(-2000, 2000)))))
    return f"{n} {m}\n" + "".join(map(_line, edges)) + f"1 {n}\n"


def multiply_rotate(rng: Random) -> str:
    return f"{rng.randint(2, 9)} {rng.randint(100_000, 999_999)}\n"


def hamiltonian_flights(rng: Random) -> str:
    n, m = 20, 400
    flights = (rng.sample(range(1, n + 1), 2) for _ in range(m))
    return f"{n} {m}\n" + "".join(map(_line, flights))


def ones_and_zeroes(rng: Random) -> str:
    n = 600
    strings = ("".join(rng.choices("01", k=rng.randint(1, 30))) for _ in range(n))
    return f"{n} 100 100\n{_line(strings)}"


def prime_ring(_rng: Random) -> str:
    """The largest ring comes seven times, since all sizes once each take too little time."""
    return "".join(f"{n}\n" for n in [6, 8, 10, 12, 14] + [16] * 7)


def langford(_rng: Random) -> str:
    """The next size that has a row, 15, takes far too long."""
    return "12\n"


def bridge_repair(rng: Random) -> str:
    """The target is what some operators make of the numbers or, half the time, one more."""
    while True:
        limits = rng.choices((9, 9, 99, 999), k=rng.randint(6, 12))
        numbers = [rng.randint(1, limit) for limit in limits]
        value = numbers[0]
        for number in numbers[1:]:
            value = rng.choice((value + number, value * number, int(f"{value}{number}")))
        if 1000 < value < 10**14:
            return f"{value + rng.randint(0, 1)}: {_line(numbers)}"


def bad_luck_island(rng: Random) -> str:
    return _line(rng.choices(range(80, 101), k=3))


def swapping_puzzle(rng: Random) -> str:
    """The goal is the start shuffled. A third have a cell redrawn, so most of those have no way."""
    side = 5
    start = [rng.choices(range(1, 10), k=side) for _ in range(side)]
    cols = rng.sample(range(side), side)
    goal = [[row[c] for c in cols] for row in rng.sample(start, side)]
    if rng.randrange(3) == 0:
        rng.choice(goal)[rng.randrange(side)] = rng.randint(1, 9)
    return f"{side} {side}\n" + "".join(map(_line, start + goal))


def remove_pairs(rng: Random) -> str:
    """Few different faces, so that many pairs are alike."""
    n, faces = 18, range(1, rng.randint(3, 8) + 1)
    return f"{n}\n" + "".join(_line(rng.choices(faces, k=2)) for _ in range(n))


def madmax(rng: Random) -> str:
    """Every vertex has an edge to every later one."""
    n = 100
    edges = [(v, u, rng.choice(ascii_lowercase)) for v, u in combinations(range(1, n + 1), 2)]
    return f"{n} {len(edges)}\n" + "".join(map(_line, edges))


def growing_takes(rng: Random) -> str:
    n = 100
    return f"{n}\n{_line(rng.choices(range(1, 10_001), k=n))}"


def kefa_dishes(rng: Random) -> str:
    """A meal has nearly all the dishes, so that nearly every set of them is reached."""
    n, k, most = 18, 200, 10**9
    tastes = [rng.randint(0, most) for _ in range(n)]
    pairs = rng.sample(list(permutations(range(1, n + 1), 2)), k)
    rules = [(x, y, rng.randint(0, most)) for x, y in pairs]
    return f"{n} {rng.randint(15, n)} {k}\n{_line(tastes)}" + "".join(map(_line, rules))


def dima_salad(rng: Random) -> str:
    n = 100
    tastes, calories = (rng.choices(range(1, 101), k=n) for _ in range(2))
    return f"{n} {rng.randint(1, 10)}\n{_line(tastes)}{_line(calories)}"


def investigation(rng: Random) -> str:
    """A path through every city and short flights at random, at four prices so that routes tie."""
    n, m = 300_000, 900_000
    pairs = [(a, a + 1) for a in range(1, n)]
    for a in rng.choices(range(1, n + 1), k=m - len(pairs)):
        pairs.append((a, min(n, max(1, a + rng.randint(-300, 1000)))))
    flights = ((a, b, rng.randint(1, 4) * 10**8) for a, b in pairs)
    return f"{n} {m}\n" + "".join(map(_line, flights))


def addition_chains(rng: Random) -> str:
    return f"{rng.randint(300, 1500)}\n"


def gcd_score(rng: Random) -> str:
    """Each number is a product, so that many pairs have a common divisor."""
    n = 10
    return f"{n}\n{_line(rng.randint(1, 1000) * rng.randint(1, 1000) for _ in range(2 * n))}"


def bessies_dream(rng: Random) -> str:
    """Both corners are plain floor, so that neither is likely to be shut in."""
    side, corner = 1000, 4
    maze = [rng.choices(range(5), (15, 45, 8, 12, 20), k=side) for _ in range(side)]
    for r, c in product(range(corner), repeat=2):
        maze[r][c] = maze[-1 - r][-1 - c] = 1
    return f"{side} {side}\n" + "".join(map(_line, maze))


def _patrol(lab: grids.Grid) -> list[int]:
    """The cells that the guard steps on, in order, or none if she walks in a loop."""
    at, step, cols = lab.centre, -lab.cols, lab.cols
    path: list[int] = []
    turns: set[tuple[int, int]] = set()
    while (at, step) not in turns:
        turns.add((at, step))
        row, col = divmod(at, cols)
        room, turned = {
            -cols: (row, 1),
            1: (cols - 1 - col, cols),
            cols: (lab.rows - 1 - row, -1),
            -1: (col, -cols),
        }[step]
        free = lab.cells[at::step][1 : room + 1].split(b"#")[0]
        path += range(at + step, at + step * (len(free) + 1), step)
        if len(free) == room:
            return path
        at, step = at + step * len(free), turned
    return []


def guard_gallivant(rng: Random) -> str:
    """Obstacles come and go while that makes the patrol no shorter: a random one soon ends."""
    side, wanted = 200, 9000
    path: list[int] = []
    while not path:
        lab = grids.noise(rng, side, side, 0.02)
        lab.put("^", lab.centre)
        path = _patrol(lab)
    visited = len(set(path))
    for _ in range(12_000):
        if visited >= wanted:
            break
        at = rng.choice(path[-400:]) if rng.random() < 0.7 else rng.randrange(side * side)
        if at == lab.centre:
            continue
        old = chr(lab.cells[at])
        lab.put("." if old == "#" else "#", at)
        changed = _patrol(lab)
        if (count := len(set(changed))) >= visited:
            path, visited = changed, count
        else:
            lab.put(old, at)
    return lab.text()


def _stripes(rng: Random, count: int) -> str:
    return "".join(rng.choices("wubrg", k=count))


def linen_layout(rng: Random) -> str:
    """No towel is `g` or ends in `gg` or `rg`, so that some designs cannot be laid out."""
    towels = set("wubr")
    while len(towels) < 447:
        towel = _stripes(rng, rng.choice((2, 3, 3, 3, 4, 5, 6, 7, 8)))
        if not towel.endswith(("gg", "rg")):
            towels.add(towel)
    designs = (_stripes(rng, rng.randint(35, 50)) + "\n" for _ in range(80_000))
    return ", ".join(rng.sample(sorted(towels), len(towels))) + "\n\n" + "".join(designs)


def dinner_table(rng: Random) -> str:
    guests = (
        "Alice Bob Carol David Eric Frank George Heidi Ivan Judy "
        "Kevin Laura Mallory Nina Oscar Peggy Quinn Rupert Sybil"
    )
    note = "{} would {} {} happiness units by sitting next to {}.\n"
    return "".join(
        note.format(who, rng.choice(("gain", "lose")), rng.randint(1, 99), other)
        for who, other in permutations(guests.split(), 2)
    )


def step_counter(rng: Random) -> str:
    """The border and the start's row and column have no rocks."""
    side, steps = 131, 1700
    garden = grids.noise(rng, side, side, 0.13)
    for line, along in product((0, side // 2, side - 1), range(side)):
        garden.put(".", line * side + along)
        garden.put(".", along * side + line)
    garden.put("S", garden.centre)
    return f"{steps}\n{garden.text()}"


def we_like_agc(rng: Random) -> str:
    return f"{400_000 + rng.randrange(1000)}\n"


def tetravex(rng: Random) -> str:
    """A solved square, shuffled. Half have a tile redrawn, so most of those have no way."""
    n, numbers = 5, range(6)
    across = [rng.choices(numbers, k=n) for _ in range(n + 1)]
    upright = [rng.choices(numbers, k=n + 1) for _ in range(n)]
    tiles = [
        [across[r][c], upright[r][c + 1], across[r + 1][c], upright[r][c]]
        for r, c in product(range(n), repeat=2)
    ]
    rng.shuffle(tiles)
    if rng.randrange(2):
        tiles[0] = rng.choices(numbers, k=4)
    return f"{n}\n" + "".join(map(_line, tiles))


def caesars_legions(rng: Random) -> str:
    return _line(rng.choices(range(80, 101), k=2) + rng.choices(range(5, 11), k=2))


def store_robot(rng: Random) -> str:
    """From corner to corner, with no obstacle near either."""
    side = 400
    rows = (
        _line(int(rng.random() < 0.06 and 8 < r + c < 2 * side - 10) for c in range(side))
        for r in range(side)
    )
    heading = rng.choice(("north", "south", "east", "west"))
    return f"{side} {side}\n" + "".join(rows) + _line([1, 1, side - 1, side - 1, heading])


def golomb_rulers(rng: Random) -> str:
    return f"9 {rng.randint(54, 55)}\n"


def costas_arrays(_rng: Random) -> str:
    """The size is the whole input, and each size takes several times as long as the last."""
    return "12\n"


def top_spin(rng: Random) -> str:
    """Ten loops, drawn together so that every seed has the same sizes."""
    sizes = [8] * 2 + [9] * 8
    return f"{len(sizes)}\n" + "".join(_line([n, *rng.sample(range(1, n + 1), n)]) for n in sizes)


def artillery(rng: Random) -> str:
    rows, cols = 200, 12
    land = grids.Grid(rows, cols, grids.speckle(rng, rows * cols, "HP", 0.15))
    return f"{rows} {cols}\n{land.text()}"


def increment_coins(rng: Random) -> str:
    return _line([200, *rng.choices(range(1, 6), k=3)])


def convert_number(rng: Random) -> str:
    """Half the targets are far out of reach, so that the search covers every value."""
    n = 1000
    target = rng.randint(-(10**9), 10**9) if rng.randrange(2) else rng.randint(-1000, 2000)
    return f"{n} {rng.randint(0, 1000)} {target}\n{_line(rng.sample(range(-3000, 3000), n))}"


def hill_walk(rng: Random) -> str:
    side = 1000
    rows = (_line(rng.choices(range(10_000), k=side)) for _ in range(side))
    return f"{side} {side}\n" + "".join(rows)


def moovie_mooving(rng: Random) -> str:
    """The stay is nearly as long as all the films together. Half of them also show at time 0."""
    n = 19
    lengths = [rng.randint(30_000, 60_000) for _ in range(n)]
    stay = sum(lengths) * 85 // 100
    films = []
    for length in lengths:
        starts = sorted(set(rng.sample(range(stay), 40) + [0] * rng.randrange(2)))
        films.append(_line([length, len(starts), *starts]))
    return f"{n} {stay}\n" + "".join(films)


def beautiful_numbers(rng: Random) -> str:
    return _line([rng.randint(1, 10 ** rng.randint(3, 18)), rng.randint(10**18, 9 * 10**18)])


def parallel_courses(rng: Random) -> str:
    """The prerequisites follow one order, so that they form no cycle."""
    n, m, k = 23, 8, 3
    order = rng.sample(range(1, n + 1), n)
    relations = rng.sample(list(combinations(order, 2)), m)
    return f"{n} {m} {k}\n" + "".join(map(_line, relations))


def sliding_king(rng: Random) -> str:
    """The king starts in the far corner, and no obstacle is near its goal."""
    side = 13
    frame = [
        ["*" if r + c > 3 and rng.random() < 0.04 else "o" for c in range(side)]
        for r in range(side)
    ]
    for row in frame[-2:]:
        row[-2:] = "XX"
    pawns = [(r, c) for r, c in product(range(side), repeat=2) if frame[r][c] == "o"]
    for r, c in rng.sample(pawns, 2):
        frame[r][c] = "."
    return f"{side} {side}\n" + "".join("".join(row) + "\n" for row in frame)


def two_strides(rng: Random) -> str:
    """Many tiny cases, drawn together because they repeat."""
    cases = 200_000
    return f"{cases}\n" + "".join(f"{rng.randint(10, 40)}\n" for _ in range(cases))
