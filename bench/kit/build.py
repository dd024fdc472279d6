"""Builds the programs that take part."""

import json
import subprocess
from functools import cache
from pathlib import Path

from .cache import BENCH, PROJECT, BenchError, cache_dir, digest, draft_of

COMPILER = ("g++", "-O2", "-std=c++17")


def _output_of(*command: str | Path, folder: Path) -> str:
    try:
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    except FileNotFoundError:
        raise BenchError(f"{command[0]} is not installed") from None
    if done.returncode:
        raise BenchError(f"`{' '.join(map(str, command))}` failed in {folder}")
    return done.stdout


@cache
def cpp(source: Path) -> Path:
    """Compiles `source`, unless the cache already holds that exact text."""
    files = [source, *sorted(source.parent.glob("*.h"))]
    key = digest([" ".join(COMPILER).encode(), *(file.read_bytes() for file in files)])
    binary = cache_dir("bin") / f"{source.stem}-{key}"
    if not binary.exists():
        draft = draft_of(binary)
        _output_of(*COMPILER, source, "-o", draft, folder=source.parent)
        draft.replace(binary)
    return binary


def _cargo(package: Path, kind: str, name: str, *flags: str | Path) -> Path:
    """Asks Cargo where the binary went, since its settings can move the target folder."""
    build = ("cargo", "build", "--release", "--message-format=json-render-diagnostics")
    messages = _output_of(*build, kind, name, *flags, folder=package).splitlines()
    for message in map(json.loads, messages):
        if message.get("executable"):
            return Path(message["executable"])
    raise BenchError(f"cargo built no binary named {name}")


def puzzle() -> Path:
    return _cargo(PROJECT, "--bin", "puzzle")


def baseline(name: str) -> Path:
    return cpp(BENCH / "baselines" / f"{name}.cpp")


@cache
def peer(name: str) -> Path | None:
    """The `pathfinding` program for this puzzle, if it has one."""
    package = BENCH / "peer"
    if not (package / "examples" / f"{name}.rs").exists():
        return None
    flags = ("--quiet", "--locked", "--target-dir", cache_dir("peer"))
    return _cargo(package, "--example", name, *flags)
