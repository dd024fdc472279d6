"""Where the project's files are, and where built programs and workloads are kept."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
PROJECT = BENCH.parent


class BenchError(Exception):
    """The benchmark cannot do its job; this is no verdict on `puzzle`."""


@cache
def cache_dir(name: str) -> Path:
    """A folder of this user's cache under the system temp dir."""
    base = Path(tempfile.gettempdir()) / f"puzzle-bench-{os.getuid()}"
    base.mkdir(mode=0o700, exist_ok=True)
    if base.lstat().st_uid != os.getuid():
        raise BenchError(f"{base} belongs to another user; set TMPDIR to somewhere else")
    (base / name).mkdir(exist_ok=True)
    return base / name


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def draft_of(path: Path) -> Path:
    """Where to write `path` before renaming it, so that parallel runs can share the cache."""
    return path.with_name(f"{path.name}.{os.getpid()}.draft")
