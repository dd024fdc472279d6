"""Cases for the gallery puzzles, sized so that a baseline's search outweighs its start-up."""

from random import Random

from . import grids


def cheapest_flights(rng: Random) -> str:
    """Cities in stages, so that routes are long, and few prices, so that routes tie."""
    stages, width, departures = 300, 1000, 5
    n = stages * width
    names = [1, *rng.sample(range(2, n), n - 2), n]
    flights = []
    for city in range(n - 1):
        onward = min(city + width, n - 1)  # makes sure of a route
        nearby = range(max(0, city - width), min(n, city + 2 * width))
        for to in (onward, *rng.choices(nearby, k=departures - 1)):
            price = 12_345_679 * rng.randint(1, 4) * (1 + max(0, to // width - city // width))
            flights.append(f"{names[city]} {names[to]} {price}\n")
    rng.shuffle(flights)
    return f"{n} {len(flights)}\n" + "".join(flights)


def reindeer_maze(rng: Random) -> str:
    """A maze with enough walls knocked through to give it loops."""
    side = 1999
    inner = grids.labyrinth(rng, side, side)
    for at in rng.choices(range(1, side * side, 2), k=side * side // 10):  # odd: between rooms
        inner.put(".", at)
    inner.put("S", inner.cells.find(b".", (side - 1) * side))
    inner.put("E", side - 1)
    wall = "#" * (side + 2) + "\n"
    return wall + "".join(f"#{row}#\n" for row in inner.text().split()) + wall


def eight_puzzle(rng: Random) -> str:
    return " ".join(rng.sample("12345678x", 9)) + "\n"


def fifteen_puzzle(rng: Random) -> str:
    """A walk from the solved board: a board drawn at random can take minutes."""
    tiles, gap, before = list(range(16)), 0, 0
    for _ in range(44):
        around = (gap - 4, gap + 4, gap - (gap % 4 > 0), gap + (gap % 4 < 3))
        to = rng.choice([at for at in around if 0 <= at < 16 and at not in (gap, before)])
        tiles[gap], tiles[to] = tiles[to], 0
        before, gap = gap, to
    return " ".join(map(str, tiles)) + "\n"


def elevator_rides(rng: Random) -> str:
    """As many people as the puzzle allows."""
    n, limit = 20, 10**9
    weights = (rng.randint(limit // 10, limit * 6 // 10) for _ in range(n))
    return f"{n} {limit}\n{' '.join(map(str, weights))}\n"


def removal_game(rng: Random) -> str:
    n = 10_000
    return f"{n}\n{' '.join(str(rng.randint(-(10**9), 10**9)) for _ in range(n))}\n"


def queens(rng: Random) -> str:
    return "".join(f"{n}\n" for n in rng.sample(range(1, 15), 14))


def grid_paths(rng: Random) -> str:
    """One late step is given; an early one would leave little to search."""
    plan = ["?"] * 48
    plan[rng.randrange(40, 46)] = rng.choice("UDLR")
    return "".join(plan) + "\n"


def _solved_car_park(rng: Random) -> list[list[int]]:
    """The squares of each car; the first car is at the exit."""
    cars = [[16, 17]]
    while len(cars) < 12:
        length, step = rng.choice((2, 2, 2, 3)), rng.choice((1, 6))
        along, lane = rng.randrange(7 - length), rng.randrange(6)
        car = [(along + i) * step + lane * (7 - step) for i in range(length)]
        if not any(square in other for other in cars for square in car):
            cars.append(car)
        elif rng.random() < 0.01:  # the gaps that are left may fit no car
            del cars[1:]
    return cars


def _slide_about(rng: Random, cars: list[list[int]]) -> None:
    taken = {square for car in cars for square in car}
    for car in rng.choices(cars, k=1000):
        step = (car[1] - car[0]) * rng.choice((-1, 1))
        tail, head = (car[0], car[-1]) if step > 0 else (car[-1], car[0])
        to = head + step
        if 0 <= to < 36 and to not in taken and (abs(step) == 6 or to // 6 == head // 6):
            taken ^= {tail, to}
            car[:] = [square + step for square in car]


def rush_hour(rng: Random) -> str:
    """Slid back from a solved board until the first car is far from the exit."""
    while True:
        cars = _solved_car_park(rng)
        _slide_about(rng, cars)
        if cars[0][0] % 6 < 2:
            break
    names = {square: chr(ord("A") + i) for i, car in enumerate(cars) for square in car}
    return "".join(names.get(square, ".") for square in range(36)) + "\n"


def labyrinth(rng: Random) -> str:
    side = 3000
    grid = grids.noise(rng, side, side, 0.25)
    for symbol, corner in (("A", 0), ("B", side * side - 1)):
        grid.clear(corner)
        grid.put(symbol, corner)
    return f"{side} {side}\n{grid.text()}"


def knapsack(rng: Random) -> str:
    """Weights follow values closely, so that few choices of items dominate others."""
    n, limit = 600, 10**9
    values = (rng.randint(1, 1000) for _ in range(n))
    items = "".join(f"{6000 * value + rng.randrange(6000)} {value}\n" for value in values)
    return f"{n} {limit}\n{items}"
