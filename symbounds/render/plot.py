"""Draws numeric bounds against one parameter, with Matplotlib."""

import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from symbounds.errors import InputError, SymboundsError
from symbounds.numeric import Bound, find_bound
from symbounds.numeric.arguments import Floats
from symbounds.render.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_INFORMATION = "information"
_POINTS = 400
_LARGEST = 1e200
"""Matplotlib's margins and ticks overflow not far beyond this."""
_SPANS = {"n": (10.0, 1e6), "delta": (1e-10, 0.25), "lam": (0.05, 0.999), _INFORMATION: (0.0, 100.0)}
_AXES = {"n": "sample size n", "delta": "failure probability δ", _INFORMATION: "information term (nats)"}
_SYMBOLS = {"sigma": "σ", "delta": "δ", "lam": "λ", "alpha": "α"}
# Okabe and Ito's colours, which colour-blind readers can tell apart. Red is kept for withdrawn formulas.
_COLOURS = ("#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000")
_WARNING = "#c1272d"
_DASHES = ("--", ":", "-.")
# Dates and version stamps are left out, so that the same command writes the same file.
_FORMATS = {".png": {"Software": None}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def _own_name(entry: Bound, name: str) -> str | None:
    """The parameter of `entry` that `name` sets, if any."""
    if name == _INFORMATION:
        return entry.information
    return name if name in entry.parameters else None


def _curve(entry: Bound, values: Mapping[str, Floats]) -> Floats:
    arguments = {}
    for name, value in values.items():
        if own := _own_name(entry, name):
            if own in arguments:
                raise InputError(f"{own} of {entry.name} is set twice: it is also the information term")
            arguments[own] = value
    entry.check_names(arguments)
    try:
        return entry.function(**arguments)
    except InputError as error:
        raise InputError(f"in {entry.name}, {error}") from None


def _abscissa(entries: Sequence[Bound], against: str, start: float | None, stop: float | None) -> tuple[Floats, bool]:
    """The values along the horizontal axis, and whether that axis is logarithmic."""
    kind = _INFORMATION if any(entry.information == against for entry in entries) else against
    usual = _SPANS.get(kind, (None, None))
    start, stop = usual[0] if start is None else start, usual[1] if stop is None else stop
    if start is None or stop is None:
        raise InputError(f"give the range of {against} with --from and --to")
    if not (start < stop and math.isfinite(stop - start)):
        raise InputError(f"the range of {against} must be finite and increasing, got {start:g} to {stop:g}")
    domains = [entry.parameters[own] for entry in entries if (own := _own_name(entry, against))]
    for domain in domains:
        if domain.vector:
            raise InputError(f"{against} is a list, and cannot be an axis")
        domain.read(against, start)
        domain.read(against, stop)
    if max(-start, stop) > _LARGEST:
        raise InputError(f"the range of {against} is too wide to draw: keep --from and --to within ±{_LARGEST:g}")
    logarithmic = start > 0 and stop >= 100 * start
    points = (np.geomspace if logarithmic else np.linspace)(start, stop, _POINTS)
    return np.unique(points.round()) if any(domain.integer for domain in domains) else points, logarithmic


def _legend(entry: Bound) -> str:
    if entry.status != "proved":
        return f"({entry.label}) withdrawn: {entry.status.upper()}"
    return f"({entry.label}) {entry.name}" if entry.label[0].isdigit() else entry.name


def draw(
    bounds: Sequence[str],
    values: Mapping[str, float],
    *,
    against: str = "n",
    start: float | None = None,
    stop: float | None = None,
    relative: bool = False,
) -> "Figure":
    """A figure of the named bounds against one parameter, with the others fixed at `values`.

    The name "information" stands for each bound's own information term.
    """
    entries = [find_bound(name) for name in bounds]
    if not entries:
        raise InputError("name at least one bound to draw; `symbounds bound` lists them")
    if against in values:
        raise InputError(f"{against} is on the horizontal axis: set its range with --from and --to")
    for name in (against, *values):
        if not any(_own_name(entry, name) for entry in entries):
            raise InputError(f"none of the chosen bounds has a parameter {name!r}")
    x, logarithmic = _abscissa(entries, against, start, stop)
    curves = np.array([np.broadcast_to(_curve(entry, {**values, against: x}), x.shape) for entry in entries])
    if relative:
        with np.errstate(all="ignore"):
            curves = curves / curves[0]
    curves = np.where(abs(curves) <= _LARGEST, curves, np.nan)
    finite = curves[np.isfinite(curves)]
    if finite.size == 0:
        raise InputError(
            f"no bound is finite and below {_LARGEST:g} anywhere in this range, so there is nothing to draw"
        )
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise SymboundsError("plotting needs Matplotlib: run `pip install matplotlib`") from None

    figure = Figure(figsize=(7.2, 4.2), dpi=150, layout="constrained")
    axes = figure.subplots()
    proved = withdrawn = 0
    for entry, curve in zip(entries, curves, strict=True):
        if entry.status == "proved":
            colour, dashes = _COLOURS[proved % len(_COLOURS)], "-"
            proved += 1
        else:
            colour, dashes = _WARNING, _DASHES[withdrawn % len(_DASHES)]
            withdrawn += 1
        axes.plot(x, curve, color=colour, linestyle=dashes, linewidth=2, label=_legend(entry))
    if logarithmic:
        axes.set_xscale("log")
    if finite.min() > 0 and finite.max() / 20 > finite.min():
        axes.set_yscale("log")
    axes.set_xlim(x[0], x[-1])
    axes.set_xlabel(_AXES.get(against, against))
    axes.set_ylabel(f"bound, relative to ({entries[0].label})" if relative else "bound")
    axes.set_title(", ".join(f"{_SYMBOLS.get(name, name)} = {value:g}" for name, value in values.items()))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def save(figure: "Figure", path: Path) -> None:
    """Write `figure` in the format that the file's ending names."""
    import matplotlib

    ending = path.suffix.lower()
    if ending not in _FORMATS:
        raise InputError(f"{path} must end in one of {', '.join(_FORMATS)}")
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "symbounds"}):
        figure.savefig(picture, format=ending[1:], metadata=_FORMATS[ending])
    write_whole(path, picture.getvalue())
