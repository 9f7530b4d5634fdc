"""Indices as linear forms, to tell how far apart two are."""

from fractions import Fraction

from symbounds.terms import Term, add, num

Linear = dict[Term | None, Fraction]
"""A coefficient for each term, and the constant under None."""


def _linear(term: Term, scale: Fraction = Fraction(1)) -> Linear:
    if term.op == "num":
        return {None: scale * term.value}
    if term.op == "neg":
        return _linear(term.args[0], -scale)
    if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num":
        return _linear(term.args[1], scale * term.args[0].value)
    if term.op != "add":
        return {term: scale}
    total: Linear = {}
    for key, value in (item for arg in term.args for item in _linear(arg, scale).items()):
        total[key] = total.get(key, 0) + value
    return total


def difference(later: Term, earlier: Term) -> Linear:
    return {key: value for key, value in _linear(later - earlier).items() if value}


def shifted(term: Term, by: Fraction) -> Term:
    return term if not by else term + num(by) if by > 0 else term - num(-by)


def normal(term: Term) -> Term:
    form = _linear(term)
    parts = [
        key if value == 1 else -key if value == -1 else num(value) * key
        for key, value in form.items()
        if key is not None and value
    ]
    return shifted(add(*parts), form.get(None, Fraction(0))) if parts else num(form.get(None, Fraction(0)))
