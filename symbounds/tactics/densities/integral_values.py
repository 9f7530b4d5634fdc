"""The value of an integral on the line: piece by piece, term by term, and out to infinity."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import sympy

from symbounds import kernel
from symbounds.derivation.reasons import Rule
from symbounds.kernel import Theorem
from symbounds.notation.symbolic.densities import between_ends
from symbounds.prover.context import Context, Reach, both, follows, lemma, schema
from symbounds.prover.monotone import between
from symbounds.tactics.densities.antiderivatives import Formulas, NoFormula
from symbounds.tactics.densities.line_rules import by_primitive, instance_of, line_between, on_line
from symbounds.tactics.densities.pieces import Segment, pieces
from symbounds.terms import (
    GAUSSIAN,
    ONE,
    PI,
    ZERO,
    Term,
    add,
    body_at,
    conj,
    eq,
    fresh,
    greatest,
    lam,
    line_integral,
    line_integrand,
    substitute,
    var,
)

_v, _e, _p, _c = map(var, "vepc")


class _Limit(NamedTuple):
    """A function is within ε of its limit past each of some thresholds, by this implication."""

    value: Term
    thresholds: list[Term]
    implication: Theorem


@dataclass(frozen=True)
class Calculus:
    """The theorems that the evaluation rests on, which the library supplies."""

    null_point: Rule
    improper_integral: Rule
    power_integral: Rule
    exponential_decay: Rule

    def gaussian_mean(self, ctx: Context, node: Term) -> Theorem:
        """⊢ node = a formula, for a mean under the standard normal law. An integral on the line is one."""
        x = fresh(var("x"), ctx.variables, node)
        ctx, body = ctx.reserving(x), body_at(node, x)
        formulas = Formulas(ctx, x)
        density = sympy.exp(-(formulas.x**2) / 2) / sympy.sqrt(2 * sympy.pi)
        intervals = [half for piece in pieces(formulas, body) for half in _with_an_end(piece)]
        parts, values, facts = [], [], []
        for low, high, formula in intervals:
            for constant, function in formulas.summands(formulas.formula(formula) * density):
                exact, weight = self._over(formulas, function, low, high), formulas.term(constant)
                parts.append((weight, on_line(x, between_ends(x, formulas.term(function), low, high))))
                values.append(weight * exact.conclusion.args[1])
                facts.append(exact)
        ends = dict.fromkeys(low for low, _, _ in intervals if low is not None)
        missed = [ctx.apply(instance_of(self.null_point, ctx, c=end)) for end in ends]
        linear = tuple(parts)
        whole = between(ctx.given(*facts, *missed), ((x, GAUSSIAN),), linear, body, linear)
        return ctx.conclude(eq(node, formulas.tidied(add(*values))), whole, *facts)

    def _over(self, formulas: Formulas, function: Any, low: Term | None, high: Term | None) -> Theorem:
        if low is not None:
            return self._tail(formulas, function, low) if high is None else self._finite(formulas, function, low, high)
        assert high is not None
        ctx, x = formulas.ctx, formulas.variable
        ((constant, mirrored),) = formulas.summands(function.subs(formulas.x, -formulas.x))
        exact, left = self._tail(formulas, mirrored, -high), between_ends(x, formulas.term(function), None, high)
        parts = ((formulas.term(constant), between_ends(x, formulas.term(mirrored), -high, None)),)
        turned = line_between(ctx.given(exact), x, parts, substitute(left, {x: -ONE * x + ZERO}), parts)
        value = parts[0][0] * exact.conclusion.args[1]
        rule = kernel.affine_substitution(x, left, -ONE, ZERO)
        return follows(eq(line_integral(x, left), value), exact, turned, rule)

    def _finite(self, formulas: Formulas, function: Any, low: Term, high: Term) -> Theorem:
        ctx, x, f = formulas.ctx, formulas.variable, formulas.term(function)
        base, exponent = function.as_base_exp()
        if base == formulas.x and not exponent.is_integer and ctx.attempt(eq(low, 0), Reach.ARITHMETIC):
            exact = ctx.apply(instance_of(self.power_integral, ctx, p=formulas.term(exponent + 1), b=high))
            return _joined(ctx, x, between_ends(x, f, low, high), exact)
        return by_primitive(ctx, x, f, formulas.term(formulas.primitive(function)), low, high)

    def _tail(self, formulas: Formulas, function: Any, low: Term) -> Theorem:
        ctx, x, f = formulas.ctx, formulas.variable, formulas.term(function)
        if ctx.attempt((x >= low) >> (f >= 0), Reach.DEFINEDNESS):
            return self._improper(formulas, function, low)
        middle = greatest(low, 1)
        near, far = self._finite(formulas, function, low, middle), self._improper(formulas, function, middle)
        ctx = ctx.given(ctx.apply(instance_of(self.null_point, ctx, c=middle)))
        whole = _joined(ctx, x, between_ends(x, f, low, None), near, far)
        value = substitute(self._remainder(formulas, function, _e)[0], {x: low})
        return ctx.conclude(eq(whole.conclusion.args[0], value), whole)

    def _remainder(self, formulas: Formulas, function: Any, e: Term) -> tuple[Term, list[tuple[Term, Term, _Limit]]]:
        """The antiderivative's limit less itself; and each of its terms, with its weight and its limit."""
        summands = [(c, g) for c, g in formulas.summands(formulas.primitive(function)) if g != 1]
        terms = [(formulas.term(c), formulas.term(g), self._limit(formulas, g, e)) for c, g in summands]
        return add(*(weight * (limit.value - g) for weight, g, limit in terms)), terms

    def _improper(self, formulas: Formulas, function: Any, low: Term) -> Theorem:
        ctx, x, f = formulas.ctx, formulas.variable, formulas.term(function)
        e, end = fresh(_e, ctx.variables, f, low), fresh(_v, ctx.variables, f, low)
        remainder, terms = self._remainder(formulas, function, e)
        points = list(dict.fromkeys((low, *(point for _, _, limit in terms for point in limit.thresholds))))
        threshold, positive = greatest(*points), ctx.assuming(e > 0)
        beyond_start = positive.instance(_past_all(len(points)), x, *points)
        scale = add(ONE, *(abs(weight) for weight, _, _ in terms))
        beyond = positive.given(kernel.modus_ponens(beyond_start, kernel.assume(x >= threshold)))
        gaps = [beyond.deduce(abs(limit.value - g) <= e, beyond.apply(limit.implication)) for _, g, limit in terms]
        sizes = [part for weight, g, limit in terms for part in (weight, limit.value - g)]
        small = beyond.given(*gaps).use(_small_sum(len(terms)), e, *sizes)
        small = kernel.generalise(kernel.discharge(small, x >= threshold), x)
        first = positive.instance(_first_below(len(points)), *points)
        small = both(first, small)
        so_far = by_primitive(ctx.assuming(end >= low), x, f, -remainder, low, end)
        change = substitute(remainder, {x: low}) - substitute(remainder, {x: end})
        so_far = follows(eq(so_far.conclusion.args[0], change), so_far)
        known = ctx.given(
            kernel.generalise(kernel.discharge(small, e > 0), e),
            kernel.generalise(kernel.discharge(so_far, end >= low), end),
        )
        functions = {"f": lam(x, f), "G": lam(x, remainder), "T": lam(e, threshold)}
        return known.apply(instance_of(self.improper_integral, ctx, a=low, C=scale, **functions))

    def _limit(self, formulas: Formulas, function: Any, e: Term) -> _Limit:
        ctx, x, term = formulas.ctx, formulas.variable, formulas.term
        ctx = ctx.assuming(e > 0)
        if shape := formulas.bell(function):
            k, beta, gamma = shape
            rate, past = (term(-gamma), ONE) if beta == 0 else (ONE, term((gamma + 1) / beta))
            power, exponent = term(k), term(-beta * formulas.x**2 + gamma * formulas.x)
            decay = instance_of(self.exponential_decay, ctx, t=x, p=power, r=rate, w=exponent, e=e)
            return _Limit(ZERO, [ONE, past, Term("pow", ((power + 1) / rate, power + 1)) / e], decay)
        inner = function.args[0] if function.args else function
        slope = inner.diff(formulas.x)
        if slope != 0 and not slope.has(formulas.x):
            rises = ctx.attempt(term(slope) > 0, Reach.DEFINEDNESS)
            sign, values, reach = (1 if rises else -1), [term(inner), e], 1 / _e
            if isinstance(function, sympy.erfc | sympy.atan):
                op = type(function).__name__
                limit, general = (sign * PI / 2 if op == "atan" else ONE - sign), Term(op, (_v,))
            elif function.is_Pow and rises and not function.exp.has(formulas.x):
                limit, general, reach = ZERO, Term("pow", (_v, -_p)), Term("pow", (_e, -1 / _p))
                values.append(term(-function.exp))
            else:
                raise NoFormula("no limit at infinity is known of ", term(function))
            letters = (_v, _e, _p)[: len(values)]
            condition = (_e > 0) & (sign * _v >= reach)
            general_limit = schema(
                ((condition & (_p > 0)) if len(values) > 2 else condition) >> (abs(limit - general) <= _e), *letters
            )
            far = sign * substitute(reach, dict(zip(letters, values, strict=True)))
            return _Limit(
                limit, [(far - term(inner.subs(formulas.x, 0))) / term(slope)], ctx.instance(general_limit, *values)
            )
        raise NoFormula("no limit at infinity is known of ", term(function))


def _with_an_end(piece: Segment) -> list[Segment]:
    is_whole = piece.low is None and piece.high is None
    return [piece._replace(high=ZERO), piece._replace(low=ZERO)] if is_whole else [piece]


def _joined(ctx: Context, x: Term, f: Term, *known: Theorem) -> Theorem:
    """⊢ ∫f is the sum of some known integrals, whose integrands add up to f."""
    found = (line_integrand(theorem.conclusion.args[0]) for theorem in known)
    parts = tuple((ONE, substitute(g, {own: x})) for own, g in filter(None, found))
    whole = line_between(ctx.given(*known), x, parts, f, parts)
    return follows(eq(line_integral(x, f), add(*(theorem.conclusion.args[1] for theorem in known))), whole, *known)


@lru_cache(maxsize=32)
def _small_sum(count: int) -> Theorem:
    """⊢ If each |dⱼ| ≤ ε then |Σ cⱼdⱼ| ≤ (1 + Σ|cⱼ|)·ε."""
    pairs = [(var(f"c{j}"), var(f"d{j}")) for j in range(count)]
    one = schema((abs(_v) <= _e) >> (abs(_c * _v) <= abs(_c) * _e), _c, _v, _e)

    def proof(ctx: Context) -> Theorem:
        total, scale = add(*(c * d for c, d in pairs)), add(ONE, *(abs(c) for c, _ in pairs))
        so_far = ctx.use(one, *pairs[0], _e)
        for j in range(1, count):
            bound = abs(add(*(c * d for c, d in pairs[: j + 1]))) <= add(*(abs(c) for c, _ in pairs[: j + 1])) * _e
            so_far = follows(bound, so_far, ctx.use(one, *pairs[j], _e))
        return ctx.conclude(abs(total) <= scale * _e, so_far)

    return lemma([_e, *(part for pair in pairs for part in pair)], [abs(d) <= _e for _, d in pairs], proof)


def _past_all(count: int) -> Theorem:
    points = [var(f"t{j}") for j in range(count)]
    return schema((_v >= greatest(*points)) >> conj(*(_v >= point for point in points)), _v, *points)


def _first_below(count: int) -> Theorem:
    points = [var(f"t{j}") for j in range(count)]
    return schema(greatest(*points) >= points[0], *points)
