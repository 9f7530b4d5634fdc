"""A model as the contents of a file."""

from typing import Any

from symbounds.models.binding import plain_name, renamed, spaces_in
from symbounds.models.files.general import constant_table, write_sort, write_value
from symbounds.models.files.roles import Roles, algorithm_sort, roles
from symbounds.models.reals import ZERO
from symbounds.models.valuation import Valuation
from symbounds.models.values import Frame, origin
from symbounds.terms import REAL, Term, function, ordered

MOST_FILLER_ROWS = 4096


def write_model(model: Valuation) -> dict[str, Any]:
    model = model.rational_part()
    frame, found = model.frame, roles(model)
    rest = [variable for variable in ordered(model.values) if not found or variable not in found[2:]]
    names = {name: name for name in spaces_in(variable.sort for variable in model.values)} | {n: n for n in frame.sizes}
    if found and set(names).difference([found.data.name, found.hypotheses.name]).isdisjoint("ZW"):
        names |= {found.data.name: "Z", found.hypotheses.name: "W"}
        file = _learning_keys(model, found)
        spaces = [name for name in names if names[name] not in ("Z", "W")]
    else:
        rest, spaces = ordered(model.values), list(names)
        file = {"setting": "general", "length": frame.length}
    if spaces:
        file["spaces"] = {name: frame.sizes.get(name, 1) for name in sorted(spaces)}
    if frame.indices != frame.length:
        file["indices"] = frame.indices
    if frame.first_index != 1:
        file["first_index"] = frame.first_index
    if frame.levels != Frame().levels:
        file["levels"] = list(map(str, frame.levels))
    spelled = [plain_name(variable.value) for variable in rest if variable.sort == REAL]
    file["parameters"] = {_key(v, spelled): str(model.values[v]) for v in rest if v.sort == REAL}
    others = [
        {
            "name": v.value,
            "sort": write_sort(renamed(v.sort, names)),
            "value": write_value(model.values[v], v.sort, frame),
        }
        for v in rest
        if v.sort != REAL
    ]
    return file | ({"variables": others} if others else {})


def _key(variable: Term, spelled: list[str]) -> str:
    name = plain_name(variable.value)
    return name if spelled.count(name) == 1 else str(variable.value)


def _learning_keys(model: Valuation, found: Roles) -> dict[str, Any]:
    frame = model.frame
    file: dict[str, Any] = {"setting": "random-subset"} if model.subset or found.sees_supersample else {}
    file["n"] = frame.length
    file["p_z"] = write_value(model.values[found.law], found.law.sort, frame)
    # The layout needs a loss and an algorithm; if the statement has none, a constant one fills in.
    sort = function(found.hypotheses, found.data, REAL)
    loss = constant_table(ZERO, sort, frame, False) if found.loss is None else model.values[found.loss]
    file["loss"] = write_value(loss, sort, frame)
    if found.algorithm is None:
        sort = algorithm_sort(found.data, found.hypotheses)
        table = constant_table(origin(sort.parts[1]), sort, frame, frame.count(sort.parts[0]) > MOST_FILLER_ROWS)
    else:
        sort, table = found.algorithm.sort, model.values[found.algorithm]
    rows = write_value(table, sort, frame)
    if table.by_type and frame.count(sort.parts[0]) <= MOST_FILLER_ROWS and not found.sees_supersample:
        samples = frame.representatives(sort.parts[0])
        rows = [rows["by_type"][frame.classify(sample, sort.parts[0], by_type=True)] for sample in samples]
    if found.sees_supersample:
        return file | {"supersample_algorithm": rows}
    return file | ({"algorithm_by_type": rows["by_type"]} if isinstance(rows, dict) else {"algorithm": rows})
