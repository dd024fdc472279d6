"""Cases for drafts that fold every state into a best score, a count or a chance."""

from random import Random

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
