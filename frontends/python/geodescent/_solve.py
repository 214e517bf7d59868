"""The registered problems. Only their entries say what each takes and gives."""

import inspect
import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from . import _native
from ._arrays import Array
from ._carried import carrying
from ._inputs import Inputs, keywords_help, own_options
from ._picture import Curves
from ._registry import problem_named, registry
from ._result import Result, result_from, warned
from ._settings import SETTINGS_HELP, Settings, native_settings
from ._signatures import signature_with_keywords

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _points(output: _native.Output, rows: Array, declaration: str, given: Inputs) -> Any:
    """In the form that the input's points had. An array carries their names and geometry."""
    like, form = given.main_points, given.bound.main.form
    if output.kind != "nodes" and like is not None and like.formed and form is not None:
        return form.values(rows[0] if output.kind == "point" else rows)
    shape = rows.shape[1:]
    if output.kind != "nodes" and like is not None and math.prod(like.array.shape[1:]) == shape[0]:
        shape = like.array.shape[1:]
    names = given.names() if output.kind == "nodes" or output.for_each_row else None
    if output.rows_of and output.rows_of in given.values:
        has_classes = given.classes is not None and not output.for_each_row
        names = given.classes.tolist() if has_classes else given.other_names.get(output.rows_of)
    array = rows.reshape(shape if output.kind == "point" else (len(rows), *shape))
    return carrying(array, shape, declaration, names) if declaration else array


def _value(output: _native.Output, rows: Array, declaration: str, given: Inputs) -> Any:
    match output.kind:
        case "point" | "points" | "nodes" | "curve":
            return _points(output, rows, declaration, given)
        case "poses":
            n = math.isqrt(rows.shape[1])
            return rows.reshape(len(rows), n, n + 1)
        case "labels":
            return rows[:, 0].astype(np.int32)
        case "integers":
            return rows[0].astype(np.int64)
        case "numbers":
            return rows[0]
        case "number":
            return rows.item()
        case "flag":
            return bool(rows.item())
        case "table":
            return dict(zip(output.columns, rows.T.copy(), strict=True))
    return rows


# The argument of `plot` that shows each kind of output.
_DRAWN_AS = {"point": "centers", "points": "centers", "nodes": "points", "labels": "labels"}


def _scene(
    problem: _native.RegisteredProblem, given: Inputs, result: Result, curves: dict[str, Any]
) -> dict[str, Any] | None:
    """The arguments with which `plot` draws the result."""
    scene: dict[str, Any] = {"title": problem.name, "model": result.model, "paths": curves}
    if any(output.kind == "nodes" for output in problem.gives):
        scene |= given.drawn_edges()
    elif given.main_points is not None:
        manifold = given.bound.main.manifold or given.given_manifold
        scene |= {"points": given.main_points, "manifold": manifold, **given.drawn_colors()}
    for output in problem.gives:
        if output.kind in _DRAWN_AS and output.name in result.outputs and not output.for_each_row:
            value = result.outputs[output.name]
            is_formed = output.kind == "point" and given.main_points and given.main_points.formed
            scene[_DRAWN_AS[output.kind]] = [value] if is_formed else value
    return scene if "points" in scene else None


def _result(
    problem: _native.RegisteredProblem,
    given: Inputs,
    answer: dict[str, tuple[Array, str]],
    facts: dict[str, Any],
) -> Result:
    outputs: dict[str, Any] = {}
    curves = Curves()
    present = [output for output in problem.gives if output.name in answer]
    for output in present:
        rows, declaration = answer[output.name]
        value = _value(output, rows, declaration, given)
        if output.kind == "curve":
            curves[output.help] = value
        else:
            outputs[output.name] = value
        if output.kind == "labels":
            outputs["distances"] = rows[:, 1].copy()
    if given.classes is not None:
        outputs["classes"] = given.classes
    if facts["cost"] is None:
        facts["cost"] = outputs.get("cost")
    # The solution is the first output that is more than a list of numbers, if there is one.
    lesser = ("numbers", "integers", "number", "flag", "curve")
    solution = min(present, key=lambda output: output.kind in lesser)
    names = None if problem.takes == "points" else given.names()
    point = outputs.get(solution.name)
    result = result_from(point, facts | {"names": names, "outputs": outputs})
    if problem.takes == "points":
        vars(result)["_manifold"] = given.bound.main.manifold
        vars(result)["_dimension"] = given.bound.main.engine.dimension
        vars(result)["_is_on_common_range"] = given.bound.main.is_on_common_range
    vars(result)["_scene"] = _scene(problem, given, result, curves)
    return result


def solve(problem: str, data: Any = None, /, **options: Any) -> Result:
    """Runs any problem of `catalog()`, a plug-in's too: `solve("kmeans", X, clusters=8)`.

    The keywords are the problem's own options and further inputs, and those of `barycenter` if it
    takes points or of `embed` if it takes edges. One that is None keeps its default. An earlier
    result stands for its points.
    """
    entry = problem_named(registry(), problem)
    options = {
        key: value.point if isinstance(value, Result) else value
        for key, value in options.items()
        if value is not None
    }
    own = own_options(entry)
    how = {key: options.pop(key) for key in Settings.__annotations__.keys() & options.keys() - own}
    settings = native_settings(cast(Settings, how), None, lambda _: None)
    requested = {o.name for o in entry.gives if o.is_on_request and options.pop(o.name, False)}
    given = Inputs(entry, data.point if isinstance(data, Result) else data, options)
    answer, facts = _native.solve(registry(), given.bound, settings, requested)
    return warned(_result(entry, given, answer, facts), how.get("verbose"))


def _documented(function: _Function) -> _Function:
    """Adds the keywords of the problem that has the function's name."""
    entry = problem_named(registry(), function.__name__.replace("_", "-"))
    solving = "" if entry.is_command else f"\n{SETTINGS_HELP}"
    function.__doc__ = f"{inspect.getdoc(function)}\n\n{keywords_help(entry)}{solving}"
    vars(function)["__signature__"] = signature_with_keywords(function, entry)
    return function


@_documented
def barycenter(points: Any, weights: Any = None, **options: Any) -> Result:
    """The mean of points, one a row: `.point` minimizes the weighted mean of d²/2.

    With `by`, there is a mean for each of the sorted `.classes`, in `.centers`.
    """
    return solve("barycenter", points, weights=weights, **options)


@_documented
def median(points: Any, weights: Any = None, **options: Any) -> Result:
    """The geometric median of points, one a row: `.point` minimizes the weighted mean of d."""
    return solve("median", points, weights=weights, **options)


@_documented
def eigenvectors(matrix: Any, count: int, **options: Any) -> Result:
    """A symmetric matrix's largest `.eigenvalues`, and their `.eigenvectors` as columns.

    The matrix may be one of SciPy's sparse ones, or a linear operator.
    """
    return solve("eigenvectors", matrix, count=count, **options)


@_documented
def maxcut(edges: Any, **options: Any) -> Result:
    """Approximates the maximum cut of a network, by rounding its semidefinite relaxation.

    `.cut` is the weight of the cut that was found, and no cut weighs more than `.bound`.
    `.labels["side"]` has each node's side, in the order of `.names`.

    The network is a list of pairs with optional weights, as for `embed`, or a symmetric matrix of
    weights, dense or sparse.
    """
    return solve("maxcut", edges, **options)


@_documented
def pose_graph(
    edges: Any, measurements: Any = None, information: Any = None, **options: Any
) -> Result:
    """Pose-graph optimization: finds the `.poses` [R t] that best fit relative measurements.

    By default it minimizes g2o's chi-square, and `.start_certified` says whether it began at the
    global minimum of an isotropic cost. With `noise="isotropic"` it minimizes that cost alone, and
    `.certified` says whether the poses are proved to be its global minimum.

    The edges are pairs of ids, and the lowest id's pose is the identity. The path of a .g2o file
    may stand for all three arguments. `.names` has the id of each pose.

    With a `loss`, `.rejected` has the numbers of the edges that are false loop closures. With
    `covariances=True`, `.covariances` has a matrix for each pose, with the translation first.
    """
    given = {"measurements": measurements, "information": information}
    result = solve("pose-graph", edges, **given, **options)
    if (rows := result.outputs.get("covariances")) is not None:
        result.outputs["covariances"] = rows.reshape(len(rows), math.isqrt(rows.shape[1]), -1)
    return result


@_documented
def embed(edges: Any = None, dimension: int | None = None, **options: Any) -> Result:
    """A point for each node of a hierarchy, given as (child, parent) pairs, or of a network.

    A data frame is read as a file with its header would be. A networkx graph keeps all its nodes,
    in its own order, and an edge of a `DiGraph` goes from the child to the parent.

    `.embedding` has a row for each of `.names`, and carries those to other calls. Nodes that are
    the numbers 0 to n - 1 keep that order; others come as they first appear. To add nodes to an
    earlier embedding, pass its result as `start`.

    With `points` in place of edges, it makes a map that keeps each point's nearest `neighbors`
    near. `.kept` is the share of them that it keeps.
    """
    return solve("embed", edges, dimension=dimension, **options)


@_documented
def mds(dimension: int, **options: Any) -> Result:
    """Multidimensional scaling: finds an `.embedding` whose distances match given ones.

    Give the targets as exactly one of `edges`, `distances` and `points`. The result also has the
    `.distortion`, which is the mean relative error of the distances, and either the fitted
    `.curvature` or each factor's `.scales`.
    """
    return solve("mds", dimension=dimension, **options)


@_documented
def assign(points: Any, centers: Any, **options: Any) -> Result:
    """Each point's nearest center, as `.labels` and `.distances`, with the clusters' `.sizes`."""
    return solve("assign", points, centers=centers, **options)


@_documented
def convert(points: Any, to: str, **options: Any) -> Array:
    """The points, one a row, in the model `to`."""
    return cast(Array, solve("convert", points, to=to, **options).points)


@_documented
def score(points: Any, edges: Any, **options: Any) -> dict[str, float]:
    """Measures how well the distances of an embedding reconstruct a graph.

    The dictionary has "mean_rank", the mean rank by distance of a node's ancestors, and "map", the
    mean average precision. Both are 1 at best. Points that are not nodes of `edges` are left out.

    For link prediction, pass the training edges as `known` and the held-out ones as `edges`. All
    the points then count, and the dictionary also has "auc" and "hits_at_10".
    """
    return solve("score", points, edges=edges, **options).outputs
