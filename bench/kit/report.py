"""The Markdown table. A ratio is a program's figure divided by the C++ baseline's."""

from collections.abc import Sequence
from statistics import geometric_mean

from .race import Entrant, Race
from .suites import WORKLOADS

NAME_WIDTH = max(len(workload.name) for workload in WORKLOADS)
FIGURES = ("C++ ms", "C++ MiB", "puzzle ms", "puzzle MiB")
RATIOS = ("CPU ×", "wall ×", "memory ×")
COLUMNS = (*FIGURES, *RATIOS, "pathfinding CPU ×")

Ratios = tuple[float, float, float]


def _line(name: str, cells: Sequence[str]) -> str:
    padded = (cell.rjust(len(title)) for cell, title in zip(cells, COLUMNS, strict=True))
    return f"| {name:<{NAME_WIDTH}} | {' | '.join(padded)} |"


def _ratios(entrant: Entrant | None, baseline: Entrant) -> Ratios | None:
    if entrant is None or entrant.error or baseline.error:
        return None
    ours, theirs = entrant.usage, baseline.usage
    return (
        ours.cpu_seconds / theirs.cpu_seconds,
        ours.wall_seconds / theirs.wall_seconds,
        ours.peak_mib / theirs.peak_mib,
    )


def _figures(entrant: Entrant) -> list[str]:
    if entrant.error:
        return ["failed", ""]
    return [f"{1000 * entrant.usage.cpu_seconds:.1f}", f"{entrant.usage.peak_mib:.1f}"]


def _ratio_cells(ratios: Sequence[float] | None) -> list[str]:
    return [f"{ratio:.2f}" for ratio in ratios] if ratios else [""] * len(RATIOS)


def header(suite: str) -> str:
    rule = _line("-" * NAME_WIDTH, [":".rjust(len(title), "-") for title in COLUMNS])
    return f"### {suite}\n\n{_line('puzzle', COLUMNS)}\n{rule}"


def row(race: Race) -> str:
    own = _ratio_cells(_ratios(race.puzzle, race.baseline))
    peer_cpu = _ratio_cells(_ratios(race.peer, race.baseline))[0]
    return _line(race.name, [*_figures(race.baseline), *_figures(race.puzzle), *own, peer_cpu])


def geomean(races: Sequence[Race]) -> str:
    """The peer has none: it runs on too few puzzles for a mean to be comparable."""
    known = [ratios for race in races if (ratios := _ratios(race.puzzle, race.baseline))]
    means = [geometric_mean(column) for column in zip(*known, strict=True)]
    name = "geomean" if len(known) == len(races) else f"geomean of {len(known)}/{len(races)}"
    return _line(name, [*[""] * len(FIGURES), *_ratio_cells(means), ""])


def failures(races: Sequence[Race]) -> list[str]:
    return [
        f"- {race.name}, {program}: {entrant.error}"
        for race in races
        for program, entrant in race.entrants.items()
        if entrant.error
    ]
