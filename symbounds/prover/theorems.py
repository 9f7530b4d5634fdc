"""Instances of tagged theorems. The matcher reads some holes off a term, and the hypotheses give the rest.

To bound E exp(λf), the theorem "σ-sub-Gaussian X has E exp X ≤ exp(E X + σ²/2)" matches with X = λf. Its hypothesis
still has the hole σ. A fact may fill that, or a theorem tagged `notion`, whose own holes are then filled in turn: the
slope λ from "X = aY + b", and the ends of the range of f from "a ≤ Y ≤ b".
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, TypeVar

from symbounds.kernel import Theorem
from symbounds.matching import Form, Lemma, Match, before, links, normal, replace, tagged
from symbounds.prover.bounds import INFINITE, ends_of
from symbounds.prover.clauses import instances_about
from symbounds.prover.context import Context, Credit, Fact, Reach, Stuck, unless_stuck
from symbounds.prover.directions import algebra_in
from symbounds.prover.potentials import with_potentials
from symbounds.prover.scopes import enter
from symbounds.prover.session import FIRST_OF_USERS, WORK_OF_THEOREM
from symbounds.prover.shapes import OPAQUE, Depth, aggregates, atoms, linear_parts, size
from symbounds.rewriting.polynomials import UNIT, Polynomial, collected, constant, scaled, total, written
from symbounds.terms import ONE, Term, add, almost, conjuncts, defined, fresh, is_numeric, is_total, opened, unbind
from symbounds.terms.functions import FUNCTIONS

# These tags ask for a theorem to be used by one part of the prover. docs/prover.md says what each part expects.
INTEGRABLE, ENVELOPE, SIGN, POTENTIAL = "integrable", "envelope", "sign", "potential"
NAMED, NOTION, NORMAL, RANGES, REDUCTION = "named", "notion", "normal", "ranges", "reduction"
EXACT = "exact value"
_OF_TACTICS = (
    "history",
    "closed form",
    "law",
    "discrete mean",
    "masses",
    "tail integral",
    "vectors",
    "whole power",
    "increments",
    "relates divergences",
)
ROLES = frozenset({INTEGRABLE, ENVELOPE, SIGN, NAMED, NOTION, NORMAL, RANGES, REDUCTION, EXACT, *_OF_TACTICS})

T = TypeVar("T")
MOST_MATCHES = 4
MOST_NESTING = 4
_TELLING = (OPAQUE - {"app", "index"}) | {*FUNCTIONS, "abs", "ipow", "pow", "zpow", "ite", "min", "max"}
_TELLING |= {"product", "range", "gaussian"}


class Instance(NamedTuple):
    """A match, and facts for those of its hypotheses that were needed to fill its holes."""

    match: Match
    facts: Mapping[Term, Fact]

    @property
    def conditions(self) -> list[Term]:
        """What is still to be shown."""
        numbers = (v for v in self.match.values.values() if is_numeric(v.sort) and not is_total(v))
        patterns = (pattern for pattern in self.match.form.hypotheses if pattern not in self.facts)
        return [*map(defined, numbers), *map(self.match.at, patterns)]

    def checked(self, ctx: Context, reach: Reach = Reach.UNFOLDING, below: Term | None = None) -> Fact | None:
        """The conclusion, if the hypotheses hold here. The theorem's own proof waits until the fact is used.

        An integral that is no smaller than the one `below` gets only a brief look, or the search would never end.
        """
        conditions = self.conditions
        if below is not None and sum(condition.op == "defined" for condition in conditions) > 1:
            reach = min(reach, Reach.COMPARISON)
        for condition in conditions:
            larger = below is not None and any(size(node) >= size(below) for node in aggregates(condition))
            if ctx.attempt(condition, Reach.COMPARISON if larger else reach) is None:
                return None
        return Fact(self.match.conclusion, partial(self.proved, ctx, reach))

    def giving(self, ctx: Context, statement: Term, reach: Reach = Reach.UNFOLDING) -> Fact | None:
        """As `checked`, for a statement that is the conclusion, or a part of it, up to arithmetic."""
        fact = self.checked(ctx, reach)
        return fact and fact.then(statement, partial(restated, ctx, statement=statement))

    def proved(self, ctx: Context, reach: Reach = Reach.UNFOLDING) -> Theorem:
        for pattern, fact in self.facts.items():
            ctx = ctx.given(restated(ctx, fact.theorem, self.match.at(pattern)))
        theorem, lemma = ctx.apply(self.match.implication(), reach), self.match.form.lemma
        if not lemma.tags <= {INTEGRABLE, ENVELOPE}:
            ctx.session.credited[theorem] = Credit(lemma.name, lemma.title)
        return theorem


def restated(ctx: Context, theorem: Theorem, statement: Term) -> Theorem:
    """The statement, which is the theorem's up to arithmetic, under binders too."""
    if statement == theorem.conclusion:
        return theorem
    return ctx.deduce(statement, theorem, *links(theorem.conclusion, statement))


@lru_cache(maxsize=1 << 11)
def heads(node: Term) -> frozenset[str]:
    """The operators that a match cannot get round. A pattern's must all occur in its target."""
    return frozenset({node.op} & _TELLING).union(*map(heads, node.args))


def matches(ctx: Context, start: Match, pattern: Term, target: Term) -> Iterator[Match]:
    if heads(pattern) <= heads(target):
        ctx.session.spend()
        yield from islice(start.extended(pattern, target), MOST_MATCHES)


def forms(tag: str, target: Term) -> Iterator[Form]:
    return (form for lemma in tagged(tag) for form in lemma.forms(target))


def completions(ctx: Context, match: Match, depth: int = 0) -> Iterator[Instance]:
    """The ways to fill the open holes from the hypotheses."""
    return islice(_completions(ctx, Instance(match, {}), depth), MOST_MATCHES)


def solutions(ctx: Context, match: Match, hypothesis: Term) -> Iterator[Match]:
    """The ways to give values to some open holes of one hypothesis."""
    return (found for found, _ in _solutions(ctx, match, hypothesis, {}, 0) if found.missing < match.missing)


def on_account(ctx: Context, lemma: Lemma, results: Iterator[T]) -> Iterator[T]:
    """What comes of trying a theorem, while its account can pay. For the author's own goal each try is free."""
    session, position = ctx.session, before(lemma)
    account = FIRST_OF_USERS + tagged().index(lemma) if position is None else position
    while not session.searching or session.balance(max(account, session.account)) > 0:
        found = None
        with session.briefly(WORK_OF_THEOREM, account, is_free=not session.searching):
            found = next(results, None)
        if found is None:
            return
        yield found


def recalled(ctx: Context, tag: str, statement: Term, reach: Reach = Reach.UNFOLDING) -> Theorem | None:
    """The statement, as an instance of a theorem with this tag."""

    def proofs(form: Form, conclusion: Term) -> Iterator[Theorem]:
        for instance in instances_of(ctx, form, conclusion, statement):
            if (fact := instance.giving(ctx, statement, reach)) and (found := fact.attempt()):
                yield found

    parts = ((form, part) for form in forms(tag, statement) for part in conjuncts(form.conclusion))
    alike = ((form, part) for form, part in parts if heads(part) <= heads(statement))
    return next((found for form, part in alike for found in on_account(ctx, form.lemma, proofs(form, part))), None)


def about(ctx: Context, tag: str, node: Term, reach: Reach, *, first_only: bool = False) -> Iterator[Theorem]:
    """Instances of the theorems with this tag whose conclusion speaks of an integral; or starts with it."""

    def proofs(form: Form, pattern: Term) -> Iterator[Theorem]:
        for instance in instances_of(ctx, form, pattern, node):
            if (fact := instance.checked(ctx, reach, node)) and (theorem := fact.attempt()):
                own = instance.match.at(pattern)
                yield theorem if own == node else _renamed(ctx, theorem, own, node)

    for form in forms(tag, node):
        for pattern in atoms(form.conclusion)[: 1 if first_only else None]:
            if pattern.op == node.op and heads(pattern) <= heads(node):
                yield from on_account(ctx, form.lemma, proofs(form, pattern))


def instances_of(ctx: Context, form: Form, pattern: Term, target: Term) -> Iterator[Instance]:
    return (instance for match in matches(ctx, Match(form), pattern, target) for instance in completions(ctx, match))


def _renamed(ctx: Context, theorem: Theorem, own: Term, node: Term) -> Theorem:
    return unless_stuck(partial(restated, ctx, theorem, replace(theorem.conclusion, own, node))) or theorem


def _completions(ctx: Context, instance: Instance, depth: int) -> Iterator[Instance]:
    match, facts = instance
    missing = match.missing
    if not missing:
        yield instance
        return
    if POTENTIAL in match.form.lemma.tags:
        yield from (Instance(found, facts) for found in with_potentials(match))
        return
    for pattern in match.form.hypotheses:
        if not missing.isdisjoint(pattern.free):
            found = False
            for extended, fact in islice(_solutions(ctx, match, pattern, {}, depth), MOST_MATCHES):
                if extended.missing < missing:
                    found = True
                    yield from _completions(ctx, Instance(extended, {**facts, pattern: fact} if fact else facts), depth)
            # The first hypothesis that fills a hole decides it. After a named one, as for a slope, the next may too.
            if found and not pattern.alias:
                return
            # But the σ of "X is σ-sub-Gaussian" is never read off a later "σ > 0".
            if pattern.alias and pattern.op == "forall" and all(is_numeric(v.sort) for v in missing & pattern.free):
                return


Bound = dict[Term, Term]
"""The variable that stands for each one that the entered binders of a hypothesis bind."""
Solutions = Iterator[tuple[Match, Fact | None]]
"""Values for some holes of a hypothesis, with its proof if finding them gave one."""


def _solutions(ctx: Context, match: Match, pattern: Term, bound: Bound, depth: int) -> Solutions:
    missing = match.missing
    if pattern.alias:
        yield from _of_notion(ctx, match, pattern, bound, depth)
    elif pattern.op == "almost" and missing.isdisjoint(pattern.args[1].free):
        ours, _, body = unbind(pattern)
        scope = enter(ctx, *unbind(match.at(pattern, bound)))
        for extended, fact in _solutions(scope.ctx, match, body, bound | {ours: scope.variable}, depth):
            yield extended, fact and fact.then(almost(scope.variable, scope.domain, fact.statement), scope.leave)
    elif bound and pattern.op == "eq" and missing.isdisjoint(pattern.args[0].free):
        yield from ((found, None) for found in _affine(ctx, match, pattern, bound))
    elif (bound or pattern.op == "forall") and (ranged := _ranged(ctx, match, pattern, bound)):
        yield ranged, None
    else:
        for statement, fact in reversed(ctx.known.items()):
            if statement.op == pattern.op and heads(pattern) <= heads(statement):
                ctx.session.spend()
                yield from ((found, fact) for found in islice(match.extended(pattern, statement, bound), 1))


def _ranged(ctx: Context, match: Match, pattern: Term, bound: Bound) -> Match | None:
    """The open ends in "a ≤ X and X ≤ b", from the range of X. It may be stated for all points."""
    while pattern.op == "forall":
        ours, (theirs, _) = opened(pattern)[0], opened(match.at(pattern, bound))
        bound, pattern = bound | {ours: fresh(theirs, ctx.variables, *bound.values())}, opened(pattern)[1]
    start, varying = match, frozenset(bound.values())
    for relation in conjuncts(pattern):
        for position, end in enumerate(relation.args if relation.op == "le" else ()):
            other = relation.args[1 - position]
            if end in match.missing and match.missing.isdisjoint(other.free):
                interval = ends_of(ctx, match.at(other, bound), varying, Reach.COMPARISON)
                if (value := interval[:2][position]) is INFINITE:
                    return None
                match = next(match.extended(end, algebra_in(ctx).tidy(value)), match)
    return None if match is start else match


def _affine(ctx: Context, match: Match, pattern: Term, bound: Bound, is_inside_sums: bool = False) -> Iterator[Match]:
    """The open a and b in "Y = aX + b". If X is open too, it is Y without its constant and its common factor."""
    algebra = algebra_in(ctx)
    image, line = match.at(pattern.args[0], bound), pattern.args[1]
    inner = next((atom for atom in atoms(line) if atom.op in ("app", "integral")), None)
    if inner is None:
        return

    def parts(node: Term) -> dict[Term, Polynomial]:
        if is_inside_sums:
            node = add(*(a * piece for a, piece in linear_parts(node, frozenset(bound.values()), Depth.ALL)))
        return collected(algebra.polynomial(node), lambda base: not base.free.isdisjoint(bound.values()))

    new = parts(image)
    shift = new.pop(ONE, {})
    if not new:
        return
    first = next(iter(new))
    if match.missing.isdisjoint(inner.free):
        variable = match.at(inner, bound)
        old = parts(variable)
        if old.keys() - {ONE} != new.keys():
            if not is_inside_sums and aggregates(image) and aggregates(variable):  # As in Σ (X/4) and Σ X.
                yield from _affine(ctx, match, pattern, bound, True)
            return
        slope = algebra.quotient(new[first], old[first])
        shift = total([shift, scaled(algebra.product(slope, old.get(ONE, {})), -1)])
    else:
        slope = new[first]
        ratios = {piece: algebra.quotient(coefficient, slope) for piece, coefficient in new.items()}
        if any(ratio.keys() != {UNIT} for ratio in ratios.values()):
            slope, ratios = constant(1), new
        variable = written(total(algebra.product(a, algebra.polynomial(piece)) for piece, a in ratios.items()))
        if normal(variable) == normal(image):
            return
    for found in islice(match.extended(inner, variable, bound), 1):
        yield from islice(found.extended(line, written(slope) * variable + written(shift), bound), 1)


def _of_notion(ctx: Context, match: Match, pattern: Term, bound: Bound, depth: int) -> Solutions:
    """A named statement with an open parameter, such as "X is σ-sub-Gaussian" for some σ."""
    assert pattern.alias
    definition, arguments = pattern.alias
    known = {k: match.at(a, bound) for k, a in enumerate(arguments) if match.missing.isdisjoint(a.free)}
    closed = all(k in known or is_numeric(argument.sort) for k, argument in enumerate(arguments))
    stated = [*reversed(ctx.known.values()), *map(Fact.of, instances_about(ctx, _subjects(match)))]
    derived = _derived(ctx, definition.name, known, depth + 1) if closed and depth < MOST_NESTING else ()
    for source in (stated, derived):
        for fact in source:
            if theirs := _arguments(fact.statement, definition.name):
                found = _all_matched(match, zip(arguments, theirs, strict=True), bound)
                yield from [(found, fact)] if found else []


def _derived(ctx: Context, name: str, known: dict[int, Term], depth: int) -> Iterator[Fact]:
    for form in _concluding(NOTION, name, known):
        instances = _with_arguments(ctx, form, known, depth)
        yield from on_account(ctx, form.lemma, (fact for each in instances if (fact := each.checked(ctx))))


def _concluding(tag: str, name: str, known: dict[int, Term]) -> Iterator[Form]:
    """The theorems whose conclusion may be the named statement, with these of its arguments."""
    for form in (lemma.form() for lemma in tagged(tag)):
        own = _arguments(form.conclusion, name)
        if own and all(heads(own[k]) <= heads(value) for k, value in known.items()):
            yield form


def _with_arguments(ctx: Context, form: Form, known: dict[int, Term], depth: int) -> Iterator[Instance]:
    assert form.conclusion.alias
    ctx.session.spend()
    _, own = form.conclusion.alias
    match = _all_matched(Match(form), ((own[k], known[k]) for k in reversed(known)), {})
    # X + 0 is no sum of two variables.
    if match and not any(v.args[-1].free.isdisjoint(v.args[:-1]) for v in _subjects(match)):
        yield from completions(ctx, match, depth)


def _subjects(match: Match) -> list[Term]:
    return [value for value in match.values.values() if value.op == "lam" and is_numeric(value.args[-1].sort)]


def by_name(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """A named statement, such as "X is σ-sub-Gaussian". `Stuck` tells what the first parameter found is short of."""
    failures = []
    definition, arguments = goal.alias or (None, ())
    known = dict(enumerate(arguments))
    candidates = _concluding(NAMED, definition.name, known) if definition else ()
    for instance in (instance for form in candidates for instance in _with_arguments(ctx, form, known, 0)):
        try:
            ctx = ctx.given(*(ctx.prove(condition, reach) for condition in instance.conditions))
            return restated(ctx, instance.proved(ctx), goal)
        except Stuck as stuck:
            failures.append(stuck)
    if failures:
        raise failures[0]
    return None


def envelopes(ctx: Context, domain: Term) -> Iterator[Theorem]:
    """That more integrals over this domain are defined, by the facts about other domains."""
    for lemma in tagged(ENVELOPE):
        form = lemma.form()
        instances = instances_of(ctx, form, unbind(aggregates(form.conclusion)[0])[1], domain)
        proofs = (unless_stuck(partial(instance.proved, ctx, Reach.COMPARISON)) for instance in instances)
        yield from on_account(ctx, lemma, filter(None, proofs))


def _arguments(statement: Term, name: str) -> tuple[Term, ...]:
    return statement.alias[1] if statement.alias and statement.alias[0].name == name else ()


def _all_matched(match: Match, pairs: Iterable[tuple[Term, Term]], bound: dict[Term, Term]) -> Match | None:
    for pattern, target in pairs:
        found = next(match.extended(pattern, target, bound), None)
        if found is None:
            return None
        match = found
    return match
