"""Finds the instances of a theorem that a claim needs, and shows their hypotheses."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import chain, islice, permutations

from symbounds import kernel
from symbounds.derivation.failures import Unmet
from symbounds.derivation.instances.plain_forms import links_here, without_idle_powers
from symbounds.kernel import Theorem
from symbounds.matching import Match, normal, replace, subterms, tagged
from symbounds.prover.context import Context, Stuck, follows, unless_stuck
from symbounds.prover.exchange import reordered
from symbounds.prover.monotone import between
from symbounds.prover.shapes import OPAQUE, RELATIONS, Depth, atoms, linear_parts
from symbounds.terms import (
    ONE,
    RANGE,
    ZERO,
    Draws,
    ScopeError,
    Term,
    add,
    body_at,
    conj,
    conjuncts,
    defined,
    event_of,
    expectation,
    is_numeric,
    is_total,
    ordered,
    probability,
    split_confidence,
    split_expectation,
    unbind,
)

MOST_MATCHES = 6


def matching_claim(match: Match, claim: Term, escapes: list[ScopeError]) -> Iterator[Match]:
    """The ways in which the conclusion, or one of its conjuncts, is the claim or one of the claim's."""
    conclusion = match.form.conclusion
    yield from match.extended(conclusion, claim, escapes=escapes)
    if "and" in (conclusion.op, claim.op):
        for ours in conjuncts(conclusion):
            for theirs in conjuncts(claim):
                yield from match.extended(ours, theirs, escapes=escapes)


def matching_parts(match: Match, claim: Term) -> Iterator[Match]:
    """The ways in which a side or an integral of the conclusion is a part of the claim, perhaps under its binders.

    After one such part, the others give what they can of the holes that are left.
    """
    sides = [side for part in conjuncts(match.form.conclusion) if part.op in RELATIONS for side in part.args]
    parts = dict.fromkeys((*atoms(match.form.conclusion), *conjuncts(match.form.conclusion), *sides))
    patterns = [part for part in parts if is_telling(part) and not part.free.isdisjoint(match.missing)]
    targets, outer = [part for part, _ in subterms(claim)], [part for part, bound in subterms(claim) if not bound]

    def completed(found: Match, later: list[Term]) -> Match:
        for pattern in later:
            if pattern.op in OPAQUE and not pattern.free.isdisjoint(found.missing):
                found = next(_among(found, pattern, outer), found)
        return found

    for position, pattern in enumerate(patterns):
        if found := list(islice(_among(match, pattern, targets), MOST_MATCHES)):
            yield from (completed(each, patterns[position + 1 :]) for each in found)
            return


def matching_nearly(match: Match, claim: Term) -> Iterator[Match]:
    """As `matching_parts`, for a claim that leaves out a mean that is zero, or turns an event round."""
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


def matching_bound(match: Match, claim: Term) -> Iterator[Match]:
    """The ways in which the conclusion has the claim's bound, though it may bound something else."""
    conclusion = match.form.conclusion
    if conclusion.op == claim.op == "le":
        yield from islice(match.extended(conclusion.args[1], claim.args[1]), 1)


def matching_facts(match: Match, ctx: Context) -> Iterator[Match]:
    """The match with its open holes given values that make its hypotheses plain."""
    wanted = (part for hypothesis in match.form.hypotheses for part in conjuncts(hypothesis))
    for hypothesis in sorted(wanted, key=lambda part: -len(part.free)):
        if not hypothesis.free.isdisjoint(match.missing) and len(hypothesis.free) > 1:
            # Of a bound on an integral the facts know more than that it equals itself. Of m ≤ n they may mislead.
            facts = _among(match, hypothesis, reversed(ctx.known))
            ways = [_as_image(match, hypothesis), facts, _as_equal(match, hypothesis)]
            if found := list(islice(chain(*(ways if atoms(hypothesis) else ways[::-1])), MOST_MATCHES)):
                yield from (complete for each in found for complete in matching_facts(each, ctx))
                return
    yield match


def _as_equal(match: Match, hypothesis: Term) -> Iterator[Match]:
    """For a ≤ b with one side known, the other is the same."""
    for known, other in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "le" else ():
        if known.free.isdisjoint(match.missing):
            yield from islice(match.extended(other, match.at(known)), 1)


def with_images(match: Match) -> Match:
    return reduce(lambda found, each: next(_as_image(found, each), found), match.form.hypotheses, match)


def _as_image(match: Match, hypothesis: Term) -> Iterator[Match]:
    """For "Y = aX + b almost surely" with Y known, a and b are read off it. So is X, if it has a telling form."""
    bound: dict[Term, Term] = {}
    while hypothesis.op == "almost":
        variable, _, hypothesis = unbind(hypothesis)
        bound[variable] = match.names.get(variable, match.at(variable))
    match hypothesis:
        case Term(op="eq", args=(Y, Term(op="add", args=(Term(op="mul", args=(a, X)), b)))) if b in match.missing:
            if not Y.free.isdisjoint(match.missing):
                return
            image, ways = match.at(Y, bound), [match] if X.free.isdisjoint(match.missing) else []
            parts = (part for part, inner in subterms(image) if part.op == X.op != "app" and not inner)
            varying = (part for part in parts if not ways and not part.free.isdisjoint(bound.values()))
            for found in chain(ways, (found for part in varying for found in match.extended(X, part, bound))):
                slope, shift = affine_guess(found.at(X, bound), image, frozenset(bound.values()))
                for sloped in found.extended(a, slope) if a in found.missing else [found]:
                    yield from sloped.extended(b, shift)


def affine_guess(variable: Term, image: Term, drawn: frozenset[Term]) -> tuple[Term, Term]:
    """A guess at a and b such that the image is aX + b."""
    for depth in Depth:
        new, old = ({piece: a for a, piece in linear_parts(side, drawn, depth)} for side in (image, variable))
        if set(new) - {ONE} == set(old) - {ONE} and (shared := [piece for piece in old if piece is not ONE]):
            slope = new[shared[0]] if old[shared[0]] is ONE else new[shared[0]] / old[shared[0]]
            return slope, add(*([new[ONE]] if ONE in new else []), *([-slope * old[ONE]] if ONE in old else []))
    return ONE, ZERO


def instance(ctx: Context, match: Match, claim: Term | None = None) -> Theorem:
    """The conclusion at a match, with its hypotheses proved here.

    If a value has a variable that the claim binds, the result is for all its values, and keeps its hypotheses.
    """
    implication = without_idle_powers(ctx, match.implication())
    inside = frozenset[Term]() if claim is None else _bound_in(claim) - claim.free - ctx.variables
    if bound := ordered(implication.conclusion.free & inside & _symbols(match)):
        return kernel.generalise(implication, *bound)
    conditions = conjuncts(implication.conclusion.args[0])
    for condition in conditions:
        if condition not in ctx.known or condition.alias or condition.op == "continuous":
            ctx = ctx.given(*_towards(ctx, condition, is_owing=conditions[0].op == "defined"))
    shown = []
    for condition in conditions:
        try:
            shown.append(ctx.prove(condition))
        except Stuck as stuck:
            raise Unmet(condition, stuck) from None
    theorem = kernel.modus_ponens(implication, follows(implication.conclusion.args[0], *shown))
    if not ctx.session.active:
        ctx.note(*(part for hypothesis in match.hypotheses for part in conjuncts(hypothesis)))
    return theorem


def _towards(ctx: Context, condition: Term, *, is_owing: bool) -> Iterator[Theorem]:
    """What the facts say of a condition in other words, or what it says of the values that must be defined."""
    if condition.op == "continuous":
        if not all(map(is_total, condition.args)) and (shown := ctx.attempt(condition)):
            yield follows(conj(*map(defined, condition.args)), kernel.absolute_continuity(*condition.args), shown)
    elif condition in ctx.known:
        if is_owing and condition.op == "forall" and is_numeric(condition.args[0].args[0].sort):
            yield ctx.instance(ctx.known[condition].theorem, ZERO)  # A sub-Gaussian variable's σ is defined.
    elif atoms(condition):
        draws, f = split_expectation(condition.args[0]) if condition.op == "defined" else ((), condition)
        for order in orders(draws):
            wanted = condition if order == draws else defined(expectation(order, f))
            alike = (fact for s, fact in ctx.known.items() if s.op == wanted.op and normal(s) == normal(wanted))
            if fact := next(alike, None):
                yield (known := as_stated(ctx, fact.theorem, wanted))
                if order != draws and known.conclusion == wanted:
                    yield from filter(
                        None, [unless_stuck(partial(reordered, ctx.given(known), order, f, list(dict(draws))))]
                    )
                return


def orders(draws: Draws) -> Iterator[Draws]:
    """The orders in which each variable is drawn after those that its law depends on. The given one is first."""
    for order in permutations(draws) if len(draws) <= 4 else [draws]:
        if not any(later in law.free for k, (_, law) in enumerate(order) for later, _ in order[k + 1 :]):
            yield order


def closures(ctx: Context, claim: Term) -> Iterator[Theorem]:
    """The claim's named notions, such as "Y is sub-gamma", from the same notion for what Y is an image of."""
    for wanted in conjuncts(claim):
        lemmas = tagged("closure") if wanted.alias and wanted.op == "forall" and wanted not in ctx.known else ()
        for form in (lemma.form() for lemma in lemmas):
            for match in islice(Match(form).extended(form.conclusion, wanted), 1):
                known = next(_among(match, form.hypotheses[0], reversed(ctx.known)), None)
                yield from [instance(ctx, with_images(known))] if known else []


def scaled_means(ctx: Context, claim: Term) -> Iterator[Theorem]:
    """⊢ E(aX + b) = a·E X + b, where the claim gives the value of the first mean and a fact that of the second."""

    def means(statements: Iterable[Term]) -> Iterator[Term]:
        sides = (statement.args[0] for statement in statements if statement.op == "eq")
        return (side for side in sides if side.op == "integral" and side.args[1].sort != RANGE)

    for wanted in means(part for part in conjuncts(claim) if part not in ctx.known):
        x, law, image = unbind(wanted)
        for known in (mean for mean in means(ctx.known) if mean.args[1] == law and mean != wanted):
            a, b = affine_guess(variable := body_at(known, x), image, frozenset({x}))
            if (a, b) != (ONE, ZERO) and x not in known.free:
                parts = ((a, variable), *([] if b == ZERO else [(b, ONE)]))
                yield from filter(None, [unless_stuck(partial(between, ctx, ((x, law),), parts, image, parts))])


def _bound_in(statement: Term) -> frozenset[Term]:
    return frozenset(variable for node in statement.walk() if node.op == "lam" for variable in node.args[:-1])


def _symbols(match: Match) -> frozenset[Term]:
    return frozenset[Term]().union(*[value.free for value in match.values.values()])


def as_stated(ctx: Context, theorem: Theorem, statement: Term) -> Theorem:
    """The statement, if it is the theorem's up to arithmetic. Otherwise the theorem as it is."""
    if theorem.conclusion == statement:
        return kernel.arithmetic(statement, [theorem])
    if normal(theorem.conclusion) != normal(statement):
        return theorem
    return (
        unless_stuck(partial(ctx.given(theorem, *links_here(ctx, theorem.conclusion, statement)).arithmetic, statement))
        or theorem
    )


def is_drawn(variable: Term, statement: Term) -> bool:
    """Whether the statement draws the variable from a law, as opposed to summing or quantifying over it."""
    binders = (node for node in statement.walk() if node.op in ("integral", "almost"))
    return any(node.args[0].args[0] is variable and node.args[1].sort != RANGE for node in binders)
