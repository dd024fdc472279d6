"""Cases for drafts that fold every state into a best score, a count or a chance."""

from itertools import pairwise
from random import Random
from string import ascii_lowercase

from .text import line


def free_candies(rng: Random) -> str:
    """Few colours, so that the basket is slow to fill."""
    height, colours = rng.randint(30, 40), range(1, rng.randint(5, 12) + 1)
    return f"{height}\n" + "".join(line(rng.choices(colours, k=4)) for _ in range(height))


def prefix_permutations(rng: Random) -> str:
    """The first three places and the last are tightly bound, so that the count fits in 64 bits."""
    n, m = 23, 100
    rules = [(1, n - 2, 0), (2, n - 3, 0), (3, n - 4, 0), (n - 1, 2, 1)]
    while len(rules) < m:
        x, y = rng.randint(5, n - 1), rng.randint(1, n - 1)
        rules.append((x, y, min(n - 1, x * y // n + rng.randint(2, 5))))
    return f"{n} {m}\n" + "".join(map(line, rules))


def shut_the_box(rng: Random) -> str:
    n = 15
    return line([rng.choice((10, 12)), n, *sorted(rng.sample(range(1, 18), n))])


def reactor_paths(rng: Random) -> str:
    """Layers of devices, each wired to the next. Their first devices form a path that counts."""
    devices, width, letters = 250_000, 500, 5
    names = [
        "".join(ascii_lowercase[number // 26**place % 26] for place in range(letters))
        for number in rng.sample(range(26**letters), devices)
    ]
    layers = [["svr"], *(names[at : at + width] for at in range(0, devices, width)), ["out"]]
    layers[len(layers) // 3][0], layers[2 * len(layers) // 3][0] = "fft", "dac"
    rows = []
    for layer, following in pairwise(layers):
        for name in layer:
            outputs = rng.sample(following, min(len(following), rng.randint(2, 5)))
            if name == layer[0] and following[0] not in outputs:
                outputs[0] = following[0]
            rows.append(f"{name}: {line(outputs)}")
    rng.shuffle(rows)
    return "".join(rows)
