"""Convex sets, convex and smooth functions, and projections.

A function is given by its value at a variable w, and a set by the statement that w is in it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from symbounds import terms
from symbounds.errors import SortError
from symbounds.notation.printing import text
from symbounds.notation.printing.vector_labels import MEMBER, Property
from symbounds.notation.symbolic import divergences
from symbounds.notation.symbolic.boundary import Reader, to_sympy, to_term
from symbounds.notation.symbolic.connectives import And, ForAll, Implies
from symbounds.notation.symbolic.nodes import Symbol, combine
from symbounds.notation.symbolic.probability import Norm
from symbounds.notation.symbolic.spaces import checked_name
from symbounds.notation.symbolic.vectors import SEQUENCE, Inner, Vector, Vectors
from symbounds.terms import PROP, REAL, Definition, Term, function, var

_PARAMETERS = {
    "f": var("f", function(SEQUENCE, REAL, partial=True)),
    "g": var("g", function(SEQUENCE, SEQUENCE, partial=True)),
    "C": var("C", function(SEQUENCE, PROP)),
    "c": var("c"),
    "d": var("d", terms.INT),
}
_KINDS = {"f": "a number", "g": "a vector", "C": "a statement", "c": "a number"}
_WORDS = {
    "convex set": "the {w} with {C} form a convex set",
    "convex": "{f} is convex in {w}",
    "subgradient": "{g} is a subgradient of {f} at each {w}",
    "strongly convex": "{f} is {c}-strongly convex, with subgradient {g}, in {w}",
    "smooth": "{f} is {c}-smooth, with gradient {g}, in {w}",
    "Lipschitz": "{f} is {c}-Lipschitz in {w}",
    "Lipschitz map": "{g} is {c}-Lipschitz in {w}",
    "projection": "{g} is the projection of each {w} on the set",
}


def _meaning(name: str, *, is_on_a_set: bool) -> Any:
    f, inside, c = (to_sympy(_PARAMETERS[letter]) for letter in "fCc")
    space, theta = Vectors(to_sympy(_PARAMETERS["d"])), Symbol("theta")
    u, v = space.points("u v")
    g_u, g_v = (space(to_sympy(_PARAMETERS["g"])(point)) for point in (u, v))
    between, excess = theta * u + (1 - theta) * v, f(v) - f(u) - Inner(g_u, v - u)
    if name == "projection":
        return ForAll(u, And(inside(g_u), ForAll(v, Implies(inside(v), Norm(g_u - u) ** 2 <= Norm(v - u) ** 2))))
    statement = {
        "convex set": inside(between),
        "convex": f(between) <= theta * f(u) + (1 - theta) * f(v),
        "subgradient": f(v) >= f(u) + Inner(g_u, v - u),
        "strongly convex": f(v) >= f(u) + Inner(g_u, v - u) + c / 2 * Norm(v - u) ** 2,
        "smooth": abs(excess) <= c / 2 * Norm(v - u) ** 2,
        "Lipschitz": abs(f(u) - f(v)) <= c * Norm(u - v),
        "Lipschitz map": Norm(g_u - g_v) <= c * Norm(u - v),
    }[name]
    mixes = name.startswith("convex")
    guards = [inside(u), inside(v)] * is_on_a_set + [theta >= 0, theta <= 1] * mixes
    return ForAll((u, v, theta) if mixes else (u, v), Implies(And(*guards), statement) if guards else statement)


@cache
def _property(name: str, letters: str) -> Definition:
    places = {letter: f"#{position}" for position, letter in enumerate(f"{letters}dw", 1)}
    words = _WORDS[name] + (" where {C}" if "C" in letters and name != "convex set" else "")
    pieces = words.replace("}", "{").split("{")
    plain = words.format(**places | {"w": f"{places['w']} ∈ ℝ^{places['d']}"})
    places["w"] += rf" \in \mathbb{{R}}^{places['d']}"
    latex = "".join(places[piece] if k % 2 else rf"\text{{{piece}}}" * bool(piece) for k, piece in enumerate(pieces))
    parameters = tuple(_PARAMETERS[letter] for letter in f"{letters}d")
    return Property(name, parameters, to_term(_meaning(name, is_on_a_set="C" in letters)), plain, latex)


def _stated(name: str, variable: Any, **values: Any) -> Any:
    if not isinstance(variable, Vector) or to_term(variable).op != "var":
        raise SortError(f"a variable made by Vectors(d).point is needed here, not {variable}")
    reader, arguments = Reader(), dict[str, Term]()
    point = reader.variable(variable)
    for letter, value in ((letter, value) for letter, value in values.items() if value is not None):
        term = reader.read(variable.space(value) if letter == "g" else value)
        if not terms.fits(term.sort, _PARAMETERS[letter].sort.parts[-1] if letter != "c" else REAL):
            raise SortError(f"{_KINDS[letter]} is needed here, and {text(term)} is not one")
        if letter == "c" and point in term.free:
            raise SortError(f"the constant {text(term)} must not depend on {variable}")
        arguments[letter] = term if letter == "c" else terms.lam(point, term)
    return reader.write(_property(name, "".join(arguments))(*arguments.values(), reader.read(variable.space.dimension)))


def Subset(name: str, space: Vectors) -> Callable[[Any], Any]:
    """An arbitrary measurable set C of vectors. `C(w)` says that w is in it."""
    if not isinstance(space, Vectors):
        raise SortError(f"Subset needs a space made by Vectors(d), not {space}")
    members = var(checked_name(name), _PARAMETERS["C"].sort)
    return lambda vector: combine(MEMBER, space.as_argument(vector), members)


def ConvexSet(within: Any, variable: Any) -> Any:
    """The vectors of which the statement holds form a convex set."""
    return _stated("convex set", variable, C=within)


def Convex(value: Any, variable: Any = None, within: Any = None) -> Any:
    """f(θu + (1 − θ)v) ≤ θf(u) + (1 − θ)f(v), for θ in [0, 1]. With no variable, of a function on [0, ∞)."""
    return divergences.Convex(value) if variable is None else _stated("convex", variable, f=value, C=within)


def Subgradient(value: Any, gradient: Any, variable: Any, within: Any = None) -> Any:
    """f(v) ≥ f(u) + ⟨g(u), v − u⟩."""
    return _stated("subgradient", variable, f=value, g=gradient, C=within)


def StronglyConvex(value: Any, gradient: Any, variable: Any, mu: Any, within: Any = None) -> Any:
    """f(v) ≥ f(u) + ⟨g(u), v − u⟩ + μ‖v − u‖²/2."""
    return _stated("strongly convex", variable, f=value, g=gradient, c=mu, C=within)


def Smooth(value: Any, gradient: Any, variable: Any, constant: Any) -> Any:
    """|f(v) − f(u) − ⟨g(u), v − u⟩| ≤ L‖v − u‖²/2. So g is the gradient of f, and is L-Lipschitz."""
    return _stated("smooth", variable, f=value, g=gradient, c=constant)


def Lipschitz(value: Any, variable: Any, constant: Any, within: Any = None) -> Any:
    """|f(u) − f(v)| ≤ G‖u − v‖, for a number or a vector f."""
    if isinstance(value, Vector):
        return _stated("Lipschitz map", variable, g=value, c=constant, C=within)
    return _stated("Lipschitz", variable, f=value, c=constant, C=within)


def Projection(value: Any, variable: Any, within: Any) -> Any:
    """The value is in the set, and no point of the set is nearer to the variable."""
    return _stated("projection", variable, g=value, C=within)
