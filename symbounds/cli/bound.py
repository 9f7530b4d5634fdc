"""`symbounds bound`: a bound or an information measure, from the shell."""

import inspect
import json
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from symbounds.errors import InputError

if TYPE_CHECKING:
    from symbounds.numeric import Bound

# Each bound has its own parameters, so `--name value` is passed on with the other words.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}

_NEGATIVE_RADICAND = "the radicand is negative: this draw lies in the failure event, and there is no bound"

Report = dict[str, Any]


@click.command(context_settings=CONTEXT_SETTINGS)
@click.argument("words", metavar="[NAME [PARAMETER=VALUE]...]", nargs=-1)
@click.option("--target", metavar="NUMBER", help="Find the smallest n at which the bound is this low.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
def bound(words: tuple[str, ...], target: str | None, as_json: bool) -> None:
    """Evaluate a bound, rounded up, or an information measure.

    With no name, list them. Example: symbounds bound pac_bayes n=1000 sigma=0.5 delta=0.05 kl=10

    NAME is a bound's name or label, or a measure.
    """
    from symbounds.numeric import find_bound, typed

    names, texts = typed.split_words(words or [])
    if not names and not texts and target is None:
        _list(as_json)
        return
    if len(names) != 1:
        raise InputError(f"name one bound and write each parameter as name=value; the names read are {names}")
    others = _other_functions()
    if function := others.get(names[0].replace("-", "_").casefold()):
        if target is not None:
            raise InputError(f"{function.__name__} has no parameter n to solve for")
        report = _other_report(function, texts)
    else:
        report = _bound_report(find_bound(names[0], also=others), texts, target)
    print(json.dumps(report, allow_nan=False) if as_json else _as_text(report))
    if report.get("reason"):
        raise SystemExit(1)


def _other_functions() -> dict[str, Callable[..., Any]]:
    """The measures, `kl_inverse` and `best_lam`."""
    from symbounds import numeric

    public = {name: getattr(numeric, name) for name in numeric.__all__}
    skipped = {*numeric.BOUNDS, "find_bound", "smallest_n"}
    return {name: item for name, item in public.items() if inspect.isfunction(item) and name not in skipped}


def _summary(function: Callable[..., Any]) -> str:
    return (function.__doc__ or "").partition("\n")[0]


def _list(as_json: bool) -> None:
    from symbounds.numeric import BOUNDS

    bounds = [
        {"name": entry.name, "label": entry.label, "parameters": list(entry.parameters)}
        for entry in BOUNDS.values()
        if entry.status == "proved"
    ]
    others = [
        {"name": name, "parameters": list(inspect.signature(function).parameters)}
        for name, function in _other_functions().items()
    ]
    if as_json:
        print(json.dumps({"bounds": bounds, "functions": others}))
        return
    for heading, rows in (("bound", bounds), ("\nmeasure or other function", others)):
        print(heading)
        for row in rows:
            print(f"  {row['name']:<32}{row.get('label', ''):<27}{' '.join(row['parameters'])}")


def _value(value: Any) -> Report:
    """JSON has no inf or nan, so `value` is null for those and `text` tells them apart."""
    import numpy as np

    from symbounds.numeric import typed

    if isinstance(value, np.ndarray):
        parts = [_value(part) for part in value]
        text = ", ".join(part["text"] for part in parts)
        return {"value": [part["value"] for part in parts], "text": f"[{text}]"}
    value = float(value)
    shown = typed.float_above(value) if math.isfinite(value) else math.inf
    return {"value": shown if shown < math.inf else None, "text": typed.decimal_above(value)}


def _other_report(function: Callable[..., Any], texts: dict[str, str]) -> Report:
    from symbounds.numeric import kl_inverse, typed
    from symbounds.numeric.registry import check_names

    check_names(function.__name__, texts, inspect.signature(function).parameters, ())
    if function is kl_inverse:
        choices = {name: typed.bracket(name, text) for name, text in texts.items()}
        value = max(function(**corner) for corner in typed.corners(choices))
    else:
        value = function(**{name: typed.array(name, text) for name, text in texts.items()})
    return {"name": function.__name__, "formula": _summary(function), "arguments": texts, **_value(value)}


def _bound_report(entry: "Bound", texts: dict[str, str], target: str | None) -> Report:
    import numpy as np

    from symbounds.numeric import smallest_n, typed

    entry.require_proved()
    entry.check_names([*texts, "n"] if target is not None and "n" in entry.parameters else texts)
    # Each decimal lies between two floats. The worst corner of that box covers the value typed.
    choices: dict[str, Any] = {}
    for name, text in texts.items():
        domain = entry.parameters[name]
        if domain.vector:
            nearest = domain.read(name, np.atleast_1d(typed.array(name, text)))
            # A bound may rise with some entries and fall with others. Its margin covers that, as no list is delicate.
            ends = (np.clip(np.nextafter(nearest, end), domain.low, domain.high) for end in (0, math.inf))
            choices[name] = [nearest] if domain.integer else [np.where(nearest > 0, end, 0.0) for end in ends]
        else:
            domain.read(name, typed.number(name, text))
            choices[name] = typed.bracket(name, text)
    report: Report = {"name": entry.name, "label": entry.label, "formula": entry.formula, "arguments": texts}
    if target is not None:
        lowest = typed.bracket("target", target)[0]
        n = max(smallest_n(entry.name, target=lowest, **corner) for corner in typed.corners(choices))
        choices["n"] = [n]
        report |= {"target": target, "n": n}
    worst = np.fmax.reduce([entry.function(**corner) for corner in typed.corners(choices)])
    ranges = [f"{name} is {domain.words}" for name, domain in entry.parameters.items()]
    return {
        **report,
        **_value(worst),
        "quantity": entry.quantity,
        "hypotheses": [*entry.hypotheses, "; ".join(ranges)],
        "reason": _NEGATIVE_RADICAND if np.isnan(worst).any() else None,
    }


def _as_text(report: Report) -> str:
    if "quantity" not in report:
        return str(report["text"])
    lines = [f"n = {report['n']}" if "n" in report else report["text"]]
    lines.append(f"{report['name']} ({report['label']}): {report['formula']}")
    lines.append(report["reason"] or f"{report['quantity']} <= {report['text']}")
    lines.append("provided that")
    lines.extend(f"  - {hypothesis}" for hypothesis in report["hypotheses"])
    return "\n".join(lines)
