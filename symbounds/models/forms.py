"""A normal form for numbers built from rationals with exp and log, so that exact ties can be seen.

A form is a sum of terms c · exp(form) · Π atom^k. An atom is π, the log of an integer or of a positive form, or
another function applied to forms. Equal forms are equal numbers; unequal forms prove nothing, and balls decide those.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from flint import fmpq, fmpz

Atom: TypeAlias = "str | int | frozenset[Any] | tuple[Any, ...]"
Monomial: TypeAlias = "tuple[frozenset[Any], frozenset[tuple[Atom, int]]]"
Form: TypeAlias = "dict[Monomial, fmpq]"

MOST_TERMS, MOST_PRODUCTS = 2000, 200
MOST_BITS = 20_000
HIGHEST_POWER = 8
_EMPTY: frozenset[Any] = frozenset()
_UNIT: Monomial = (_EMPTY, _EMPTY)


class TooManyTerms(Exception):
    """The form would have too many terms to be worth keeping."""


def constant(value: fmpq) -> Form:
    return {_UNIT: value} if value else {}


def atom(name: Atom) -> Form:
    return {(_EMPTY, frozenset({(name, 1)})): fmpq(1)}


def applied(function: str, *arguments: Form) -> Form:
    return atom((function, *(frozenset(form.items()) for form in arguments)))


def rational(form: Form) -> fmpq | None:
    if len(form) > 1:
        return None
    return form.get(_UNIT) if form else fmpq(0)


def add(forms: Iterable[Form]) -> Form:
    total: Form = {}
    for form in forms:
        for monomial, coefficient in form.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    if len(total) > MOST_TERMS:
        raise TooManyTerms
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scale(form: Form, factor: fmpq) -> Form:
    return {monomial: coefficient * factor for monomial, coefficient in form.items()} if factor else {}


def multiply(first: Form, second: Form) -> Form:
    for one, other in ((first, second), (second, first)):
        if (factor := rational(one)) is not None:
            return scale(other, factor)
    if len(first) * len(second) > MOST_PRODUCTS:
        raise TooManyTerms
    return add(scale(_product(a, b), x * y) for a, x in first.items() for b, y in second.items())


def _product(first: Monomial, second: Monomial) -> Form:
    powers = dict(first[1])
    for name, power in second[1]:
        powers[name] = powers.get(name, 0) + power
    atoms = frozenset(powers.items())
    if not first[0] or not second[0]:
        return {(first[0] or second[0], atoms): fmpq(1)}
    return multiply(exp(add([dict(first[0]), dict(second[0])])), {(_EMPTY, atoms): fmpq(1)})


def _logged(monomial: Monomial) -> Atom | None:
    """x, if the monomial is log x."""
    if monomial[0] or len(monomial[1]) != 1:
        return None
    ((name, power),) = monomial[1]
    return name if power == 1 and isinstance(name, int | frozenset) else None


def exp(form: Form) -> Form:
    """Whole multiples of a logarithm leave the exponent and become factors."""
    left, factors = {}, []
    for monomial, coefficient in form.items():
        base, whole = _logged(monomial), coefficient.floor()
        if isinstance(base, int) and abs(whole) * base.bit_length() <= MOST_BITS:
            factors.append(constant(fmpq(base) ** int(whole)))
        elif isinstance(base, frozenset) and 0 < whole <= HIGHEST_POWER:
            factors += [dict(base)] * int(whole)
        else:
            whole = 0
        if coefficient != whole:
            left[monomial] = coefficient - whole
    result: Form = {(frozenset(left.items()), _EMPTY): fmpq(1)}
    for factor in factors:
        result = multiply(result, factor)
    return result


def log(form: Form) -> Form:
    """The logarithm of a form that is known to be positive."""
    content = fmpq(0)
    for coefficient in form.values():
        content = content.gcd(coefficient)
    if content.height_bits() > MOST_BITS:
        raise TooManyTerms
    exponent, atoms = next(iter(form))
    rest = atom(frozenset(scale(form, 1 / content).items())) if atoms or len(form) > 1 else dict(exponent)
    return add([rest, _log_integer(content.p), scale(_log_integer(content.q), fmpq(-1))])


def _log_integer(value: fmpz) -> Form:
    factors = value.factor() if value.bit_length() <= 96 else value.factor_smooth(16)
    return add(scale(atom(int(factor)), fmpq(power)) for factor, power in factors)


def is_zero(form: Form) -> bool:
    """Whether the form vanishes once its denominators are cleared."""
    for _ in range(HIGHEST_POWER):
        divisors = (_logged(part) for monomial in form for part, power in monomial[0] if power < 0)
        divisor = next((name for name in divisors if isinstance(name, frozenset)), None)
        if divisor is None:
            break
        form = add(
            multiply(exp(add([dict(exponent), atom(divisor)])), {(_EMPTY, atoms): coefficient})
            for (exponent, atoms), coefficient in form.items()
        )
    return not form
