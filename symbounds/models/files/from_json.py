"""A model from a file, or from its contents."""

import gc
import json
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from symbounds.errors import InputError, SortError
from symbounds.models.files import cells
from symbounds.models.files.general import read_sort, read_table, read_value
from symbounds.models.files.roles import MOST_SAMPLES, algorithm_sort, supersample_algorithm_sort
from symbounds.models.valuation import Valuation
from symbounds.models.values import Frame, Value
from symbounds.terms import INT, REAL, Term, function, measure_on, space, var

MOST_BYTES = 400_000_000
SETTINGS = ("standard", "random-subset", "general")
ALGORITHMS = ("algorithm", "algorithm_by_type", "supersample_algorithm")
COMMON_KEYS = ("setting", "parameters", "variables", "spaces", "indices", "first_index", "levels")


def read_valuation(source: str | os.PathLike[str] | Mapping[str, Any]) -> Valuation:
    if isinstance(source, Mapping):
        return _model(dict(source))
    # Half the time of reading a million cells would go on looking for cycles that cannot be there.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _model(_loaded(Path(source)))
    except InputError as error:
        raise InputError(f"{os.fspath(source)}: {error}") from None
    finally:
        if collecting:
            gc.enable()


def _loaded(path: Path) -> Any:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise InputError(f"the file is larger than {MOST_BYTES // 10**6} MB")
        # Numbers stay as text, to be read exactly and where their place is known.
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not valid JSON: {_cause(error)}") from None
    except RecursionError:
        raise InputError("the lists are nested too deeply for a model") from None


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#", "```")):
        return "take out this " + ("Markdown fence" if rest[0] == "`" else "comment")
    if before.endswith(",") and rest.startswith(("]", "}")):
        return "take out the comma before this bracket"
    return error.msg if before or rest else "the file is empty"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"the key {cells.quoted(key)} occurs {count} times in one object")
    return dict(pairs)


def _model(data: Any) -> Valuation:
    words = {cells.folded(key): value for key, value in cells.read_mapping(data, "the model").items()} | data
    setting = cells.folded(words.get("setting", "random-subset" if "supersample_algorithm" in words else "standard"))
    if setting not in SETTINGS:
        raise InputError(f"setting: {cells.quoted(words['setting'])} is not one of {', '.join(SETTINGS)}")
    if setting == "general":
        file = cells.read_object(data, "the general model", optional=("length", *COMMON_KEYS))
    else:
        file = cells.read_object(data, "the model", "n", "p_z", "loss", optional=(*ALGORITHMS, *COMMON_KEYS))
    frame = _frame(file, "length" if setting == "general" else "n")
    values: dict[Term, Value] = {}
    if setting != "general":
        frame, values = _learning_problem(file, frame, setting)
    for name, number in cells.read_mapping(file.get("parameters", {}), "parameters").items():
        values[_variable(name, REAL, "parameters")] = cells.read_number(number, f"parameters.{name[:40]}")
    for position, entry in enumerate(cells.read_list(file["variables"], "variables") if file.get("variables") else []):
        place = f"variables[{position}]"
        entry = cells.read_object(entry, place, "name", "sort", "value")
        variable = _variable(entry["name"], read_sort(entry["sort"], f"{place}.sort", frame), place)
        if variable in values:
            raise InputError(f"{place}: {cells.quoted(variable.value)} has a value already")
        values[variable] = read_value(entry["value"], variable.sort, frame, f"{place}.value")
    return Valuation(frame, values, subset=setting == "random-subset")


def _variable(name: Any, sort: Any, place: str) -> Term:
    try:
        return var(name if isinstance(name, str) else "", sort)
    except SortError:
        raise InputError(f"{place}: there can be no variable named {cells.quoted(name)} of sort {sort}") from None


def _frame(file: dict[str, Any], length_key: str) -> Frame:
    length = cells.read_integer(file.get(length_key, 1), length_key, 1, MOST_SAMPLES)
    spaces = cells.read_mapping(file.get("spaces", {}), "spaces")
    levels = tuple(cells.read_numbers(file.get("levels", ["0", "1"]), "levels"))
    if list(levels) != sorted(set(levels)):
        raise InputError("levels must increase")
    sizes = {name: cells.read_integer(size, f"spaces.{name[:40]}", 1, 10**7) for name, size in spaces.items()}
    last = cells.read_integer(file.get("indices", length), "indices", 1, MOST_SAMPLES)
    first = cells.read_integer(file.get("first_index", 1), "first_index", -MOST_SAMPLES, last)
    return Frame(sizes, length, last, levels, first)


def _learning_problem(file: dict[str, Any], frame: Frame, setting: str) -> tuple[Frame, dict[Term, Value]]:
    given = [key for key in ALGORITHMS if key in file]
    if len(given) != 1:
        raise InputError(
            f'the model has both "{given[0]}" and "{given[1]}"' if given else 'the model has no key "algorithm"'
        )
    (key,) = given
    if key == "supersample_algorithm" and setting != "random-subset":
        raise InputError('supersample_algorithm needs "setting": "random-subset"')
    sizes = {"Z": len(cells.read_list(file["p_z"], "p_z")), "W": len(cells.read_list(file["loss"], "loss"))}
    frame = replace(frame, sizes={**frame.sizes, **sizes})
    data, hypotheses = space("Z"), space("W")
    size, law, loss = var("n", INT), var("P", measure_on(data)), var("ell", function(hypotheses, data, REAL))
    keys = {size: "n", law: "p_z", loss: "loss"}
    values = {variable: read_value(file[name], variable.sort, frame, name) for variable, name in keys.items()}
    if key == "supersample_algorithm":
        algorithm = var("K", supersample_algorithm_sort(data, hypotheses))
        values[algorithm] = read_value(file[key], algorithm.sort, frame, key)
    else:
        algorithm = var("K", algorithm_sort(data, hypotheses))
        values[algorithm] = read_table(file[key], algorithm.sort, frame, key, by_type=key == "algorithm_by_type")
    return frame, values
