"""Runs one program once, and reports what it printed and what it used."""

import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import build
from .cache import BENCH, BenchError, cache_dir

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float


@dataclass(frozen=True)
class Run:
    output: str
    error: str | None  # why the run does not count: a time-out, a signal or an exit status
    usage: Usage


def _failure(status: int, errors: Path) -> str:
    cause = f"exit status {status}" if status > 0 else str(signal.strsignal(-status))
    with errors.open(errors="replace") as said:
        message = " ".join(said.read(300).split())
    return f"{cause}: {message}" if message else cause


def run(command: Command, given: Path, timeout: int) -> Run:
    """Runs `command` with the file `given` as its standard input."""
    measure = build.cpp(BENCH / "kit" / "measure.cpp")
    with tempfile.TemporaryDirectory(dir=cache_dir("runs")) as folder:
        output, errors, report = (Path(folder, name) for name in ("out", "err", "report"))
        with given.open("rb") as source, output.open("wb") as out, errors.open("wb") as err:
            launcher: Command = [measure, report, str(timeout), *command]
            done = subprocess.run(launcher, stdin=source, stdout=out, stderr=err, check=False)
        if done.returncode:
            raise BenchError(f"cannot start {command[0]}: {errors.read_text(errors='replace')}")
        status, timed_out, wall, cpu, peak_kib = map(float, report.read_text().split())
        error = None
        if timed_out:
            error = f"still running after {timeout} s"
        elif status:
            error = _failure(int(status), errors)
        text = output.read_bytes().decode(errors="replace")
        return Run(text, error, Usage(cpu, wall, peak_kib / 1024))
