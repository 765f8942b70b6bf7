"""Load the TOML rule data that ships with the package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_DATA_DIRECTORY = Path(__file__).parent / "data"


@cache
def list_contest_keys() -> list[str]:
    """Return the keys of the built-in contests, such as `heptathlon`, in alphabetical order."""
    return sorted(path.stem for path in (_DATA_DIRECTORY / "contests").glob("*.toml"))


@cache
def load_rule_data(name: str) -> dict[str, Any]:
    """Return the parsed file `data/{name}.toml`. The result is cached, so callers must not modify it."""
    return tomllib.loads((_DATA_DIRECTORY / f"{name}.toml").read_text("utf-8"))
