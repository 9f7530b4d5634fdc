"""Simplifies away a history that is cut or drawn again, with proof.

With X_t drawn again as x, Σ_{j≤t} λ(j, X_{<j})·X_j becomes Σ_{j≤t−1} λ(j, X_{<j})·X_j + λ(t, X_{<t})·x.
A term sees only the past if it and its copy on the cut history simplify to the same.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.kernel import Theorem
from symbounds.matching import Match, match, tagged
from symbounds.notation.symbolic.processes_terms import guards_of, is_about_times, product, seen_by
from symbounds.prover.context import Context, Stuck, cut, follows, follows_at
from symbounds.tactics.processes.paths import change_in, simplest, visible
from symbounds.terms import (
    INT,
    PROP,
    RANGE,
    Term,
    conjuncts,
    fresh,
    iff,
    is_function,
    is_total,
    lam,
    num,
    opened,
    same,
    substitute,
    unbind,
    var,
    within,
)
from symbounds.terms.signature import BINDING


def _coordinate(node: Term) -> bool:
    """Whether this is a coordinate of a changed history."""
    return node.op == "ite" and (node.args[2].op == "index" or _coordinate(node.args[2]))


@lru_cache(maxsize=1 << 11)
def has_history(node: Term) -> bool:
    return change_in(node) is not None or _coordinate(node) or any(map(has_history, node.args))


@lru_cache(maxsize=1 << 11)
def redrawn_times(node: Term) -> frozenset[Term]:
    """The times at which the term draws its history again, other than those that it binds."""
    if not has_history(node):
        return frozenset()
    condition = node.args[0] if _coordinate(node) else None
    own = condition.args[1:] if condition is not None and condition.op == "eq" else ()
    times = frozenset(own).union(*map(redrawn_times, node.args))
    return frozenset(time for time in times if time.sort == INT and time.free <= node.free)


class Horizon(NamedTuple):
    """A fact that a term sees the path only up to a time, perhaps for each t that meets a guard."""

    statement: Term
    variables: tuple[Term, ...]
    subject: Term
    time: Term


def without_negations(statement: Term) -> Term:
    match statement:
        case Term(op="not", args=(Term(op="not", args=(inner,)),)):
            return inner
    return statement


@lru_cache(maxsize=1 << 11)
def horizon_in(statement: Term) -> Horizon | None:
    inner, variables = without_negations(statement), list[Term]()
    while inner.op == "forall" and opened(inner)[0].sort.kind != "sequence":
        variable, inner = opened(inner)
        variables.append(variable)
        inner = inner.args[1] if inner.op == "implies" else without_negations(inner)
    if inner.op != "forall" or opened(inner)[0].sort.kind != "sequence":
        return None
    path, body = opened(inner)
    equation = body.args[1] if body.op == "implies" else body
    if equation.op not in ("eq", "iff"):
        return None
    subject, copy = equation.args
    times = (change.time for part in copy.walk() if (change := change_in(part)))
    conditions = (conjuncts(part.args[0])[-1] for part in copy.walk() if _coordinate(part))
    cuts = (condition.args[-1] for condition in conditions if condition.args)
    for time in dict.fromkeys((*times, *cuts)):
        if time.sort == INT and time.free <= inner.free and seen_by(path, time, subject) == inner:
            return Horizon(statement, (*variables, path), subject, time)
    return None


class Timeline(NamedTuple):
    """What is known of the times, and which terms see only the past. Sums that stop at one of the `ends` are split."""

    guards: frozenset[Term]
    horizons: tuple[Horizon, ...]
    ends: frozenset[Term]

    def assuming(self, guards: Iterable[Term]) -> "Timeline":
        return self._replace(guards=self.guards.union(guards))

    def shows(self, condition: Term) -> Theorem | None:
        return _from_guards(condition, self.guards)


@lru_cache(maxsize=1 << 11)
def _from_guards(condition: Term, guards: frozenset[Term]) -> Theorem | None:
    try:
        return kernel.arithmetic(condition, map(kernel.assume, sorted(guards, key=repr)), Effort.QUICK)
    except kernel.NotEntailed:
        return None


def agree(first: Term, second: Term) -> Term:
    return iff(first, second) if first.sort == PROP else same(first, second)


def result_of(theorem: Theorem) -> Term:
    """The second of two terms that agree."""
    statement = theorem.conclusion
    return (statement if statement.op == "iff" else statement.args[1]).args[1]


def library_instance(
    name: str, target: Term | None, shape: int | str = 1, premise: Term | None = None, time: Term | None = None
) -> Theorem | None:
    """⊢ Its hypotheses → its conclusion, for a theorem with the tag "history", if that is in sight.

    The target is its conclusion, the premise its first hypothesis, and the time its s.
    """
    for form in (lemma.form(shape) for lemma in tagged("history") if lemma.name == name):
        found: Match | None = Match(form)
        for pattern, value in ((var("s", INT), time), (form.hypotheses[0], premise), (form.conclusion, target)):
            found = found and (found if value is None else next(found.extended(pattern, value), None))
        return found.implication() if found else None
    return None


def required(name: str, target: Term | None, premise: Term | None = None, time: Term | None = None) -> Theorem:
    if (theorem := library_instance(name, target, 1, premise, time)) is None:
        raise Stuck(premise if target is None else target, False, Context())  # type: ignore[arg-type]
    return theorem


def simplified(node: Term, setting: Timeline) -> Theorem | None:
    """⊢ The node agrees with its simplest form, under some of the setting's facts. None if it is in that form."""
    return _simplified(node, id(node), setting, len(tagged("history")))


@lru_cache(maxsize=1 << 11)
def _simplified(node: Term, identity: int, setting: Timeline, theorems_in_sight: int) -> Theorem | None:
    if not node.args or node.op == "process" or is_function(node.sort) or not _may_change(node):
        return None
    if node.op == "not" and horizon_in(node):
        return None
    if change_in(node):
        plain, equal = simplest(node, setting.shows)
        return equal and _as_agreement(node, plain, equal)
    if node.op == "integral" and node.args[1].sort != RANGE:
        setting = setting._replace(ends=setting.ends | redrawn_times(node))
    if first := _chosen_branch(node, setting) or _by_horizon(node, setting) or _without_last(node, setting):
        return _chained(node, first, simplified(result_of(first), setting))
    inner = _under_binder(node, setting) if node.op in BINDING else _in_arguments(node, setting)
    inner = inner and _with_name(node, inner, setting)
    return _chained(node, inner, inner and _chosen_branch(result_of(inner), setting))


@lru_cache(maxsize=1 << 11)
def _may_change(node: Term) -> bool:
    return node.sort == RANGE or has_history(node) or any(map(_may_change, node.args))


def _chained(node: Term, first: Theorem | None, second: Theorem | None) -> Theorem | None:
    return follows(agree(node, result_of(second)), first, second) if first and second else first or second


def _congruent(node: Term, other: Term, proofs: Iterable[Theorem]) -> Theorem:
    rule = kernel.congruence(node, other)
    return kernel.modus_ponens(rule, follows(rule.conclusion.args[0], *proofs))


def _as_agreement(first: Term, second: Term, equal: Theorem) -> Theorem:
    return kernel.discharge(equal, same(first, second).args[0])


def _chosen_branch(node: Term, setting: Timeline) -> Theorem | None:
    if not _coordinate(node) or not is_about_times(node.args[0]):
        return None
    condition, then, otherwise = node.args
    for holds, branch in ((condition, then), (~condition, otherwise)):
        if shown := setting.shows(holds):
            return follows(same(node, branch), shown)
    is_cut = then.op == otherwise.op == "index" and then.args[0] == otherwise.args[0]
    if is_cut and (shown := setting.shows(condition | same(then.args[1], otherwise.args[1]))):  # A cut keeps X₀.
        return follows(same(node, then), shown, *([kernel.congruence(then, otherwise)] if then != otherwise else []))
    return None


def _by_horizon(node: Term, setting: Timeline) -> Theorem | None:
    """An arbitrary function that is known to see only the past is given the simplest history with that past."""
    for horizon in setting.horizons:
        *times, path = horizon.variables
        found = (
            match(horizon.subject, node, frozenset(horizon.variables), {}) if horizon.subject.op == node.op else None
        )
        if not found or len(found) < len(horizon.variables) or not change_in(found[path]):
            continue
        time = substitute(horizon.time, found)
        plain = visible(found[path], time, setting.shows)[0]
        if plain != found[path] and (known := _at_time(horizon, [found[t] for t in times], setting)):
            ours, theirs = (follows_at(known, history) for history in (found[path], plain))
            cut_forms = [simplified(result_of(each), setting._replace(horizons=())) for each in (ours, theirs)]
            other = substitute(horizon.subject, found | {path: plain})
            return follows(agree(node, other), ours, theirs, *filter(None, cut_forms))
    return None


def _at_time(horizon: Horizon, times: list[Term], setting: Timeline) -> Theorem | None:
    theorem = kernel.assume(horizon.statement)
    for time in times:
        if not is_total(time):
            return None
        theorem = follows_at(follows(without_negations(theorem.conclusion), theorem), time)
        if theorem.conclusion.op == "implies":
            if not (guard := setting.shows(theorem.conclusion.args[0])):
                return None
            theorem = kernel.modus_ponens(theorem, guard)
    return theorem


def is_product(node: Term) -> bool:
    return node.alias is not None and node.alias[0].body == product().body


def _limits(node: Term) -> tuple[Term, ...]:
    """The first and last index of a finite sum or product."""
    if node.alias and is_product(node):
        return node.alias[1][1:]
    return unbind(node)[1].args if node.op == "integral" and node.args[1].op == "range" else ()


def _without_last(node: Term, setting: Timeline) -> Theorem | None:
    """An empty sum or product is 0 or 1, and the term of a time that is drawn again is taken out."""
    if len(limits := _limits(node)) != 2 or not all(map(is_about_times, limits)):
        return None
    low, high = limits
    rule, neutral = None, int(is_product(node))
    if high in setting.ends and setting.shows(low <= high):
        if node.alias and neutral:
            factor = node.alias[1][0]
            split = product()(factor, low, high - 1) * substitute(factor.args[1], {factor.args[0]: high})
            rule = library_instance("last_factor", same(node, split))
        else:
            rule = kernel.last_term(node)
    elif setting.shows(high < low):
        rule = library_instance("no_factors" if neutral else "no_terms", same(node, num(neutral)))
    return rule and kernel.modus_ponens(rule, follows(rule.conclusion.args[0], *map(kernel.assume, setting.guards)))


def _in_arguments(node: Term, setting: Timeline) -> Theorem | None:
    guards = [guards_of(node, position) for position in range(len(node.args))]
    proofs = [simplified(arg, setting.assuming(own)) for arg, own in zip(node.args, guards, strict=True)]
    if not any(proofs):
        return None
    other = Term(
        node.op,
        tuple(result_of(p) if p else arg for p, arg in zip(proofs, node.args, strict=True)),
        node.value,
        node.flipped,
    )
    local = [
        (p, [g for g in own if g in p.hypotheses - setting.guards]) for p, own in zip(proofs, guards, strict=True) if p
    ]
    if not any(used for _, used in local):
        return _congruent(node, other, filter(None, proofs))
    return follows(agree(node, other), *(_discharged(proof, used) for proof, used in local))


def _discharged(theorem: Theorem, guards: list[Term]) -> Theorem:
    for guard in guards:
        theorem = kernel.discharge(theorem, guard)
    return theorem


def _under_binder(node: Term, setting: Timeline) -> Theorem | None:
    for domain in node.args[1:]:
        if domain.sort != RANGE and (proof := simplified(domain, setting)):
            moved = Term(node.op, (node.args[0], result_of(proof)), node.value, node.flipped)
            return _chained(node, _congruent(node, moved, [proof]), _under_binder(moved, setting))
    own, body = opened(node)
    variable = fresh(own, node, *setting.guards, *setting.ends, *(horizon.statement for horizon in setting.horizons))
    ranges = [domain for domain in node.args[1:] if domain.sort == RANGE]
    limits = [limit for domain in ranges for limit in conjuncts(within(variable, domain)) if is_about_times(limit)]
    proof = simplified(substitute(body, {own: variable}), setting.assuming(limits))
    if proof is None:
        return None
    other = Term(node.op, (lam(variable, result_of(proof)), *node.args[1:]), node.value, node.flipped)
    if proof.hypotheses.isdisjoint(limits):
        return _congruent(node, other, [kernel.generalise(proof, variable)])
    inside = kernel.assume(within(variable, ranges[0]))
    for limit in limits:
        proof = cut(proof, follows(limit, inside))
    each = kernel.generalise(kernel.discharge(proof, inside.conclusion), variable)
    name = {"integral": "equal_terms", "maximum": "equal_candidates", "almost": "equal_conditions"}[node.op]
    rule = library_instance(name, agree(node, other), "range" if len(ranges[0].args) == 2 else "series")
    return rule and kernel.modus_ponens(rule, follows(rule.conclusion.args[0], each))


def _with_name(node: Term, proof: Theorem, setting: Timeline) -> Theorem:
    """The simpler term under the node's name, if its arguments simplify to match."""
    if not node.alias:
        return proof
    definition, arguments = node.alias
    named = definition(*(_simpler_argument(argument, _limits(node), setting) for argument in arguments))
    return follows(agree(node, named), proof) if named == result_of(proof) else proof


def _simpler_argument(argument: Term, limits: tuple[Term, ...], setting: Timeline) -> Term:
    if argument.op != "lam" or len(argument.args) != 2:
        return result_of(proof) if (proof := simplified(argument, setting)) else argument
    variable = fresh(argument.args[0], argument, *setting.guards, *setting.ends)
    body = substitute(argument.args[1], {argument.args[0]: variable})
    inside = conjuncts(within(variable, Term("range", limits))) if limits and variable.sort == INT else []
    proof = simplified(body, setting.assuming(filter(is_about_times, inside)))
    return lam(variable, result_of(proof)) if proof else argument
