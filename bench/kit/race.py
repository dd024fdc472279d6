"""Times the programs for one workload against each other, and checks their answers."""

from dataclasses import dataclass, field
from statistics import median

from . import build
from .cache import BenchError
from .measure import Command, Usage, run
from .suites import Workload

SLOW_SECONDS = 3  # a run that takes longer is not repeated
INSTANT_SECONDS = 0.005  # a baseline this quick measures start-up, which is noisy
INSTANT_REPEATS = 10


@dataclass
class Entrant:
    command: Command
    samples: list[Usage] = field(default_factory=list)
    error: str | None = None
    accepted: str | None = None  # an output that has passed, and so needs no second replay

    @property
    def finished(self) -> bool:
        return bool(self.error) or any(each.wall_seconds > SLOW_SECONDS for each in self.samples)

    @property
    def usage(self) -> Usage:
        return Usage(
            median(each.cpu_seconds for each in self.samples),
            median(each.wall_seconds for each in self.samples),
            median(each.peak_mib for each in self.samples),
        )


@dataclass(frozen=True)
class Race:
    name: str
    baseline: Entrant
    puzzle: Entrant
    peer: Entrant | None

    @property
    def entrants(self) -> dict[str, Entrant]:
        named = {"C++": self.baseline, "puzzle": self.puzzle, "pathfinding": self.peer}
        return {name: entrant for name, entrant in named.items() if entrant}


def race(workload: Workload, puzzle: Command, seed: int, runs: int, timeout: int) -> Race:
    """Runs the programs in turn, so that a busy spell on the machine slows them all alike."""
    path = workload.input_file(seed)
    baseline, peer = build.baseline(workload.name), build.peer(workload.name)
    given, reference = path.read_text(), run([baseline], path, timeout)
    if reference.error:
        raise BenchError(f"the baseline of {workload.name} failed: {reference.error}")
    if reference.usage.cpu_seconds < INSTANT_SECONDS:
        runs *= INSTANT_REPEATS

    result = Race(
        workload.name, Entrant([baseline]), Entrant(puzzle), Entrant([peer]) if peer else None
    )
    for _ in range(runs):
        for entrant in result.entrants.values():
            if entrant.finished:
                continue
            done = run(entrant.command, path, timeout)
            entrant.samples.append(done.usage)
            entrant.error = done.error
            if not done.error and done.output != entrant.accepted:
                entrant.error = workload.checker(given, reference.output, done.output)
                entrant.accepted = done.output
    return result
