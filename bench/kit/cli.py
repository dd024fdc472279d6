"""The command line."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from . import build, report
from .cache import BENCH, PROJECT, BenchError
from .race import race
from .suites import SUITES, WORKLOADS, Workload

NAMES = list(dict.fromkeys(workload.name for workload in WORKLOADS))


def puzzle_name(name: str) -> str:
    if name not in NAMES:
        raise argparse.ArgumentTypeError(f"no puzzle {name!r}; choose from {' '.join(NAMES)}")
    return name


def executable(name: str) -> Path:
    found = shutil.which(name) or shutil.which(Path(name).absolute())
    if not found:
        raise argparse.ArgumentTypeError(f"{name} is not an executable file")
    return Path(found).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parser() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(prog="bench/run", description="Times `puzzle` against C++.")
    add = command.add_argument
    add("names", type=puzzle_name, nargs="*", metavar="NAME", help="run only these puzzles")
    add("--suite", choices=SUITES, help="default: all")
    add("--puzzle", type=executable, metavar="BINARY", help="default: build the release binary")
    add("--puzzles", type=Path, default=PROJECT / "puzzles", metavar="DIR", help="the .puz files")
    add("--threads", type=positive, metavar="N", help="passed on to `puzzle run`")
    add("--runs", type=positive, default=5, metavar="N", help="runs of each program (5)")
    add("--seed", type=int, default=1, metavar="N", help="of the workloads (1)")
    add("--timeout", type=positive, default=60, metavar="SECONDS", help="for each run (60)")
    add("--input", type=puzzle_name, metavar="NAME", help="print the workload's path and stop")
    return command


def select(suite: str | None, names: Sequence[str]) -> list[Workload]:
    in_suite = [workload for workload in WORKLOADS if suite in (None, workload.suite)]
    for name in names:
        if all(workload.name != name for workload in in_suite):
            raise BenchError(f"{name} is not in the {suite} suite")
    return [workload for workload in in_suite if not names or workload.name in names]


def source_file(puzzles: Path, workload: Workload) -> Path:
    name = workload.name
    folders = (
        [BENCH / "reworded"]
        if workload.suite == "reworded"
        else [puzzles, puzzles / "gallery", BENCH / "drafts"]
    )
    for folder in folders:
        if (path := folder / f"{name}.puz").exists():
            return path
    raise BenchError(f"no {name}.puz in {' or '.join(map(str, folders))}")


def benchmark(options: argparse.Namespace) -> bool:
    """Prints a table for each suite, a row at a time. True if every answer was right."""
    workloads = select(options.suite, options.names)
    sources = {each: source_file(options.puzzles, each) for each in workloads}
    binary = options.puzzle or build.puzzle()
    threads = ["--threads", str(options.threads)] if options.threads else []
    passed = True
    for suite in SUITES:
        chosen = [workload for workload in workloads if workload.suite == suite]
        if not chosen:
            continue
        print(report.header(suite), flush=True)
        races = []
        for workload in chosen:
            command = [binary, "run", *threads, *workload.flags, sources[workload]]
            races.append(race(workload, command, options.seed, options.runs, options.timeout))
            print(report.row(races[-1]), flush=True)
        print(report.geomean(races), end="\n\n")
        if failures := report.failures(races):
            print(*failures, sep="\n", end="\n\n")
            passed = False
    return passed


def main() -> int:
    options = parser().parse_intermixed_args()
    try:
        if options.input:
            print(select(options.suite, [options.input])[0].input_file(options.seed))
            return 0
        return 0 if benchmark(options) else 1
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
