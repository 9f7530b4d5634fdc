"""Finds values for a theorem's holes that turn a part of its statement into a given term.

Pairs of a pattern and a target wait in a list, and the one that leaves the least choice is taken first.

| pattern | target | result |
| --- | --- | --- |
| no open hole | any | they must be equal up to arithmetic |
| t | one with no bound variable | t is the target |
| f(x) or g(i, X[i]), under binders | any | f is the target as a function of those arguments |
| E[…], exp(…), … | the same operator | their arguments are paired |
| f(x) − μ, λ·f(x) | any number | what is known is cancelled, and the rest goes to the holes that may depend on it |
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from symbounds import kernel
from symbounds.errors import SortError
from symbounds.kernel import Theorem
from symbounds.matching.groups import PRODUCTS, SUMS, Operation
from symbounds.matching.instances import Spaces, filled, implication, moved_sort
from symbounds.matching.lemmas import Form, Lemma
from symbounds.matching.normal_form import normal
from symbounds.rewriting.operands import Operand, inverse
from symbounds.rewriting.parts import replace
from symbounds.terms import (
    INT,
    REAL,
    TRUE,
    Definition,
    ScopeError,
    Sort,
    Term,
    add,
    conj,
    exp,
    fresh,
    is_function,
    is_numeric,
    lam,
    num,
    opened,
    ordered,
    substitute,
    var,
)

MOST_PAIRS = 2000
"""One call gives up after taking this many pairs from the list."""
_ARITHMETIC = ("add", "neg", "mul", "div")


@dataclass(frozen=True, eq=False)
class Match:
    """Values for some of a form's holes and spaces. `names` has the target's variable for each that the form binds.

    If `loose`, ≤ in a pattern also stands for <, so that the instance may only imply the target.
    Instances are written with the definitions that the `targets` use.
    """

    form: Form
    values: Mapping[Term, Term] = field(default_factory=dict)
    spaces: Mapping[Sort, Sort] = field(default_factory=dict)
    names: Mapping[Term, Term] = field(default_factory=dict)
    loose: bool = False
    targets: tuple[Term, ...] = ()
    _escape: ScopeError | None = None

    @property
    def missing(self) -> frozenset[Term]:
        return self.form.holes.difference(self.values)

    def extended(
        self,
        pattern: Term,
        target: Term,
        bound: Mapping[Term, Term] | None = None,
        escapes: list[ScopeError] | None = None,
    ) -> Iterator[Match]:
        """Each way to turn the pattern into the target, under binders that pair variables as in `bound`.

        `escapes` collects the reason for each way that fails only because a value depends on a bound variable.
        """
        pair = _Pair(pattern, target, tuple((bound or {}).items()))
        return _Search(escapes).solve(self.beside(target), [pair])

    def beside(self, *targets: Term) -> Match:
        return changed(self, targets=(*self.targets, *targets))

    def at(self, pattern: Term, bound: Mapping[Term, Term] | None = None) -> Term:
        """The pattern at the values so far. An open hole stays as it is."""
        values = {**self.values, **bound} if bound else self.values
        named = _named(self.targets, *map(id, self.targets))
        return filled(pattern, values, self.moved, lambda own: self.names.get(own, own).value, named)

    @property
    def moved(self) -> Spaces:
        return frozenset(pair for pair in self.spaces.items() if pair[0] != pair[1])

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return tuple(map(self.at, self.form.hypotheses))

    @property
    def conclusion(self) -> Term:
        return self.at(self.form.conclusion)

    def implication(self) -> Theorem:
        """⊢ The values are defined and the hypotheses hold → the conclusion. This runs the lemma's proof."""
        return implication(self.form, self.values, self.moved, conj(*self.hypotheses) >> self.conclusion)

    def on_sort(self, ours: Sort, theirs: Sort) -> Match | None:
        """The match with the form's spaces in `ours` chosen to give `theirs`."""
        if ours.kind == "space":
            if ours in self.spaces:
                return self if self.spaces[ours] == theirs else None
            point = not is_function(theirs) and theirs.kind not in ("statement", "range of integers")
            return changed(self, spaces={**self.spaces, ours: theirs}) if point else None
        if len(ours.parts) != len(theirs.parts) or not (ours.kind == theirs.kind or is_function(ours)):
            return None
        found: Match | None = self
        for part, other in zip(ours.parts, theirs.parts, strict=True):
            found = found and found.on_sort(part, other)
        return found


def match(pattern: Term, target: Term, holes: frozenset[Term], found: Mapping[Term, Term]) -> dict[Term, Term] | None:
    """`found`, with values for the other holes that turn the pattern into the very target.

    >>> x, y = var("x"), var("y")
    >>> match(exp(x + 1), exp(2 * y + 1), frozenset({x}), {})
    {x: mul(2, y)}
    """
    if not pattern.free - holes <= target.free:
        return None
    matches = Match(_as_form(pattern, holes), found).extended(pattern, target)
    return next(
        (dict(m.values) for m in matches if not m.moved and substitute(pattern, dict(m.values)) == target), None
    )


@lru_cache(maxsize=1 << 10)
def _as_form(pattern: Term, holes: frozenset[Term]) -> Form:
    return changed(
        Lemma.from_theorem("", "", kernel.assume(TRUE)).form(), conclusion=pattern, fixed=pattern.free - holes
    )


@lru_cache(maxsize=256)
def _named(targets: tuple[Term, ...], *identities: int) -> dict[Term, Term]:
    """The named parts, as the first target that has each writes it. Terms are equal whatever their names."""
    named = {node: node for node in targets[-1].walk() if node.alias and node.op != "num"} if targets else {}
    return named | _named(targets[:-1], *identities[:-1]) if targets[1:] else named


class _Pair(NamedTuple):
    pattern: Term
    target: Term
    bound: tuple[tuple[Term, Term], ...]


Branches = Iterator[tuple[Match, list[_Pair]]]
"""The ways to go on from one pair: the match so far, and the pairs that take its place."""


def _open(match: Match, node: Term, pair: _Pair) -> frozenset[Term]:
    holes = node.free & match.form.holes
    return holes and holes.difference(match.values, dict(pair.bound))


def _is_flexible(match: Match, node: Term, pair: _Pair) -> bool:
    """Whether the pattern can become any number: a hole, an applied one, or a product of those and known terms."""
    if node.op in _ARITHMETIC:
        return all(_is_flexible(match, arg, pair) or not _open(match, arg, pair) for arg in node.args)
    return (node.args[0] if node.op == "app" else node) in _open(match, node, pair)


def _choice(match: Match, pair: _Pair) -> int:
    """How much choice the pair leaves."""
    pattern, holes = pair.pattern, _open(match, pair.pattern, pair)
    if not holes or pattern.op == "var":
        return 0 if holes else 2
    if pattern.op == "app" and pattern.args[0] in holes:
        bound = dict(pair.bound)
        return 1 if len(holes) == 1 and all(not arg.free.isdisjoint(bound) for arg in pattern.args[1:]) else 5
    if pattern.op == "app":
        return 5
    if pattern.op in _ARITHMETIC:
        return 3 if len(holes) == 1 else 4
    return 6 if pattern.op == "ipow" and pair.target.op != "ipow" else 0


class _Search:
    def __init__(self, escapes: list[ScopeError] | None) -> None:
        self.escapes, self.work = escapes, 0

    def solve(self, match: Match, pairs: list[_Pair]) -> Iterator[Match]:
        if not pairs:
            if match._escape is None:
                yield match
            elif self.escapes is not None:
                self.escapes.append(match._escape)
            return
        self.work += 1
        position = min(range(len(pairs)), key=lambda k: _choice(match, pairs[k])) if pairs[1:] else 0
        pair, rest = pairs[position], pairs[:position] + pairs[position + 1 :]
        try:
            found = False
            for extended, more in self._branches(match, pair) if self.work < MOST_PAIRS else ():
                for solved in self.solve(extended, more + rest):
                    found = True
                    yield solved
            if not found and _is_comparison(match, pair) and _open(match, pair.pattern, pair):
                # X − μ ≥ t also matches X ≥ μ + t.
                ours, theirs = (side.args[1] - side.args[0] for side in pair[:2])
                yield from self.solve(match, [_Pair(ours, theirs, pair.bound), *rest])
        except SortError:  # A guess, such as a real number for an index, that makes no term.
            return

    def _branches(self, match: Match, pair: _Pair) -> Branches:
        pattern, target, _ = pair
        holes = _open(match, pattern, pair)
        if not holes and not (match.loose and pattern.op in ("integral", "lam", "ite", "le")):
            own = match.at(pattern, dict(pair.bound))
            if own == target or (
                (own.sort.kind == target.sort.kind or is_numeric(own.sort)) and normal(own) == normal(target)
            ):
                yield match, []
        elif pattern.op == "var":
            yield from self._assigned(match, pattern, target, pair)
        elif pattern.op == "app" and pattern.args[0] in holes:
            yield from self._applied(match, pair)
        elif pattern.op in _ARITHMETIC:
            if pattern.op == target.op and len(pattern.args) == len(target.args):
                yield from _by_arguments(match, pair)
            if is_numeric(target.sort):
                yield from _rearranged(match, pair)
        elif pattern.op == "app" and match.values.get(pattern.args[0], pattern).op == "lam":
            yield from _through_function(match, pair)
        elif pattern.op == "pow" and target.op in ("ipow", "sqrt"):
            exponent = num(target.value if target.op == "ipow" else Fraction(1, 2))
            yield from _by_arguments(match, pair._replace(target=Term("pow", (target.args[0], exponent))))
        elif pattern.op == "exp" and target.op == "mul" and all(factor.op == "exp" for factor in target.args):
            yield from _by_arguments(match, pair._replace(target=exp(add(*(factor.args[0] for factor in target.args)))))
        elif (pattern.op, pattern.value) == (target.op, target.value) or _is_comparison(match, pair):
            yield from _by_arguments(match, pair)

    def _assigned(self, match: Match, hole: Term, value: Term, pair: _Pair) -> Branches:
        sort = value.sort
        if is_function(sort) and sort.parts[-1] == INT and hole.sort.parts[-1:] == (REAL,):
            sort = sort._replace(parts=(*sort.parts[:-1], REAL))
        found = match if (hole.sort, sort) == (REAL, INT) else match.on_sort(hole.sort, sort)
        captured = [variable for _, variable in pair.bound if variable in value.free]
        if found and value.measurable and (not captured or self.escapes == []):
            escape = found._escape or (ScopeError(hole, value, captured[0]) if captured else None)
            yield changed(found, values={**found.values, hole: value}, _escape=escape), []

    def _applied(self, match: Match, pair: _Pair) -> Branches:
        (function, *arguments), target = pair.pattern.args, pair.target
        holes = _open(match, pair.pattern, pair) - {function}
        if _choice(match, pair) > 1 and target.op == "app":
            yield from _by_arguments(match, pair)
        for argument in arguments:
            if argument.op in ("index", "ite", "sequence") and _open(match, argument, pair):  # Which k, in g(X[k])?
                parts = dict.fromkeys(part for part in target.walk() if part.op == argument.op)
                yield from ((match, [_Pair(argument, part, pair.bound), pair]) for part in parts)
                return
        if any(hole.sort == INT or is_function(hole.sort) for hole in holes) and len(arguments) == 1:
            return
        # An open argument, such as w in loss(w, z), is left as it is.
        match = changed(match, values={**match.values, **{hole: match.at(hole) for hole in holes}})
        points = [match.at(argument, dict(pair.bound)) for argument in arguments]
        variables, taken = list(points), frozenset(node for node in target.walk() if node.op == "var")
        for position in sorted(range(len(points)), key=lambda k: points[k].op == "var"):
            sort = function.sort.parts[position]
            sort = sort if is_numeric(sort) else points[position].sort
            if points[position].op != "var" or points[position].sort != sort or points[position] in points[:position]:
                variables[position] = fresh(var("x", sort), taken, *variables)
                target = replace(target, points[position], variables[position])
        yield from self._assigned(match, function, lam(*variables, target), pair)


def _is_comparison(match: Match, pair: _Pair) -> bool:
    ours, theirs = pair.pattern.op, pair.target.op
    return ours in ("le", "lt") and (ours == theirs or (match.loose and theirs in ("le", "lt")))


def _is_same_notion(ours: Definition, theirs: Definition) -> bool:
    alike = (ours.name, ours.text, len(ours.parameters)) == (theirs.name, theirs.text, len(theirs.parameters))
    return alike and not ours.hidden and not theirs.hidden


def _by_arguments(match: Match, pair: _Pair) -> Branches:
    pattern, target, bound = pair
    if len(pattern.args) != len(target.args):
        return
    if pattern.alias and target.alias and _is_same_notion(pattern.alias[0], target.alias[0]):
        # Two variances, say. Their arguments are smaller than their bodies, and have the user's names.
        yield match, [_Pair(*sides, bound) for sides in zip(pattern.alias[1], target.alias[1], strict=True)][::-1]
        return
    arguments = list(zip(pattern.args, target.args, strict=True))
    if pattern.op in ("integral", "almost"):  # The law may bind the same variable, under another name.
        drawn = opened(pattern)[0]
        match = changed(match, names={drawn: opened(target)[0], **match.names})
    if pattern.op == "lam":
        for ours, theirs in arguments[:-1]:
            found = match.on_sort(ours.sort, theirs.sort)
            if found is None:
                return
            match = found if ours in found.names else changed(found, names={**found.names, ours: theirs})
        bound, arguments = (*bound, *arguments[:-1]), arguments[-1:]
    yield match, [_Pair(ours, theirs, bound) for ours, theirs in reversed(arguments)]
    if pattern.op in ("eq", "ne", "and", "or", "min", "max") and len(arguments) == 2:
        yield match, [_Pair(ours, theirs, bound) for ours, theirs in zip(pattern.args, target.args[::-1], strict=True)]


def _through_function(match: Match, pair: _Pair) -> Branches:
    """u(n + 1) for a known u and an open n: each part of the target is tried as the argument."""
    arguments = pair.pattern.args[1:]
    holes = ordered(_open(match, pair.pattern, pair))
    if len(holes) == 1 and (sort := moved_sort(holes[0].sort, match.moved)):
        argument = next(argument for argument in arguments if holes[0] in argument.free)
        sought = argument if is_numeric(argument.sort) and is_numeric(sort) else holes[0]  # Z, in f(Z[j]).
        for part in dict.fromkeys(pair.target.walk()):
            if part.free <= pair.target.free and (part.sort == sort or (part.sort, sort) == (INT, REAL)):
                yield match, [_Pair(sought, part, pair.bound), pair]


def _rearranged(match: Match, pair: _Pair) -> Branches:
    group = SUMS if pair.pattern.op == "add" or len(SUMS.split(pair.pattern, True)) > 1 else PRODUCTS
    ours = group.split(pair.pattern, True)
    known = [operand for operand in ours if not _open(match, operand[1], pair)]
    flexible = [operand for operand in ours if operand not in known and _is_flexible(match, operand[1], pair)]
    rigid = [operand for operand in ours if operand not in known and operand not in flexible]
    for unfold in (False, True):
        theirs = group.split(pair.target, unfold)
        if unfold and theirs == group.split(pair.target, False):
            return
        for sign, node in known:
            cancelled = group.split(match.at(node, dict(pair.bound)), unfold)
            theirs = _without(group, theirs, cancelled if sign > 0 else inverse(cancelled))
        if rigid:
            # The others wait, as a smaller sum, until this one has told what it can.
            (sign, node), others = rigid[0], [*rigid[1:], *flexible]
            for k, (own, part) in enumerate(theirs if others else [(1, group.join(theirs))]):
                rest = (
                    [_Pair(group.join(others), group.join(theirs[:k] + theirs[k + 1 :]), pair.bound)] if others else []
                )
                yield match, [_Pair(node, part if own == sign else _inverted(group, part), pair.bound), *rest]
        else:
            for shares in _shared(flexible, theirs, pair):
                values = (
                    group.join(s if sign > 0 else inverse(s)) for (sign, _), s in zip(flexible, shares, strict=True)
                )
                yield match, [_Pair(node, value, pair.bound) for (_, node), value in zip(flexible, values, strict=True)]


def _inverted(group: Operation, node: Term) -> Term:
    return group.join(inverse(group.split(node, False)))


def _without(group: Operation, operands: list[Operand], removed: Sequence[Operand]) -> list[Operand]:
    operands = list(operands)
    for sign, node in removed:
        alike = (k for k, (own, part) in enumerate(operands) if own == sign and normal(part) == normal(node))
        if (position := next(alike, None)) is None:
            operands.append((-sign, node))
        else:
            del operands[position]
    return operands


def _shared(flexible: list[Operand], operands: list[Operand], pair: _Pair) -> Iterator[list[list[Operand]]]:
    """Ways to deal out the operands. Each goes to a pattern that sees the fewest bound variables and all of its own."""
    sees = [frozenset(theirs for ours, theirs in pair.bound if ours in node.free) for _, node in flexible]
    bound = frozenset(theirs for _, theirs in pair.bound)
    shares: list[list[Operand]] = [[] for _ in flexible]
    for operand in operands:
        shares[min(range(len(sees)), key=lambda k: (not operand[1].free & bound <= sees[k], len(sees[k])))].append(
            operand
        )
    rivals = [k for k in range(1, len(sees)) if sees[k] in sees[:k]]
    if rivals:
        first = sees.index(sees[rivals[0]])
        for k, operand in enumerate(shares[first]):
            split = list(shares)
            split[first], split[rivals[0]] = [operand], shares[first][:k] + shares[first][k + 1 :]
            yield split
    else:
        yield shares
