"""Puts certificates and witnesses in words. A line is a tuple of text and terms, for a printer to join."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from symbounds.arithmetic.outcome import Line
from symbounds.arithmetic.search.forms import stripped
from symbounds.arithmetic.search.law_instances import Instance
from symbounds.arithmetic.search.moves import apply
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.to_terms import as_statement, as_term, atom_term, compared
from symbounds.certificates.analysis import Path
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.cases import Claims
from symbounds.certificates.checker import Certificate, Proof
from symbounds.certificates.derivatives import derivative
from symbounds.certificates.formulas import Formula
from symbounds.certificates.laws import statements
from symbounds.certificates.masks import ANY, NONNEGATIVE, NULL
from symbounds.certificates.polynomials import ONE, Poly
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.certificates.rules import Product, difference
from symbounds.limits import OutOfTime, time_limit
from symbounds.terms import Term, eq, log, num

_MAX_LINES, _SECONDS = 14, 2.0
_SILENT = ("simplify", "forget", "keep", "combine")
_IDEAS = ("slide", "chord", "boxes", "bound", "cones", "law", "induction", "evaluate")


def summary(found: Proof) -> tuple[Line, ...]:
    if all(map(_is_routine, found.certificates)):
        return (("This follows case by case, from signs and by adding multiples of the givens.",),)
    return (("This follows case by case, by eliminating unknowns and then by algebra or analysis.",),)


def proof(kept: Sequence[tuple[tuple[Formula, ...], Certificate]]) -> tuple[Line, ...]:
    """From the sketch of each conjunct. Those that needed any premise are listed, and the last of them is told."""
    needed = [(facts, below) for facts, below in kept if len(facts) > 1 or below.rule != "signs"]
    if not needed:
        return (("It follows at once from the normal forms of the terms, or is among the givens.",),)
    lines: list[Line] = []
    with suppress(Inapplicable, OutOfTime, TooLarge, RecursionError), time_limit(_SECONDS):
        *earlier, (facts, certificate) = needed
        if earlier:
            lines.append(("First, ", *_listed(as_statement(~before[-1]) for before, _ in earlier), "."))
        goal = (~facts[-1]).mapped(Rewriter(Region(facts[:-1]).signs).relation)
        lines.append(("To show: ", as_statement(goal if goal.atoms else ~facts[-1]), "."))
        steps = _narrated(Region(facts), certificate, "")
        lines += islice(steps, _MAX_LINES)
        if next(steps, None):
            lines.append(("(Further steps are left out.)",))
    return tuple(lines)


def _listed(items: Iterable[str | Term]) -> Line:
    pieces: list[str | Term] = []
    for item in islice(items, 6):
        pieces += ["; ", item]
    return tuple(pieces[1:])


def _is_routine(certificate: Certificate) -> bool:
    return certificate.rule not in _IDEAS and all(map(_is_routine, certificate.children))


def _narrated(case: Region, certificate: Certificate, indent: str) -> Iterator[Line]:
    if case.empty or not certificate.children:
        yield (indent, *_closing(case, certificate))
        return
    cases = apply(case, certificate.rule, certificate.arguments)
    pairs = list(zip(cases, certificate.children, strict=True))
    if certificate.rule in ("alternatives", "split", "branches"):
        live = [(child, below) for child, below in pairs if not child.empty] or pairs[-1:]
        for child, below in live:
            new = [fact for fact in child.facts if fact not in case.facts][:1]
            if len(live) > 1 and new:
                yield (indent, "Where ", as_statement(new[0]), ":")
            yield from _narrated(child, below, indent + "  " * (len(live) > 1))
        return
    if certificate.rule == "combine":
        if certificate.children[0].rule == "signs":
            yield (indent, *_combination(case, *certificate.arguments))
            return
        if certificate.children[0].rule == "cones":
            yield (indent, "Bound each radical by a fraction, by the AM–GM inequality.")
    following = certificate.children[-1]
    undone = certificate.rule == following.rule == "rescale" and certificate.arguments[0] == following.arguments[1]
    if undone:
        pairs[-1] = apply(cases[-1], following.rule, following.arguments)[-1], following.children[-1]
    elif certificate.rule not in _SILENT:
        yield (indent, *_step(case, certificate, cases[-1]))
    yield from _narrated(*pairs[-1], indent)
    for child, below in pairs[:-1]:
        if not child.empty and not _is_routine(below):
            new = [fact for fact in child.facts if fact not in case.facts][-1:]
            yield (indent, "It remains to rule out ", *map(as_statement, new), ":")
            yield from _narrated(child, below, indent + "  ")


def _closing(case: Region, certificate: Certificate) -> Line:
    if case.empty or certificate.rule == "signs":
        return ("This follows from the signs and ranges of the terms and their factors.",)
    if certificate.rule == "cones":
        if isinstance(certificate.arguments[2], int):
            return ("Once the denominators are cleared, all the coefficients have the right sign.",)
        return ("Clear the denominators, order the variables and expand in their differences: no term is negative.",)
    if certificate.rule == "evaluate":
        return ("There are no variables, and ball arithmetic settles it.",)
    if certificate.rule == "boxes":
        variables = map(atom_term, certificate.arguments[0].leaves)
        return ("Interval arithmetic shows this on small pieces of the range of ", *_listed(variables), ".")
    instances: tuple[Instance, ...] = certificate.arguments[0]
    laws = dict.fromkeys(law for name, polys in instances if (law := _law(name, polys)) is not None)
    return ("This is polynomial algebra, which z3 decides", *((", given ", *_listed(laws)) if laws else ()), ".")


def _combination(case: Region, parts: tuple[Product, ...], signs: Claims) -> Line:
    """The first part has the denied goal, which is not listed."""
    denied = parts[0][1][0][0]
    stated = (poly for poly, _ in signs if poly.constant is None and poly.primitive()[1] in case.signs.known)
    facts = [compared(poly, case.stated(poly)) for poly in stated if poly != denied]
    squares = [as_term(poly) ** k for _, factors in parts for poly, k in factors if k % 2 == 0]
    pieces = (*facts, *(square >= 0 for square in squares))
    return ("This follows by adding multiples of ", *_listed(pieces), ".") if pieces else ("This is an identity.",)


def _law(name: str, polys: tuple[Poly, ...]) -> str | Term | None:
    if name not in ("monotone", "tangent"):
        return f"the law “{name}”" if name in statements() and name != "whole" else None
    u, v = map(as_term, polys)
    if name == "monotone":
        return (u <= v) >> (log(u) <= (num(0) if polys[1] == ONE else log(v)))
    return log(u) <= u - 1 if polys[1] == ONE else log(u) <= log(v) + (u - v) / v


def _step(case: Region, certificate: Certificate, main: Region) -> Line:
    arguments = certificate.arguments
    match certificate.rule:
        case "eliminate":
            return ("Eliminate ", atom_term(arguments[1]), " by ", compared(arguments[0], NULL), ".")
        case "define":
            return ("Let ", eq(atom_term(arguments[0]), as_term(arguments[1])), ".")
        case "rescale":
            scale = arguments[2]
            if len(scale.terms) == 1 and all(k < 0 for _, k in max(scale.terms)):
                return ("Multiply by ", as_term(scale**-1), ", which is positive.")
            return ("Divide by ", as_term(scale), ", which is positive.")
        case "through":
            left, right, function = arguments
            action = {"log": "Take logarithms of", 2: "Square"}.get(function)
            action = action or f"Take power {function} of"
            new, mask = difference(left, right, function, case.signs), case.stated(left - right)
            if (left - right).primitive()[1] == case.relations[-1].poly:
                return (action, " both sides. To show: ", compared(new, mask ^ ANY), ".")
            return (action, " ", compared(left - right, mask), " to get ", compared(new, mask), ".")
        case "bound":
            return ("By a lower bound, it is enough to show ", compared(arguments[1], NONNEGATIVE), ".")
        case "law":
            return (f"Use the law “{arguments[0]}” at ", *_listed(map(as_term, arguments[1])), ".")
        case "induction":
            x, base, step = atom_term(arguments[0]), *map(as_term, arguments[1:])
            return ("Use induction on ", x, ", from ", base, " in steps of ", step, ".")
        case "boxes":
            return _closing(case, certificate)
        case "chord":
            f, x, low, high = arguments
            ends = eq(atom_term(x), as_term(low)), eq(atom_term(x), as_term(high))
            return (as_term(f), " is not negative at ", *_listed(ends), ". To show: it is concave between them.")
        case "slide":
            return _slide(main, *arguments[:2])
    return (f"By the rule “{certificate.rule}”.",)


def _slide(main: Region, f: Poly, path: Path) -> Line:
    x = atom_term(path.x)
    end: Line = ("−∞" if path.side == 1 else "∞",) if path.end is None else (as_term(path.end),)
    slope = derivative(f, path.x).scaled(path.side)
    others = Region(fact for fact in main.facts if fact.poly != slope.primitive()[1]) if slope.terms else main
    core = stripped(others, slope)[0] if slope.terms else slope
    return (
        *(as_term(f), " is not negative as ", x, " → ", *end, ". To show: it grows as ", x),
        *(" goes up" if path.side == 1 else " goes down", " from there"),
        *((", that is, ", compared(core, NONNEGATIVE)) if core.constant is None else ()),
        ".",
    )


def _assignments(point: Mapping[Term, Fraction | Term]) -> Line:
    pieces: list[str | Term] = []
    for x, value in point.items():
        pieces += [", ", x, " = ", num(value) if isinstance(value, Fraction) else value]
    return tuple(pieces[1:])


def refutation(
    point: Mapping[Term, Fraction | Term], failed: Term, sides: tuple[str, str] | None, undefined: Term | None
) -> tuple[Line, ...]:
    where: tuple[Line, ...] = (("At ", *_assignments(point), ", every given holds."),) if point else ()
    if undefined is not None:
        return (*where, (undefined, " is undefined."))
    if sides is None:
        return (*where, (failed, " is false."))
    values = [(side, f" is {text}") for side, text in zip(failed.args, sides, strict=True)]
    first, second = values[::-1] if failed.flipped else values
    return (*where, (*first, " and ", *second, ", so ", failed, " is false."))


def independence(point: Mapping[Term, Fraction | Term], false: Sequence[Term]) -> tuple[Line, ...]:
    lines: list[Line] = [("It does not follow by arithmetic, which takes the other terms as unknowns.",)]
    if point:
        lines.append(("The premises allow ", *_assignments(point), ", where the goal is false."))
    if false:
        lines.append(("Nothing there forces ", *_listed(false), "."))
    return tuple(lines)
