"""A registered problem's inputs. The engine binds them, and asks here for each in turn."""

import functools
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, as_numbers, classes_of
from ._edges import node_name, read_edges
from ._frames import aligned, column_of, is_frame, labels_of
from ._manifold import points_on
from ._matrices import is_adjacency, read_adjacency, read_matrix, read_poses, split_names
from ._messages import refusal, warn
from ._points import Points, as_points, formed_points
from ._registry import option_text, options_help, registry


@functools.lru_cache
def own_options(problem: _native.RegisteredProblem) -> frozenset[str]:
    return frozenset(option.name for option in problem.options)


@functools.lru_cache
def _is_flag(problem: _native.RegisteredProblem) -> dict[str, bool]:
    """For each of the binder's keywords."""
    return {keyword.name: keyword.is_flag for keyword in registry().keywords(problem)}


def _source_keywords(problem: _native.RegisteredProblem) -> dict[str, str]:
    """Those that bring what a file would hold in its own columns, each with its help."""
    keywords = {}
    if problem.takes == "points":
        keywords["weights"] = "one for each point"
    if problem.takes == "points" and problem.takes_edges:
        keywords["names"] = "each row's node; by default those of a data frame or of a result"
    if problem.takes == "poses":
        keywords["measurements"] = (
            "for each edge (i, j), pose j as seen from pose i: a matrix [R t], which may have the"
            " last row 0, ..., 0, 1. Or else the pair of all R and all t"
        )
        keywords["information"] = (
            "the inverse covariance of each or of all, translation first (default the identity)"
        )
    return {name: text for name, text in keywords.items() if name not in own_options(problem)}


def keywords_of(problem: _native.RegisteredProblem) -> dict[str, str]:
    """The keywords that `Inputs` takes beside the problem's own options, each with its help."""
    keywords = {keyword.name: keyword.help for keyword in registry().keywords(problem)}
    return keywords | _source_keywords(problem)


def keywords_help(problem: _native.RegisteredProblem) -> str:
    """A line for each keyword that `Inputs` takes."""
    lines = [f"{name}: {text}" for name, text in keywords_of(problem).items()]
    return "\n".join(filter(None, [options_help(problem), *lines]))


class Inputs:
    """What the user gave a problem. The methods that take a name are the engine's sources."""

    def __init__(
        self, problem: _native.RegisteredProblem, main: Any, options: dict[str, Any]
    ) -> None:
        self._problem, self._own = problem, own_options(problem)
        self._extras = {key: options.get(key) for key in _source_keywords(problem)}
        self.values: dict[str, Any] = {"": main}
        self.words = self._sorted({k: v for k, v in options.items() if k not in self._extras})
        self._kinds = {"": problem.takes} | {
            other.name: other.takes for other in (*problem.takes_one_of, *problem.also_takes)
        }
        chosen = [choice.name for choice in problem.takes_one_of if choice.name in self.values]
        self.main_name = chosen[0] if chosen else ""
        if problem.takes == "nothing" and main is not None:
            by = ", ".join(f"{choice.name}=" for choice in problem.takes_one_of)
            raise refusal(f"{problem.name} takes " + (f"exactly one of {by}" if by else "no data"))

        self.main_points: Points | None = None
        self.manifold: _native.Selection | None = None
        self.given_manifold: Any = None
        if self._kinds[self.main_name] == "points":
            keyword = f"{self.main_name}_manifold".removeprefix("_")
            given = None if keyword in self._own else options.get(keyword)
            self.given_manifold = given
            self.main_points, self.manifold = points_on(
                given, self._without_column(), self.main_name or "points"
            )
            if (names := self._extras.get("names")) is not None:
                self.main_points = self.main_points._replace(names=list(names))
        self._nodes: dict[str, Hashable] = {}
        self.classes: Any = None  # Those of an input of classes, sorted.
        self.other_names: dict[str, list[Hashable] | None] = {}  # Of further inputs' rows.
        self._row_names: list[Hashable] | None = None  # Of poses, or of a matrix's rows.
        inputs = {name for name, value in self.values.items() if value is not None}
        self.bound = _native.Binding(registry(), problem, self.words, inputs, self.manifold, self)

    def names(self) -> list[Hashable] | None:
        """Those of the main input's points, nodes or poses, as the user gave them."""
        if self.main_points is not None:
            return self.main_points.names
        if self._row_names:
            return self._row_names
        if self._problem.takes == "poses":
            return [int(name) for name in self.bound.names]
        return [self._nodes.get(name, name) for name in self.bound.names] or None

    def points(self, name: str, form: _native.Form | None) -> _native.Rows:
        """`form` is that of the main input's points, if these are of the same space."""
        if name == self.main_name and self.main_points is not None:
            return self.main_points.rows(self._weights(), self._problem.takes_edges)
        values = self.values[name]
        if self._kinds.get(name) == "nodes":
            nodes = points_on(self.words.get("manifold"), values, name)[0]
            self._nodes = {node_name(node): node for node in nodes.names or ()} | self._nodes
            return nodes.rows(named=True)
        is_one = name == "start" and name not in self._kinds and name not in self._own
        if is_one and form is not None and self.main_points and self.main_points.formed:
            return Points(form.row(values, name), [], None, name).rows()
        points = as_points(values, name) if form is None else formed_points(values, form, name)
        self.other_names[name] = points.names
        return (points._replace(array=points.array.reshape(1, -1)) if is_one else points).rows()

    def edges(
        self, name: str, parent_first: bool | None, undirected: bool, weighted: bool
    ) -> _native.EdgeList:
        if isinstance(self.values[name], Iterator):  # A picture reads them too.
            self.values[name] = list(self.values[name])
        given = self.values[name]
        if self._kinds[name] == "network" and is_adjacency(given):
            listed, nodes = read_adjacency(given)
        else:
            listed, nodes = read_edges(given, parent_first, undirected, weighted)
        if name == self.main_name:
            self._nodes = {node_name(node): node for node in nodes}
        return listed

    def matrix(self, name: str) -> _native.Data:
        values = self.values[name]
        if is_frame(values) and any(output.kind == "nodes" for output in self._problem.gives):
            values, self._row_names = split_names(values, name or "matrix")
        if self._problem.takes == "points" and np.ndim(values) < 2:
            values = np.reshape(as_numbers(values, name), (-1, 1))
        return read_matrix(values, name or "matrix")

    def column(self, name: str) -> _native.Data:
        values = aligned(self.values[name], self.names())
        if self._kinds[name] == "classes":
            self.classes, numbers = classes_of(values, name)
        else:
            numbers = as_numbers(values, name)
        self.values[name] = values
        return read_matrix(numbers.reshape(-1, 1) if numbers.ndim < 2 else numbers, name)

    def poses(self, name: str) -> _native.PoseFile:
        keys = ("measurements", "information")
        arrays = [self._extras.get(key) if name == "" else None for key in keys]
        graph, ids = read_poses(self.values[name], *arrays)
        if name == "":
            self._row_names = ids
        return graph

    def warn(self, message: str) -> None:
        warn(message)

    def drawn_colors(self) -> dict[str, Any]:
        """The argument with which `plot` colors the points by an input of values or classes."""
        arguments = {"values": "values", "classes": "labels"}
        return {
            arguments[kind]: np.ravel(self.values[name])
            for name, kind in self._kinds.items()
            if kind in arguments and name in self.values
        }

    def drawn_edges(self) -> dict[str, Any]:
        """The arguments with which `plot` joins the nodes of the main input."""
        kind, edges = self._kinds[self.main_name], self.values[self.main_name]
        if kind == "network":
            return {} if is_adjacency(edges) else {"edges": edges, "undirected": True}
        if not kind.endswith("edges"):
            return {}
        flags = {key: self.words.get(key) == "true" for key in ("parent_first", "undirected")}
        return {"edges": edges, **flags}

    def _without_column(self) -> Any:
        """The main input. If an input of values or classes names a column of it, that is moved."""
        main = self.values[self.main_name]
        for name, label in list(self.values.items()):
            if self._kinds.get(name) not in ("values", "classes") or not isinstance(label, str):
                continue
            if not is_frame(main) or label not in labels_of(main):
                raise refusal(f"the points have no column {label!r} for {name}", option=name)
            self.values[name] = column_of(main, labels_of(main).index(label)).to_numpy()
            main = as_points(main, "points", label)
        return main

    def _sorted(self, options: dict[str, Any]) -> dict[str, str]:
        """Keeps the inputs among the options, and returns the others as words."""
        problem, own, is_flag = self._problem, self._own, _is_flag(self._problem)
        words = {}
        for key, value in options.items():
            if key not in own and key not in is_flag:
                listing = keywords_help(problem)
                raise TypeError(f"{problem.name} has no option {key!r}; it has\n{listing}")
            if problem.names_input(key) and not (key in own and isinstance(value, str)):
                self.values[key] = value
            else:
                words[key] = option_text(bool(value) if is_flag.get(key) else value)
        return words

    def _weights(self) -> Array | None:
        if self._extras.get("weights") is None or self.main_points is None:
            return None
        weights = as_numbers(aligned(self._extras["weights"], self.main_points.names), "weights")
        if weights.shape != (due := self.main_points.array.shape[:1]):
            raise refusal(
                f"weights has the shape {weights.shape}, but needs {due}", option="weights"
            )
        return weights[np.newaxis]
