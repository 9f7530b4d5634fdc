"""Proving a step as a referee reads it: pass over all that its sides share, and check the part that changed.

| step | comes down to |
| --- | --- |
| c + exp(λa) ≤ c + exp(λb) | a ≤ b, and the sign of λ |
| 2·E f ≤ E g + c | 2f ≤ g + c, almost surely |
| max f − max g ≤ max h | f − g ≤ h, at each index |
| Pr(A) ≤ Pr(B) | A ⟹ B |
| log(E f)/2 = log √(E g) | E f = E g, and then algebra |

Trial values show which of these smaller claims are true, so that the prover is asked for few that are false.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import islice, permutations, product

from symbounds import kernel, matching
from symbounds.errors import SortError
from symbounds.kernel import Theorem
from symbounds.library.symmetry import flip_signs
from symbounds.prover.context import Context, Fact, Reach, Stuck, follows, unless_stuck
from symbounds.prover.descent import Site, sites
from symbounds.prover.directions import algebra_in, direction
from symbounds.prover.maxima import attainment, below_greatest, is_finite_maximum
from symbounds.prover.monotone import integrate, mass
from symbounds.prover.normal_form import normal_integral
from symbounds.prover.scopes import Scope, enter
from symbounds.prover.shapes import aggregates, atoms, has_aggregate
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.worlds import World
from symbounds.rewriting.polynomials import collected, literal, scaled, total, written
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    RANGE,
    REAL,
    ZERO,
    Term,
    add,
    almost,
    body_at,
    conjuncts,
    defined,
    eq,
    event_of,
    exp,
    forall,
    fresh,
    iff,
    integral,
    is_numeric,
    measure_on,
    mul,
    opened,
    operands,
    sequence,
    sequence_of,
    substitute,
    unbind,
    var,
)

_COMPARISONS = ("le", "lt", "eq")
_FUNCTIONS = ("exp", "log", "sqrt", "pow", "zpow")
_HALF = Fraction(1, 2)
_SAMPLES = measure_on(sequence_of(REAL))
_TRIAL = 30_000
_MOST_PAIRS = 12
_MOST_SIGNS = 3
_ENOUGH_WORLDS = 4


@dataclass(frozen=True)
class Descent:
    """One place inside a step. `closed` takes a statement there to the same statement outside all its binders.

    The `worlds` meet the hypotheses; with none, only the form of the step is a guide. `work` is for one search.
    """

    ctx: Context
    worlds: Sequence[World]
    work: int
    closed: Callable[[Term], Term] = lambda statement: statement
    failed: set[tuple[Term, frozenset[Term]]] = field(default_factory=set)
    """The goals that were not proved, each with its hypotheses. Several ways often lead to one."""

    def prove(self, goal: Term, *, is_whole: bool = False) -> Theorem | None:
        """The prover's own search is for the innermost claim, and for the goal itself if it `is_whole`.

        Work is kept back for that last search.
        """
        if goal.op == "and":
            parts = _each(partial(self.prove, is_whole=is_whole), conjuncts(goal))
            return None if parts is None else follows(goal, *parts)
        if theorem := self.ctx.attempt(goal, Reach.ARITHMETIC):
            return theorem
        if (key := (goal, self.ctx.hypotheses)) in self.failed:
            return None
        self.failed.add(key)
        if theorem := self._searched(goal, is_whole):
            self.failed.remove(key)
        return theorem

    def _searched(self, goal: Term, is_whole: bool) -> Theorem | None:
        finite = (self.ctx.attempt(defined(node), Reach.ARITHMETIC) for node in aggregates(goal))
        here, is_innermost = self.given(*filter(None, finite)), True
        session = self.ctx.session
        with session.within(session.work_limit - session.work - self.work) if is_whole else nullcontext():
            for way in here._ways(goal):
                with suppress(Stuck, SortError):
                    if theorem := way():
                        return theorem
                is_innermost = False
        if is_whole or is_innermost or not self.worlds:
            with session.within(self.work):
                return (here._with_ranges(goal) if is_whole else here.ctx).attempt(goal, Reach.FULL)
        return None

    def given(self, *theorems: Theorem) -> "Descent":
        return replace(self, ctx=self.ctx.given(*theorems))

    def _ways(self, goal: Term) -> Iterator[Callable[[], Theorem | None]]:
        if goal.op == "forall":
            yield partial(self._for_all, goal)
        if goal.op not in (*_COMPARISONS, "implies", "iff"):
            return
        left, right = goal.args
        if left.sort != PROP and not is_numeric(left.sort):
            yield partial(self._by_congruence, goal)
            return
        if is_numeric(left.sort):
            guarded = (fact for fact in self.ctx.facts if _is_for(fact.statement, goal))
            yield from (partial(self._by_guarded, goal, fact) for fact in guarded)
            if (written_out := self._with_sums_for_letters(goal)) != goal:
                yield partial(self._from_parts, goal, [written_out])
            yield from (partial(self._from_parts, goal, inner) for inner in self._layers(goal))
            if len(sums := _sums_between_bars(goal)) > 2:
                yield lambda: self._concluded(goal, *filter(None, (normal_integral(self.ctx, one) for one in sums)))
            yield from self._under_binders(goal)
        if pairs := self._equal_parts(left, right):
            yield partial(self._by_equal_parts, goal, pairs)
        if goal.op in ("eq", "iff") and _is_alike(left, right) and left.op in ("app", "index", "density", "forall"):
            yield partial(self._by_congruence, goal)
        elif goal.op == "iff":
            yield partial(self._from_parts, goal, [left >> right, right >> left])
        elif goal.op == "implies":
            yield partial(self._by_assuming, goal)
        elif goal.op != "eq" and (pairs := self._ordered_parts(left, right)):
            yield partial(self._from_parts, goal, pairs)

    def _with_ranges(self, goal: Term) -> Context:
        """The prover looks for the ranges of the goal's own sums and means, but not of those that only facts have."""
        others = [node for node in self.ctx.integrals if node not in aggregates(goal)]
        # To show that an event with a quantifier has a probability would take the work that the goal needs.
        plain = (node for node in others if all(part.op != "forall" for part in node.walk()))
        chances = [node for node in plain if event_of(unbind(node)[2]) is not None][:_MOST_SIGNS]
        signed = chances if has_aggregate(goal) else others[:_MOST_SIGNS]
        ranges = (*(node >= 0 for node in signed), *(node <= 1 for node in chances if node.args[1].sort != RANGE))
        return self.ctx.given(*filter(None, (self.ctx.attempt(one, Reach.COMPARISON) for one in ranges)))

    def _is_true(self, statement: Term) -> bool | None:
        """In the worlds. None if they do not tell."""
        truths = []
        with suppress(Exhausted, SortError), trial_budget(_TRIAL):
            whole = self.closed(statement)
            for world in self.worlds:
                truths.append(world.holds(whole))
                if truths[-1] is False:
                    return False
        return (any(truths) and len(truths) >= min(len(self.worlds), _ENOUGH_WORLDS)) or None

    def _may_hold(self, statement: Term) -> bool:
        return self._is_true(statement) is not False

    def _assuming(self, condition: Term) -> "Descent":
        assumed = kernel.assume(condition)
        guarded = [
            fact for known, fact in self.ctx.known.items() if known.op == "implies" and known.args[0] == condition
        ]
        ctx = self.ctx.given(assumed, *(kernel.modus_ponens(fact.theorem, assumed) for fact in guarded))
        return replace(self, ctx=ctx, closed=lambda statement: self.closed(condition >> statement))

    def _inside(self, scope: Scope) -> "Descent":
        return replace(
            self, ctx=scope.ctx, closed=lambda statement: self.closed(almost(scope.variable, scope.domain, statement))
        )

    def _concluded(self, goal: Term, *theorems: Theorem) -> Theorem | None:
        return unless_stuck(partial(self.ctx.deduce, goal, *theorems)) or self.ctx.given(*theorems).analysis(goal)

    def _from_parts(self, goal: Term, parts: Sequence[Term]) -> Theorem | None:
        theorems = _each(self.prove, parts)
        return None if theorems is None else self._concluded(goal, *theorems)

    def _for_all(self, goal: Term) -> Theorem | None:
        variable = fresh(opened(goal)[0], self.ctx.variables, goal)
        inside = replace(
            self, ctx=self.ctx.reserving(variable), closed=lambda statement: self.closed(forall(variable, statement))
        )
        theorem = inside.prove(body_at(goal, variable))
        return theorem and follows(goal, kernel.generalise(theorem, variable))

    def _by_assuming(self, goal: Term) -> Theorem | None:
        premise, conclusion = goal.args
        inside = self._assuming(premise)
        if premise.op == "or" and conclusion.op == "eq" and all(part.op == "defined" for part in premise.args):
            theorem = self.prove(conclusion)
        elif (link := _link(premise, conclusion)) is not None and self._is_true(link):
            theorem = inside._from_parts(conclusion, [link])
        else:
            theorem = inside.prove(conclusion)
        return theorem and kernel.discharge(theorem, premise)

    def _by_guarded(self, goal: Term, fact: Fact) -> Theorem | None:
        """By a fact whose condition needs a proof of its own, as that weights add up to 1 does."""
        met = self.prove(fact.statement.args[0])
        return met and self._concluded(goal, kernel.modus_ponens(fact.theorem, met))

    def _by_congruence(self, goal: Term) -> Theorem | None:
        if not _is_alike(*goal.args):
            return None
        rule = kernel.congruence(*goal.args)
        agreement = self.prove(rule.conclusion.args[0])
        return agreement and self._concluded(goal, kernel.modus_ponens(rule, agreement))

    def _with_sums_for_letters(self, goal: Term) -> Term:
        """A letter that is known to equal a sum, such as an entropy, is written out beside other sums."""
        for fact in self.ctx.facts if has_aggregate(goal) else ():
            name, value = fact.statement.args if fact.statement.op == "eq" else (ZERO, ZERO)
            if name.op == "var" and name in goal.free - value.free and has_aggregate(value):
                goal = matching.replace(goal, name, value)
        return goal

    def _layers(self, goal: Term) -> Iterator[list[Term]]:
        """The smaller claims from which arithmetic gets this one."""
        left, right = goal.args
        first, second = event_of(left), event_of(right)
        if first is not None and second is not None:
            yield [iff(first, second) if goal.op == "eq" else first >> second]
            return
        if _is_alike(left, right) and left.op == "ite" and left.args[0] == right.args[0]:
            cases = zip((left.args[0], ~left.args[0]), left.args[1:], right.args[1:], strict=True)
            yield [case >> Term(goal.op, (a, b)) for case, a, b in cases if a != b]
            return
        if goal.op == "le" and left.op == "log" != right.op and has_aggregate(left):
            yield [left.args[0] <= exp(right)]
            return
        if aligned := _without_shared(left, right):
            left, right = aligned
        if not _is_alike(left, right) or atoms(left)[:1] == (left,) or left.op == "ite":
            return
        apart = [
            position for position, pair in enumerate(zip(left.args, right.args, strict=True)) if pair[0] != pair[1]
        ]
        parts = [self._related(goal.op, left, position, right.args[position]) for position in apart]
        found = [part for part in parts if part is not None]
        if len(found) == len(apart) and (len(apart) == 1 or all(map(self._is_true, found))):
            yield found

    def _related(self, op: str, whole: Term, position: int, other: Term) -> Term | None:
        """What one argument must be to its counterpart, if that may be so."""
        own = whole.args[position]
        if op == "eq" or (op == "le" and self._is_true(eq(own, other))):
            return eq(own, other) if self._may_hold(eq(own, other)) else None
        way = direction(self.ctx, whole, position)
        claim = Term(op, (own, other) if way > 0 else (other, own))
        return claim if way and self._may_hold(claim) else None

    def _under_binders(self, goal: Term) -> Iterator[Callable[[], Theorem | None]]:
        if goal.op == "lt":
            return
        left, right = goal.args
        if _draws_again(left) or (left.op == "mul" and _draws_again(left.args[-1])):
            is_split = not any(map(_draws_again, aggregates(right)))
            yield from self._merged(goal, aggregates(left)[-1], halved=True) if is_split else ()
        yield from (partial(self._by_symmetry, goal, mean) for mean in _subtracted(left, right))
        if left.op == right.op == "integral" and left.args[1] == right.args[1]:
            scope = self._entered(left, goal)
            inner = Term(goal.op, (body_at(left, scope.variable), body_at(right, scope.variable)))
            if self._inside(scope)._may_hold(inner):
                yield partial(self._by_integrands, goal, scope, inner)
            else:
                yield from self._flipped(goal, left)
            return
        if goal.op == "le" and left.op == right.op == "integral" and left.args[0] == right.args[0]:
            yield partial(self._by_more_terms, goal)
        apart = [node for node in aggregates(goal) if (node in aggregates(left)) != (node in aggregates(right))]
        for node in sorted({node.args[1]: node for node in apart}.values(), key=lambda node: node.op == "integral"):
            if node.op != "integral":
                yield from self._termwise(goal, node, apart)
                continue
            yield from list(self._merged(goal, node)) or self._flipped(goal, node)

    def _by_more_terms(self, goal: Term) -> Theorem | None:
        """The same terms over a longer range, none of which is negative."""
        longer = goal.args[1]
        scope = self._entered(longer, goal)
        sign = self._inside(scope).prove(body_at(longer, scope.variable) >= 0)
        return sign and self.ctx.given(scope.leave(sign)).attempt(goal, Reach.FULL)

    def _flipped(self, goal: Term, node: Term) -> Iterator[Callable[[], Theorem | None]]:
        """With each sign turned over, in one of the means over fair signs."""
        if not _is_over_signs(node):
            return
        j = fresh(var("j", INT), goal)
        signs = fresh(unbind(node)[0], self.ctx.variables, goal)
        for mean in (one for one in aggregates(goal) if one.args[1] == node.args[1]):
            turned = integral(signs, node.args[1], body_at(mean, sequence(j, -signs[j])))
            if self.worlds and any(self._merged(matching.replace(goal, mean, turned), node)):
                yield partial(self._by_symmetry, goal, mean)

    def _by_symmetry(self, goal: Term, mean: Term) -> Theorem | None:
        flipped = flip_signs.use(self.ctx, expression=mean)
        rest = self.given(flipped).prove(matching.replace(goal, *flipped.conclusion.args))
        return rest and self._concluded(goal, flipped, rest)

    def _entered(self, node: Term, goal: Term) -> Scope:
        variable = fresh(unbind(node)[0], self.ctx.variables, goal)
        bodies = (body_at(other, variable) for other in aggregates(goal) if other.args[1] == node.args[1])
        return enter(self.ctx, variable, node.args[1], *bodies)

    def _by_integrands(self, goal: Term, scope: Scope, inner: Term) -> Theorem | None:
        """For an equation, it is enough that one side is known to be finite."""
        if not (theorem := self._inside(scope).prove(inner)):
            return None
        low, high = inner.args
        if inner.op == "eq" and defined(goal.args[1]) not in self.ctx.known:
            low, high = high, low
        floor = high if inner.op == "eq" else low
        between = scope.leave(follows((floor <= low) & (low <= high), theorem))
        return self._concluded(goal, kernel.monotonicity(scope.variable, scope.domain, floor, low, high), between)

    def _merged(self, goal: Term, node: Term, halved: bool = False) -> Iterator[Callable[[], Theorem | None]]:
        """A goal that is linear in the integrals over one domain, as a goal about their integrands.

        If `halved`, the node is over two samples. The mean over the second is left outside, or half of the only other.
        """
        algebra, domain = algebra_in(self.ctx, keeping=True), node.args[1]
        gap = algebra.polynomial(goal.args[1] - goal.args[0])
        linear = {
            base for term in gap for base, k in term if base.op == "integral" and base.args[1] == domain and k == 1
        }
        taken_out = {piece: a for piece, a in collected(gap, linear.__contains__).items() if piece in linear}
        if halved:
            ghost, is_shared = unbind(unbind(node)[2])[0], len(taken_out) == 2
            taken_out = {
                piece: scaled(a, _HALF) if is_shared and piece != node else a
                for piece, a in taken_out.items()
                if is_shared or unbind(piece)[0] is not ghost
            }
        taken = (scaled(algebra.product(a, algebra.polynomial(piece)), -1) for piece, a in taken_out.items())
        rest = total([gap, *taken])
        if not taken_out or (rest and domain.sort == RANGE and len(domain.args) == 1):
            return
        scope = self._entered(node, goal)
        parts = [(a, body_at(piece, scope.variable)) for piece, a in taken_out.items()]
        parts += [(algebra.quotient(rest, algebra.polynomial(mass(self.ctx, domain))), ONE)] if rest else []
        sides: tuple[list[Term], list[Term]] = [], []
        for a, body in parts:
            is_right = next(iter(a.values())) > 0
            weight = a if is_right else scaled(a, -1)
            sides[is_right].append(body if literal(weight) == 1 else written(weight) * body)
        inner = Term(goal.op, (add(*sides[0]), add(*sides[1])))
        inside = self._inside(scope)
        if rest and goal.op == "eq" and len(self.worlds) < _ENOUGH_WORLDS:
            return  # Terms are seldom all equal, but they are in a world where the sum has just one.
        is_unlikely = len(parts) < 2 or (rest and not halved and domain.sort != _SAMPLES)
        if (inside._is_true if is_unlikely and self.worlds else inside._may_hold)(inner):
            yield partial(self._by_linearity, goal, scope, inner, tuple((written(a), body) for a, body in parts))

    def _by_linearity(
        self, goal: Term, scope: Scope, inner: Term, parts: tuple[tuple[Term, Term], ...]
    ) -> Theorem | None:
        if not (theorem := self._inside(scope).prove(inner)):
            return None
        each = scope.ctx.deduce(Term(goal.op, (ZERO, add(*(a * body for a, body in parts)))), theorem)
        return self._concluded(goal, integrate(self.ctx, scope, each, parts))

    def _termwise(self, goal: Term, node: Term, apart: Sequence[Term]) -> Iterator[Callable[[], Theorem | None]]:
        """The maxima over one range are all taken at the index where one of them is attained."""
        peers = [other for other in apart if is_finite_maximum(other) and other.args[1] == node.args[1]]
        if not peers:
            return
        scope, inner = self._entered(node, goal), goal
        for peer in peers:
            inner = matching.replace(inner, peer, body_at(peer, scope.variable))
        if self._inside(scope)._may_hold(inner):
            yield partial(self._at_greatest, goal, scope, inner, peers)

    def _at_greatest(self, goal: Term, scope: Scope, inner: Term, peers: Sequence[Term]) -> Theorem | None:
        halves = [goal] if goal.op == "le" else [Term("le", sides) for sides in (goal.args, goal.args[::-1])]
        attained = []
        for half in halves:
            places = sites(Site(self.ctx, half.args[1] - half.args[0], upper=False), has_aggregate, 0)
            attained.append([site.node for site in places if site.upper and site.node in peers])
        if any(len(set(nodes)) != 1 for nodes in attained) or not (theorem := self._inside(scope).prove(inner)):
            return None
        ctx, theorems = self.ctx.given(scope.leave(theorem)), []
        for half, (node, *_) in zip(halves, attained, strict=True):
            found = attainment(ctx, node, half, Reach.UNFOLDING)
            facts = [below_greatest(found.ctx, peer, found.position) for peer in peers if peer != node]
            facts += [
                found.ctx.prove(substitute(inner, {scope.variable: found.position})),
                kernel.assume(found.equation),
            ]
            if not (there := replace(self, ctx=found.ctx)._concluded(half, *facts)):
                return None
            theorems.append(found.leave(there))
        return follows(goal, *theorems)

    def _counterparts(self, left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
        """The unknown parts and the values of functions that only one side has."""
        ours, theirs = map(_unknowns, (left, right))
        pairs = product([atom for atom in ours if atom not in theirs], [atom for atom in theirs if atom not in ours])
        return islice(((a, b) for a, b in pairs if (a, b) != (left, right) and _is_akin(a, b)), _MOST_PAIRS)

    def _equal_parts(self, left: Term, right: Term) -> list[Term]:
        pairs: dict[Term, Term] = {}
        for a, b in self._counterparts(left, right):
            if b not in pairs and (matching.normal(a) == matching.normal(b) or self._is_true(eq(a, b))):
                pairs[b] = eq(a, b)
        return list(pairs.values())

    def _by_equal_parts(self, goal: Term, pairs: Sequence[Term]) -> Theorem | None:
        theorems, simpler = list(filter(None, map(self.prove, pairs))), goal
        for theorem in theorems:
            simpler = matching.replace(simpler, *theorem.conclusion.args[::-1])
        if simpler == goal:
            return None
        here = self.given(*theorems)
        rest = here.ctx.attempt(goal, Reach.ARITHMETIC) or here.prove(simpler)
        return rest and here._concluded(goal, rest, *theorems)

    def _ordered_parts(self, left: Term, right: Term) -> list[Term]:
        """For a pair that stands in for the whole difference between the sides."""
        for a, b in self._counterparts(left, right):
            if a.op != "app" and self._is_true(matching.replace(left, a, b) <= right):
                return [claim for claim in (a <= b, b <= a) if self._is_true(claim)][:1]
        return []


def _each(prove: Callable[[Term], Theorem | None], goals: Sequence[Term]) -> list[Theorem] | None:
    theorems = []
    for goal in goals:
        if not (theorem := prove(goal)):
            return None
        theorems.append(theorem)
    return theorems


def _without_shared(left: Term, right: Term) -> tuple[Term, Term] | None:
    """Two sums, or two products, each as the part that they share and then the rest.

    >>> from symbounds.terms import var
    >>> a, b, c = var("a"), var("b"), var("c")
    >>> _without_shared(a + b, c + a)
    (add(a, b), add(a, c))
    """
    for op, join in (("add", add), ("mul", mul)):
        ours, theirs, shared = operands(left, op), operands(right, op), []
        for part in list(ours):
            if part in theirs:
                ours.remove(part)
                theirs.remove(part)
                shared.append(part)
        if shared and (ours or theirs):
            return Term(op, (join(*shared), join(*ours))), Term(op, (join(*shared), join(*theirs)))
    return None


def _draws_again(mean: Term) -> bool:
    """Whether it is a mean over two samples of one law."""
    if mean.op != "integral" or mean.args[1].sort != _SAMPLES:
        return False
    _, law, inner = unbind(mean)
    return inner.op == "integral" and inner.args[1] == law


def _sums_between_bars(goal: Term) -> list[Term]:
    """Multiplied out, they leave the triangle inequality to arithmetic."""
    barred = {node.args[0] for node in goal.walk() if node.op == "abs"}
    return [node for node in aggregates(goal) if node in barred and node.op == "integral"]


def _is_over_signs(mean: Term) -> bool:
    return mean.op == "integral" and mean.args[1].op == "product" and unbind(mean.args[1])[2].op == "two_point"


def _subtracted(left: Term, right: Term) -> list[Term]:
    """Of two means over signs on the right, the one whose terms the left side subtracts."""
    means = [node for node in aggregates(right) if _is_over_signs(node)]
    if len(means) != 2 or any(node.op == "abs" for node in left.walk()):
        return []
    negated = set[Term]().union(*(node.free for node in left.walk() if node.op == "neg"))
    plain = ((one, other) for one, other in permutations(means) if all(node.op != "neg" for node in one.walk()))
    return [one for one, other in plain if not negated.isdisjoint(one.free - other.free)]


def _is_for(statement: Term, goal: Term) -> bool:
    """Whether it draws a conclusion about all of the goal's sums from a condition on other sums."""
    if statement.op != "implies" or not has_aggregate(goal):
        return False
    condition, conclusion = statement.args
    is_of_sums = any(part.op == "eq" and has_aggregate(part) for part in conjuncts(condition))
    return is_of_sums and {*aggregates(goal)} <= {*aggregates(conclusion)}


def _is_alike(left: Term, right: Term) -> bool:
    return bool(left.args) and (left.op, left.value, len(left.args)) == (right.op, right.value, len(right.args))


def _unknowns(side: Term) -> list[Term]:
    def outermost(node: Term) -> Iterator[Term]:
        if node.op in _FUNCTIONS:
            yield node
        elif node.op in ("add", "neg", "mul", "div", "ipow"):
            yield from (found for part in node.args for found in outermost(part))

    return list(dict.fromkeys((*(atom for atom in atoms(side) if is_numeric(atom.sort)), *outermost(side))))


def _is_akin(first: Term, second: Term) -> bool:
    """Two values of one function, or two of the integrals and maxima."""
    if first.op in _FUNCTIONS or second.op in _FUNCTIONS:
        return first.op == second.op and first.free == second.free
    if first.op == second.op == "app":
        return first.args[0] is second.args[0]
    return first.op == second.op or (
        has_aggregate(first) and has_aggregate(second) and "app" not in (first.op, second.op)
    )


def _link(premise: Term, conclusion: Term) -> Term | None:
    """What takes a ≤ b to a ≤ c, or to c ≤ b."""
    if premise.op not in ("le", "lt") or conclusion.op not in ("le", "lt"):
        return None
    (a, b), (c, d) = premise.args, conclusion.args
    return b <= d if a == c else c <= a if b == d else None
