"""Guesses at the holes of a theorem: first from the claim, and then from the facts.

For "Pr(X ≥ t) ≤ c/t, if E X ≤ c" and the claim Pr(f ≥ 2) ≤ 1/4, the whole conclusion gives X = f, t = 2 and c = 1/2.
Should E f ≤ 1/2 not hold, the probability alone gives X and t, and the hypothesis then gives c = E f.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, permutations

from symbounds.kernel import Theorem
from symbounds.matching import Match, normal, replace, subterms
from symbounds.notation.confidence import split_confidence
from symbounds.prover.context import Context
from symbounds.prover.shapes import OPAQUE, RELATIONS, aggregates, atoms, symbols_of
from symbounds.prover.theorems import solutions
from symbounds.terms import (
    ONE,
    RANGE,
    REAL,
    TRUE,
    Draws,
    ScopeError,
    Term,
    conjuncts,
    defined,
    event_of,
    forall,
    fresh,
    is_numeric,
    opened,
    ordered,
    probability,
    split_expectation,
    unbind,
)

MOST_MATCHES = 6
Attempt = Callable[[Match, bool], Theorem | None]
"""The instance at a match, if its hypotheses hold. The flag says that the match accounts for the whole claim."""


def first_instances(
    ctx: Context, match: Match, claim: Term, attempt: Attempt, escapes: list[ScopeError]
) -> list[Theorem]:
    """The instance that is the claim, or else those that speak of its most telling part."""
    for whole, starts in clues(match, claim, escapes):
        proofs = (first_instance(ctx, start, attempt, whole) for start in islice(starts, MOST_MATCHES))
        if found := list(islice(filter(None, proofs), 1 if whole else None)):
            return found
    return []


def first_instance(ctx: Context, match: Match, attempt: Attempt, whole: bool) -> Theorem | None:
    complete = (found for found in islice(_from_facts(ctx, match), MOST_MATCHES) if not found.missing)
    return next(filter(None, (attempt(found, whole) for found in islice(complete, None if whole else 2))), None)


def clues(match: Match, claim: Term, escapes: list[ScopeError]) -> Iterator[tuple[bool, Iterable[Match]]]:
    """Ways to read holes off the claim, in groups, the most telling first. Only the first group is of the whole."""
    yield True, matching_claim(match, claim, escapes)
    patterns = [part for part in _parts(match.form.conclusion) if not part.free.isdisjoint(match.missing)]
    targets, outer = [part for part, _ in subterms(claim)], [part for part, bound in subterms(claim) if not bound]

    def with_others(found: Match, others: list[Term]) -> Match:
        for pattern in others:
            if pattern.op in OPAQUE and not pattern.free.isdisjoint(found.missing):
                found = next(_among(found, pattern, outer), found)
        return found

    for position, pattern in enumerate(patterns, 1):
        starts = (with_others(found, patterns[position:]) for found in _among(match, pattern, targets))
        yield False, (scaled for start in starts for scaled in _at_scales(start, claim))
    yield False, islice(_nearly(match, claim), 2)
    inner = [part for part, bound in subterms(match.form.conclusion) if part.op == "integral" and not bound]
    for pattern in (part for part in inner if part not in patterns and not part.free.isdisjoint(match.missing)):
        yield False, _among(match, pattern, outer[::-1])  # As E X, inside "X is sub-Gaussian".
    yield False, (scaled for scaled in _at_scales(match, claim) if not scaled.missing)


def matching_claim(match: Match, claim: Term, escapes: list[ScopeError]) -> Iterator[Match]:
    """The ways in which the conclusion, or one of its conjuncts, is the claim or one of the claim's."""
    conclusion = match.form.conclusion
    yield from match.extended(conclusion, claim, escapes=escapes)
    if "and" in (conclusion.op, claim.op):
        for ours in conjuncts(conclusion):
            for theirs in conjuncts(claim):
                yield from match.extended(ours, theirs, escapes=escapes)


def _parts(conclusion: Term) -> Iterable[Term]:
    """The sides that combine several integrals, then each integral, and then what else has a form of its own."""
    sides = [side for part in conjuncts(conclusion) if part.op in RELATIONS for side in part.args]
    single = filter(is_telling, (*atoms(conclusion), *conjuncts(conclusion), *sides))
    return dict.fromkeys((*(side for side in sides if len(aggregates(side)) > 1), *single))


def _at_scales(match: Match, claim: Term) -> Iterator[Match]:
    """A number that no hypothesis ties to the rest, such as a free λ, may be any of the claim's own, or 1."""
    functions = {hole for hole in match.missing if not is_numeric(hole.sort)}
    tied = symbols_of(h for h in match.form.hypotheses if len(h.free) > 1 and h.free.isdisjoint(functions))
    free = ordered(match.missing.difference(tied, match.form.defaults, functions))
    if len(free) != 1 or free[0].sort != REAL:
        yield match
        return
    for value in (*(number for number in ordered(claim.free) if number.sort == REAL), ONE):
        yield from match.extended(free[0], value)


def _nearly(match: Match, claim: Term) -> Iterator[Match]:
    """For a claim that has only the same level, leaves out a mean that is zero, or turns an event round."""
    if (ours := split_confidence(match.form.conclusion)) and (theirs := split_confidence(claim)):
        yield from islice(match.extended(ours.level, theirs.level), 1)
    patterns = [part for part in atoms(match.form.conclusion) if part.op == "integral"]
    targets = [target for part in atoms(claim) if part.op == "integral" for target in (part, *_as_tails(part))]
    for pattern in dict.fromkeys(variant for part in patterns for variant in (part, _uncentred(part))):
        if not pattern.free.isdisjoint(match.missing):
            yield from _among(match, pattern, targets)


def _uncentred(pattern: Term) -> Term:
    for node, _ in subterms(pattern):
        match node:
            case Term(op="add", args=(variable, Term(op="neg", args=(Term(op="integral"),)))):
                return replace(pattern, node, variable, under_binders=True)
    return pattern


def _as_tails(chance: Term) -> Iterator[Term]:
    """Pr(a ≥ b) and Pr(a ≤ b), for Pr(a < b) and the like."""
    draws, integrand = split_expectation(chance)
    if (event := event_of(integrand)) is not None and event.op in ("le", "lt"):
        yield from (probability(draws, a <= b) for a, b in permutations(event.args))


def is_telling(pattern: Term) -> bool:
    """Whether the pattern has an operator of its own, unlike c/t or f(x), which match any number."""
    return pattern.op not in ("var", "num", "app", "add", "neg", "mul", "div")


def _among(match: Match, pattern: Term, targets: Iterable[Term]) -> Iterator[Match]:
    for target in targets:
        if target.op == pattern.op:
            yield from islice(match.extended(pattern, target), 1)


def guessed(start: Match, found: Match, claim: Term) -> Iterator[Term]:
    """What is asked of the numbers that were only solved for in the claim's arithmetic, which has many readings."""
    parts = [arg for atom in atoms(start.form.conclusion) for arg in (atom.alias[1] if atom.alias else [atom])]
    placed, written = symbols_of(p for p in parts if p.op in OPAQUE or not is_numeric(p.sort)), set(claim.walk())
    for hole in ordered(start.missing & start.form.conclusion.free) if parts else ():
        if hole not in placed or (hole.sort == REAL and found.values[hole] not in written):
            yield defined(found.values[hole]) if is_numeric(hole.sort) else TRUE
            yield from (found.at(hypothesis) for hypothesis in start.form.hypotheses if hole in hypothesis.free)


def _from_facts(ctx: Context, match: Match) -> Iterator[Match]:
    """The match with its open holes given values that make its hypotheses plain."""
    wanted = (part for hypothesis in match.form.hypotheses for part in conjuncts(hypothesis))
    for hypothesis in sorted(wanted, key=lambda part: -len(part.free)):
        holes = hypothesis.free & match.missing
        if holes and len(hypothesis.free) > 1:
            is_numbers = hypothesis.op in ("almost", "forall") and all(is_numeric(hole.sort) for hole in holes)
            facts, derived = _as_fact(ctx, match, hypothesis), solutions(ctx, match, hypothesis)
            # Of a bound on an integral the facts know more than that it equals itself. Of m ≤ n they may mislead.
            ways = [facts, derived if is_numbers else (), _as_equal(ctx, match, hypothesis)]
            guesses = (m for m in chain(*(ways if atoms(hypothesis) else ways[::-1])) if m.missing < match.missing)
            if first := list(islice(guesses, 1)):
                for found in chain(first, guesses):
                    yield from _from_facts(ctx, with_slopes(ctx, found))
                return
    filled = with_defaults(match)
    yield from [match] if filled is match else _from_facts(ctx, filled)


def _as_fact(ctx: Context, match: Match, hypothesis: Term) -> Iterator[Match]:
    """A fact must have the integrals that are known already, or a hole could make up for any difference."""
    known = {normal(match.at(part)) for part in aggregates(hypothesis) if part.free.isdisjoint(match.missing)}
    return _among(match, hypothesis, (s for s in reversed(ctx.known) if known <= set(map(normal, aggregates(s)))))


def _as_equal(ctx: Context, match: Match, hypothesis: Term) -> Iterator[Match]:
    """For a ≤ b or equal points, an unknown side is the known one. Under a quantifier, it must be a function."""
    relation, bound = _inside(match, hypothesis, ctx.variables)
    is_given = relation.op == "le" or (relation.op == "eq" and not is_numeric(relation.args[0].sort))
    for known, other in (relation.args, relation.args[::-1]) if is_given else ():
        if known.free.isdisjoint(match.missing) and (not bound or other.op == "app"):
            yield from islice(match.extended(other, match.at(known, bound), bound), 1)


def _inside(match: Match, hypothesis: Term, taken: frozenset[Term] = frozenset()) -> tuple[Term, dict[Term, Term]]:
    """What it says under its quantifiers and conditions, and a variable of the user's for each that it binds."""
    bound = dict[Term, Term]()
    while hypothesis.op in ("almost", "forall", "implies") and not hypothesis.alias:
        if hypothesis.op == "implies":
            hypothesis = hypothesis.args[1]
        else:
            ours, hypothesis = opened(hypothesis)
            theirs = opened(match.at(forall(ours, TRUE)))[0]
            bound[ours] = fresh(theirs, taken, *match.values.values(), *bound.values())
    return hypothesis, bound


def with_defaults(match: Match) -> Match:
    for hole, value in match.form.defaults.items():
        match = next(match.extended(hole, value)) if hole in match.missing else match
    return match


def with_slopes(ctx: Context, match: Match) -> Match:
    """For "Y = aX + b almost surely" with Y known, a and b are read off it. So is X, if it is a sum."""
    for hypothesis in match.form.hypotheses:
        equation, bound = _inside(match, hypothesis)
        match equation:
            case Term(op="eq", args=(Y, Term(op="add", args=(Term(op="mul", args=(_, X)), b)))) if b in match.missing:
                if X.op == "integral" and Y.free.isdisjoint(match.missing):
                    sums = (part for part, inner in subterms(match.at(Y, bound)) if part.op == X.op and not inner)
                    varying = (part for part in sums if not part.free.isdisjoint(bound.values()))
                    match = next((found for part in varying for found in match.extended(X, part, bound)), match)
                if match.missing.isdisjoint(X.free | Y.free):
                    match = next(solutions(ctx, match, hypothesis), match)
    return match


def laws_in(statement: Term, count: int) -> Iterator[Draws]:
    """The laws of this many variables, and the ranges, under which it says something. The outermost come first."""
    for node, bound in subterms(statement):
        draws: list[tuple[Term, Term]] = []
        while (
            len(draws) < count and node.op in ("integral", "almost", "maximum") and node.args[1].free.isdisjoint(bound)
        ):
            variable, domain, node = unbind(node)
            draws.append((variable, domain))
        if len(draws) == count:
            yield tuple(draws)
        elif count == 1 and node.alias and not bound:
            match node.alias[1]:
                case (Term(op="lam", args=(variable, *_)), law, *_) if law.sort.kind == "distribution":
                    yield ((variable, law),)  # As in "X is sub-Gaussian under P".


def priors_in(claim: Term) -> Iterator[Draws]:
    """The second law of each divergence, drawing the variable that the claim draws from the first."""
    for _, reference, point in (node.args for node in claim.walk() if node.op == "density"):
        means = (node for node in claim.walk() if node.op == "integral" and not node.alias)
        names = (variable for variable, _ in map(opened, means) if variable.sort == point.sort)
        if (variable := next(names, point)).op == "var":
            yield ((variable, reference),)


def is_drawn(variable: Term, statement: Term) -> bool:
    """Whether the statement draws the variable from a law, as opposed to summing or quantifying over it."""
    binders = (node for node in statement.walk() if node.op in ("integral", "almost"))
    return any(opened(node)[0] is variable and node.args[1].sort != RANGE for node in binders)
