"""The manifolds, solvers, steps and problems that can be chosen by name."""

import functools
import json
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import _native
from ._messages import refusal

_Entry = TypeVar("_Entry", _native.Entry, _native.RegisteredProblem)

_current = _native.Registry()
_plugins: set[Path] = set()
_loading = threading.Lock()


def registry() -> _native.Registry:
    return _current


def load_plugin(file: str | os.PathLike[str]) -> None:
    """Adds what a compiled plug-in registers. Loading the same file again does nothing.

    A plug-in is native code: load only those that you trust.
    """
    global _current
    path = Path(file).resolve()
    with _loading:
        if path not in _plugins:
            _current = _current.with_plugin(os.fsencode(file))
            _plugins.add(path)


def catalog() -> dict[str, list[dict[str, Any]]]:
    """The "manifolds", "solvers", "steps" and "problems", as `geodescent list --json` has them."""
    found: dict[str, list[dict[str, Any]]] = json.loads(_current.catalog())
    return found


def entry_named(entries: Sequence[_Entry], kind: str, name: str) -> _Entry:
    for entry in entries:
        if entry.name == name:
            return entry
    known = ", ".join(entry.name for entry in entries)
    raise refusal(f"there is no {kind} {name!r}; choose from {known}")


@functools.lru_cache
def problem_named(source: _native.Registry, name: str) -> _native.RegisteredProblem:
    return entry_named(source.problems(), "problem", name)


def options_help(entry: _native.Entry | _native.RegisteredProblem) -> str:
    """A line for each option, for a docstring."""
    lines = []
    for option in entry.options:
        choices = [*option.choices, *(["an array of points"] if option.accepts_points else [])]
        lines.append(
            f"{option.name}: {option.help}"
            + (f"; one of {', '.join(choices)}" if choices else "")
            + ("" if option.required else f" (default {option.default})")
        )
    return "\n".join(lines)


def option_text(value: object) -> str:
    """A value as the registry parses it."""
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)
