"""pandas labels and NumPy masks, both of which a plain conversion to an array would silently drop."""

import functools
import inspect
import reprlib
import sys
from collections.abc import Callable, Collection
from typing import Any, ParamSpec

import numpy as np

from symbounds.errors import InputError

P = ParamSpec("P")
_PLAIN = frozenset({float, int, np.float64, np.ndarray, list, tuple, str, type(None)})


def is_masked(value: object) -> bool:
    return "numpy.ma" in sys.modules and isinstance(value, np.ma.MaskedArray)


def is_labelled(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.Series | pandas.DataFrame)


def require_whole(name: str, value: Any) -> None:
    """Refuse an array that is to be summed over if it has masked entries, or rows whose labels differ."""
    rows = value if isinstance(value, list | tuple) and not _PLAIN.issuperset(map(type, value)) else [value]
    if any(is_masked(row) and np.ma.is_masked(row) for row in rows):
        raise InputError(f"{name} has masked entries, and all are needed here: fill them or leave them out")
    labelled = [row for row in rows if is_labelled(row)]
    if any(not row.index.equals(labelled[0].index) for row in labelled):
        raise InputError(f"the rows of {name} have different labels: make one DataFrame of them")


def align(arguments: dict[str, Any], summed: Collection[str] = ()) -> list[Any]:
    """Put labelled arguments in the order of the first, axis by axis from the right, and give the labels.

    The last axis of an argument that is `summed` takes no part.
    """
    axes: dict[int, tuple[str, Any]] = {}
    for name, value in arguments.items():
        kept = range(value.ndim - (name in summed)) if is_labelled(value) else range(0)
        for place, axis in enumerate(reversed(kept)):
            own = value.axes[axis]
            owner, labels = axes.setdefault(place, (name, own))
            if own.equals(labels):
                continue
            stray = [*own.difference(labels, sort=False), *labels.difference(own, sort=False)]
            if stray or not (own.is_unique and labels.is_unique):
                cause = f"only one of them has {reprlib.repr(stray[0])}" if stray else "a label occurs twice"
                raise InputError(
                    f"the labels of {name} and {owner} do not match: {cause}. "
                    "Reindex them, or pass .to_numpy() to pair the entries by position"
                )
            value = arguments[name] = value.take(own.get_indexer(labels), axis=axis)
    return [axes[place][1] for place in sorted(axes, reverse=True)]


def entrywise(function: Callable[P, Any], summed: Collection[str] = ()) -> Callable[P, Any]:
    """The function with labels aligned, and with the labels or the mask of its arguments on its result."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def keeping(*positional: P.args, **keywords: P.kwargs) -> Any:
        if _PLAIN.issuperset(map(type, keywords.values())) and _PLAIN.issuperset(map(type, positional)):
            return function(*positional, **keywords)
        leading = list(signature.bind(*positional, **keywords).arguments)[: len(positional)]
        arguments: dict[str, Any] = dict(zip(leading, positional, strict=True)) | keywords
        labels, masks = align(arguments, summed), _unmask(arguments, summed)
        if any(mask.all() and mask.size for mask in masks):
            shapes = (np.shape(value)[: -1 if name in summed else None] for name, value in arguments.items())
            return np.ma.array(np.zeros(np.broadcast_shapes(*shapes)), mask=True)
        call: Callable[..., Any] = function
        result = call(*[arguments.pop(name) for name in leading], **arguments)
        if masks:
            return np.ma.array(result, mask=functools.reduce(np.logical_or, masks, np.zeros(np.shape(result), bool)))
        if labels and np.shape(result) == tuple(map(len, labels)):
            pandas = sys.modules["pandas"]
            return (pandas.Series if len(labels) == 1 else pandas.DataFrame)(result, *labels)
        return result

    return keeping


def _unmask(arguments: dict[str, Any], summed: Collection[str]) -> list[Any]:
    """The masks. A masked entry takes the value of another, since what lies under a mask need not be valid."""
    masks = []
    for name, value in arguments.items():
        if is_masked(value):
            mask, shown = np.ma.getmaskarray(value), value.compressed()
            arguments[name] = value.filled(shown[0]) if shown.size else value.data
            masks.append(mask.any(-1) if name in summed and mask.ndim else mask)
    return masks
