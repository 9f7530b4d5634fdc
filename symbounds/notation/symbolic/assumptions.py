"""A Symbol's assumptions, as hypotheses."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import sympy

from symbounds import terms
from symbounds.errors import InputError
from symbounds.notation.printing import text
from symbounds.terms import INT, REAL, Term

# Strongest first: a symbol gets the first that it has.
_SIGNS: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: terms.eq(x, 0),
    "positive": lambda x: x >= 1 if x.sort == INT else x > 0,
    "negative": lambda x: x <= -1 if x.sort == INT else x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: terms.ne(x, 0),
}


class Sized(NamedTuple):
    """In a table of symbols: a variable that is a vector, or gives or draws one, with that vector's dimension."""

    variable: Term
    dimension: Term


def variable_of(symbol: Any) -> Term:
    if isinstance(symbol, Sized):
        return symbol.variable
    return symbol if isinstance(symbol, Term) else terms.var(symbol.name, INT if symbol.is_integer else REAL)


@lru_cache(maxsize=4096, typed=True)
def hypotheses_of(symbol: Any) -> tuple[Term, ...]:
    """What the symbol assumes, beyond being a real number or an integer."""
    if isinstance(symbol, Term | Sized):
        return ()
    assumed = symbol.assumptions0
    sign = next((name for name in _SIGNS if assumed.get(name)), None)
    expressed = {"integer" if assumed.get("integer") else "real": True, **({sign: True} if sign else {})}
    implied = sympy.Symbol("x", **expressed).assumptions0
    others = [name for name, value in assumed.items() if implied.get(name) != value]
    if others:
        written = [name for name in others if name in symbol._assumptions_orig] or sorted(others)
        raise InputError(
            f"the assumption {written[0]}={assumed[written[0]]} on {symbol.name!r} cannot be expressed: "
            f"a symbol may be real, integer, {', '.join(_SIGNS)}; state anything else as a hypothesis"
        )
    return (_SIGNS[sign](variable_of(symbol)),) if sign else ()


def check_bound(symbol: Any, domain: Term | None) -> None:
    """Refuse a bound symbol with an assumption that its domain does not plainly meet."""
    for hypothesis in hypotheses_of(symbol):
        if domain is None or not _meets(domain, symbol):
            raise InputError(
                f"{symbol.name!r} assumes {text(hypothesis)}, but it is bound here, and nothing shows that its values "
                f"meet that: declare it without the assumption, and say what you need with AlmostSurely"
            )


def _meets(domain: Term, symbol: Any) -> bool:
    if domain.op == "range":
        low = domain.args[0]
        return low.op == "num" and not (symbol.is_nonpositive or symbol.is_zero) and _allows(symbol, low.value, True)
    points = domain.args[1:]
    return domain.op == "two_point" and all(p.op == "num" and _allows(symbol, p.value, False) for p in points)


def _allows(symbol: Any, value: Fraction, and_above: bool) -> bool:
    if value > 0:
        return not symbol.is_nonpositive
    if value == 0:
        return symbol.is_zero is not False
    return not and_above and not symbol.is_nonnegative
