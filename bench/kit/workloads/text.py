"""Formatting that the case generators share."""

from collections.abc import Iterable


def line(items: Iterable[object]) -> str:
    return " ".join(map(str, items)) + "\n"
