"""What a step may assume of its suprema over sets, each of which is taken along a dense sequence.

This is trusted. The set must have a member. The function must be continuous in the member, or in the values of a class
that is assumed separable. Some sequence of members then has the supremum of the whole set, and the step may assume that
this one does. Reports list that among the hypotheses, as `results.ALONG_MEMBERS`.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from symbounds import kernel
from symbounds.derivation.continuity import Continuity, Enclosing
from symbounds.derivation.results import Message
from symbounds.kernel import Citation, Theorem
from symbounds.matching import match
from symbounds.notation.symbolic.set_suprema import (
    Members,
    above_members,
    as_family,
    as_supremum,
    is_dense,
    separable,
    unnamed,
)
from symbounds.prover.context import Context, Reach, discharged, follows, unless_stuck
from symbounds.terms import (
    FALSE,
    INT,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    conj,
    eq,
    fits,
    forall,
    fresh,
    indicator,
    is_function,
    is_total,
    opened,
    ordered,
    sequence,
    sequence_of,
    var,
)
from symbounds.terms.signature import BINDING


class Granted(NamedTuple):
    """`ctx` has the `assumed` statements too. The step rests on what was `shown`, and fails if there is a `fault`."""

    ctx: Context
    assumed: tuple[Term, ...] = ()
    shown: tuple[Theorem, ...] = ()
    fault: Message = ()


def granted(ctx: Context, stated: Iterable[Term], mentioned: Iterable[Term] = ()) -> Granted:
    """The suprema of the claim and the hypotheses are `stated`, and must be sound. The others are used if they are."""
    needed, fault = _read(stated)
    result = Granted(ctx, fault=fault)
    for node, place in needed | _read(mentioned)[0]:
        one = _of_one(result.ctx, node, place)
        shown, fault = (one.shown, one.fault) if (node, place) in needed else ((), ())
        result = Granted(one.ctx, result.assumed + one.assumed, result.shown + shown, result.fault or fault)
    return result


def in_citations(citations: Iterable[Citation], claim: Term | None) -> Message:
    """A citation holds for every sequence. Only a claim whose suprema were granted has that among its hypotheses."""
    for citation in citations:
        cited = citation.statement
        while cited.op == "forall" and cited != claim:
            cited = opened(cited)[1]
        cited = cited.args[1] if cited.op == "implies" and cited != claim else cited
        if any(map(is_dense, cited.free)) and (cited != claim or _has_separability(cited)):
            return ("A supremum over a set can be cited only as a step's whole claim, and separability only assumed.",)
    return ()


def _has_separability(statement: Term) -> bool:
    return any(as_family(node) is not None for node, _ in _uses(statement, Enclosing()))


def in_models(hypotheses: tuple[Term, ...], claim: Term | None) -> tuple[Term, ...]:
    """What a counterexample must meet, if its suprema are to be those of the whole sets."""
    if claim is not None and _has_separability(claim):
        return (FALSE,)  # One poor sequence does not show that there is none.
    found, fault = _read((*hypotheses, *([] if claim is None else [claim])))
    whole = (place.closed(conj(_parts(node)[1].listed(), _is_attained(node, place))) for node, place in found)
    return (FALSE,) if fault else tuple(dict.fromkeys((*(h for each in hypotheses for h in _if_finite(each)), *whole)))


def _is_attained(node: Term, place: Enclosing) -> Term:
    """No model can try all sequences of reals, such as the signs of a complexity. It can list a whole finite set."""
    among = _parts(node)[1]
    if among.point.sort.kind != "space" or all(variable.sort != sequence_of(REAL) for variable in place.bound):
        return above_members(node)
    point, k = fresh(among.point, node), fresh(var("k", INT), node)
    return among.for_all(point, ~forall(k, (k >= 1) >> ~eq(among.member(k), point)))


def about_members(condition: Term, hypotheses: tuple[Term, ...], grant: Granted) -> tuple[Term, ...]:
    """The hypotheses under which to break a condition on members alone. Any members can begin a dense sequence."""
    others = [h for each in hypotheses if each not in grant.assumed for h in _if_finite(each)]
    if has_supremum(conj(condition, *others)):
        return hypotheses
    return (*others, *(theorem.conclusion for theorem in grant.shown if as_family(theorem.conclusion) is None))


def has_supremum(statement: Term) -> bool:
    return any(map(as_supremum, statement.walk()))


def _if_finite(hypothesis: Term) -> tuple[Term, ...]:
    """A model's spaces are finite, so a class of their points is separable if it has a member."""
    family = as_family(hypothesis)
    if family is None or family.sort.parts[0].kind != "space":
        return (hypothesis,)
    return hypothesis.args[:1] if hypothesis.op == "and" else ()


def _read(statements: Iterable[Term]) -> tuple[dict[tuple[Term, Enclosing], None], Message]:
    """The suprema over sets, and the fault if a dense sequence stands anywhere else."""
    uses = {statement: list(_uses(statement, Enclosing())) for statement in statements}
    found = dict.fromkeys((n, _relevant(place, n)) for each in uses.values() for n, place in each if as_supremum(n))
    listed = {_parts(node)[1].listed() for node, _ in found}
    for node, place in (use for statement, each in uses.items() if statement not in listed for use in each):
        if (family := as_family(node)) is not None:
            for variable in (v for v in place.bound if v.sort != INT and v in family.free):
                reading = " would mean that one sequence serves every "
                return found, (node, reading, variable, ". If it does, list that among the points of Separable.")
        elif not as_supremum(node):
            return found, ("A supremum over a set has lost its set, as after a substitution. Write it out with Sup.",)
    return found, ()


def _uses(node: Term, place: Enclosing) -> Iterator[tuple[Term, Enclosing]]:
    """Each supremum over a set, each statement of separability, and each dense sequence that is in neither."""
    if not any(map(is_dense, node.free)):
        return
    node = unnamed(node)
    if found := as_supremum(node):
        yield node, place
        f, among = found  # A supremum inside this one must be right at every member.
        point = fresh(among.point, node, f)
        yield from _uses(among.has(point), place.under(point))
        yield from _uses(f(point), place.under(point).assuming(among.has(point)))
    elif node.alias and as_family(node) is not None:
        yield node, place
        yield from (use for argument in node.alias[1] for use in _uses(argument, place))
    elif node.op == "var":
        yield node, place
    elif node.op == "lam":
        for variable in node.args[:-1]:
            place = place.under(variable)
        yield from _uses(node.args[-1], place)
    elif node.op in BINDING and node.op != "process":
        variable, body = opened(node)
        yield from _uses(body, place.under(variable, *node.args[1:]))
        yield from (use for domain in node.args[1:] for use in _uses(domain, place))
    else:
        for position, arg in enumerate(node.args):
            yield from _uses(arg, place.assuming(node.args[0]) if node.op == "implies" and position else place)


def _relevant(place: Enclosing, node: Term) -> Enclosing:
    """The guards that speak of the set's parameters."""
    about = frozenset[Term]().union(*(parameter.free for parameter in _parts(node)[1].parameters))
    guards = tuple(guard for guard in place.guards if guard.free & about and not any(map(is_dense, guard.free)))
    return Enclosing(tuple(v for v in place.bound if any(v in part.free for part in (node, *guards))), guards)


def _parts(node: Term) -> tuple[Term, Members]:
    found = as_supremum(node)
    assert found
    return found


def _of_one(ctx: Context, node: Term, place: Enclosing) -> Granted:
    f, among = _parts(node)
    point = fresh(among.point, node, f, ctx.variables, *place.bound, *place.guards)
    among = among._replace(point=point, condition=among.has(point))
    outside = ctx
    for variable in place.bound:
        outside = outside.without(variable)
    reason = next(_reasons(outside, f(point), among, place), None)
    if reason is None:
        words = " need not be measurable. Assume that its class is Separable, with a bounded value inside any mean"
        return Granted(ctx, fault=(node, words, ", or that it is Lipschitz in ", f.args[0], "."))
    fixed = reason.fixed.union(*(h.free for theorem in reason.shown for h in theorem.hypotheses))
    general = [v for v in ordered(node.free) if not is_function(v.sort) and (v not in fixed or v in place.bound)]
    above = forall(general, above_members(node))
    if place.guards and reason.shown:
        above = forall([v for v in general if v not in place.bound], place.closed(above_members(node)))
    if among.condition == TRUE:
        ctx = _with_plain_members(ctx.given(_resting_on(above, reason.shown)), node, among, place)
        return Granted(ctx, (above,), tuple(reason.shown))
    parameters = [variable for variable in general if variable in among.condition.free]
    inhabited = ~~forall([*parameters, point], among.condition >> among.listed())
    listed = _listed(outside, among, place, kernel.assume(inhabited), parameters)
    if listed is None:
        return Granted(ctx, fault=("The set in ", node, " may be empty. Assume the condition of one of its members."))
    ctx = _with_plain_members(ctx.given(_resting_on(above, reason.shown), listed), node, among, place)
    return Granted(ctx, (above, inhabited), (*reason.shown, listed))


def _with_plain_members(ctx: Context, node: Term, among: Members, place: Enclosing) -> Context:
    """No term shows the prover that 0 and the ends of an interval are worth a try."""
    points = islice(_points(among), 9) if among.point.sort == REAL and not place.bound else ()
    return ctx.given(*filter(None, (at_member(ctx, node, point) for point in points)))


def _resting_on(statement: Term, reasons: list[Theorem]) -> Theorem:
    """The assumption, with the hypotheses that make it sound."""
    return resting_on(kernel.assume(statement), reasons)


def resting_on(theorem: Theorem, others: Iterable[Theorem]) -> Theorem:
    """The theorem, with the hypotheses of the others too."""
    for other in others:
        theorem = kernel.modus_ponens(kernel.discharge(theorem, other.conclusion), other)
    return theorem


def _reasons(ctx: Context, value: Term, among: Members, place: Enclosing) -> Iterator[Continuity]:
    """The senses in which the value is continuous on the set."""
    stated = (part for hypothesis in sorted(ctx.hypotheses, key=repr) for part in hypothesis.walk())
    families = (family for part in stated if (family := as_family(part)) is not None)
    for family in dict.fromkeys(each for each in families if each.sort.parts[0] == among.point.sort):
        wanted = separable(family, among)
        if assumed := ctx.attempt(place.closed(wanted), Reach.DEFINEDNESS) or _of_each_class(ctx, wanted):
            in_values = Continuity(ctx, among, family, shown=[assumed])
            if in_values.holds(value, place):
                yield in_values
    plain = Continuity(ctx, among)
    if plain.holds(among.condition, place) and (_is_one_point(among) or plain.holds(value, place)):
        yield plain


def _of_each_class(ctx: Context, wanted: Term) -> Theorem | None:
    """Separability that is assumed for each integer k. Countably many dense sequences make one."""
    for hypothesis in (h for h in sorted(ctx.hypotheses, key=repr) if h.op == "forall" and not h.alias):
        k, body = opened(hypothesis)
        if k.sort == INT and wanted == (body.args[1] if body.op == "implies" else body):
            each = ctx.instance(kernel.assume(hypothesis), k)
            return each if body == wanted else unless_stuck(partial(ctx.apply, each, Reach.ARITHMETIC))
    return None


def _is_one_point(among: Members) -> bool:
    sides = among.condition.args if among.condition.op == "eq" else ()
    return any(a is among.point and a not in b.free for a, b in (sides, sides[::-1])) if sides else False


def _listed(
    ctx: Context, among: Members, place: Enclosing, inhabited: Theorem, parameters: list[Term]
) -> Theorem | None:
    """⊢ The dense sequence is in the set, if some point is."""
    (denial,) = inhabited.conclusion.args
    (every,) = denial.args
    inside, rule = ctx.assuming(*place.guards), follows(every, inhabited)
    for candidate in _candidates(inside, among) if inhabited.conclusion.free.isdisjoint(place.bound) else ():
        if member := inside.attempt(among.has(candidate)):
            listed = kernel.modus_ponens(inside.instance(rule, *parameters, candidate), member)
            listed = discharged(listed, *place.guards) if place.guards else listed
            return kernel.generalise(listed, *(v for v in place.bound if v in listed.conclusion.free))
    return None


def at_member(ctx: Context, node: Term, point: Term) -> Theorem | None:
    """⊢ The supremum, if it is finite, is at least the value at a point that is shown to be in its set."""
    for fact in ctx.sources:
        statement, variables = fact.conclusion, list[Term]()
        while statement.op == "forall":
            variable, statement = opened(statement)
            variables.append(variable)
        leaf = statement
        while leaf.op == "implies":
            leaf = leaf.args[1]
        found = match(leaf.args[1], node, frozenset(variables), {}) if variables and leaf.op == "le" else None
        if found is not None and variables[-1] not in found and fits(point.sort, variables[-1].sort):
            rule = ctx.instance(fact, *(found.get(variable, variable) for variable in variables[:-1]), point)
            is_guarded = statement.op == "implies" and statement.args[1].op == "implies"
            return unless_stuck(partial(ctx.apply, rule, Reach.LINEARITY)) if is_guarded else rule
    return None


def _candidates(ctx: Context, among: Members) -> Iterator[Term]:
    yield from _points(among)
    yield among.member(ONE)
    known = (part for hypothesis in sorted(ctx.hypotheses, key=repr) for part in hypothesis.walk())
    alike = (part for part in known if part.sort == among.point.sort and part.free and part.free <= ctx.variables)
    yield from dict.fromkeys(filter(is_total, alike))


def _points(among: Members) -> Iterator[Term]:
    """The origin, and the ends and the centre that the condition names."""
    sort = among.point.sort
    own = [p for p in dict.fromkeys(among.parameters) if fits(p.sort, sort)]
    yield from [ZERO] if sort in (REAL, INT) else [sequence(var("j", INT), ZERO)] if sort == sequence_of(REAL) else []
    yield from own
    if sort == sequence_of(REAL):  # A corner of a simplex.
        yield sequence(var("j", INT), indicator(eq(var("j", INT), 1)))
    if sort == REAL:
        yield from ((a + b) / 2 for position, a in enumerate(own) for b in own[:position])
        yield from (point for end in own for point in (-end, end + 1, end - 1))
