"""Choosing values, splitting into cases, induction, and citing."""

from symbounds import kernel
from symbounds.derivation.argument_kinds import Values
from symbounds.derivation.faults import MissingHypothesis
from symbounds.derivation.instances.plain_forms import plain_facts
from symbounds.derivation.justifying import justify, with_results
from symbounds.derivation.reasons import NamedFact, Reason, Reasons, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import links_among
from symbounds.prover.clauses import at_every_index
from symbounds.prover.context import Context, Stuck, discharged, follows
from symbounds.terms import (
    RANGE,
    Respacing,
    ScopeError,
    Sort,
    Term,
    conj,
    conjuncts,
    is_function,
    opened,
    reading,
    substitute,
)


@rule("a choice of the parameters")
def choose(at: Situation, premise: Reason, values: Values) -> Theorem:
    """A result at chosen values of its numbers, functions or measures, on any spaces. None may depend on the draws."""
    theorem = premise.stated() if isinstance(premise, NamedFact) else at.get(premise)
    spaces: dict[Sort, Sort] = {}
    for variable, value in values.items():
        _match_spaces(variable.sort, value.sort, spaces)
    if spaces:
        move = Respacing(spaces).term
        theorem, values = kernel.specialise_spaces(theorem, spaces), {move(v): value for v, value in values.items()}
    return instantiated(at, at.opened(theorem), values)


def _match_spaces(theirs: Sort, ours: Sort, found: dict[Sort, Sort]) -> None:
    if theirs.kind == "space" and ours != theirs:
        found.setdefault(theirs, ours)
    for part, other in zip(theirs.parts, ours.parts, strict=False):
        _match_spaces(part, other, found)


def instantiated(at: Situation, theorem: Theorem, values: Values) -> Theorem:
    statements = (theorem.conclusion, *theorem.hypotheses)
    # A variable may be absent only because the hypothesis that had it was not needed.
    present = {variable: value for variable, value in values.items() if any(variable in s.free for s in statements)}
    if values and not present:
        raise RuleError("there is no free ", next(iter(values)), " to choose in ", theorem.conclusion)
    values = present
    _check_scope(theorem, values)
    affected = sorted((h for h in theorem.hypotheses if not h.free.isdisjoint(values)), key=repr)
    general = kernel.generalise(discharged(theorem, *affected), *values)
    instance = at.ctx.instance(at.adopt(general), *values.values())
    for hypothesis in conjuncts(instance.conclusion.args[0]):
        try:
            at.ctx.prove(hypothesis)
        except Stuck as stuck:
            raise MissingHypothesis(hypothesis, stuck.decided, stuck.ctx) from None
    return at.ctx.apply(instance)


def _check_scope(theorem: Theorem, values: Values) -> None:
    """Renaming the drawn variable would be sound, but would not give what the author means."""
    general = kernel.generalise(kernel.discharge(kernel.assume(theorem.conclusion), theorem.conclusion), *values)
    try:
        kernel.specialise(general, *values.values(), rename=False)
    except ScopeError as error:
        if error.drawn in _drawn_in(theorem.conclusion):
            raise


def _drawn_in(node: Term) -> set[Term]:
    """The random variables that a reader sees bound, unlike those inside a definition."""
    if node.alias and not is_function(node.sort):
        return set().union(*map(_drawn_in, node.alias[1]))
    drawn = {opened(node)[0]} if node.op in ("integral", "almost") and node.args[1].sort != RANGE else set()
    return drawn.union(*map(_drawn_in, node.args))


@rule("a distinction of cases")
def by_cases(at: Situation, condition: Term, then: Reasons = (), otherwise: Reasons = ()) -> Theorem:
    """The step's statement, proved once with a condition and once without it."""
    goal = stated_goal(at)
    return at.ctx.cases(
        condition,
        lambda ctx: justify(at.within(ctx), goal, then),
        lambda ctx: justify(at.within(ctx), goal, otherwise),
    )


@rule("an intermediate claim")
def have(at: Situation, statement: Term, *by: Reason) -> Theorem:
    """A statement proved on the way, with its own reasons, where the step has drawn its variables."""
    return justify(at, statement, by)


@rule("direct calculation")
def algebra(at: Situation, *by: Reason) -> Theorem:
    """The step's statement by arithmetic alone, from what the reasons give and the facts about its own terms."""

    def close(ctx: Context, goal: Term) -> Theorem:
        found = [theorem for theorem in ctx.sources if theorem not in at.ctx.sources]
        return ctx.conclude(goal, *found, *links_among([goal, *(t.conclusion for t in found)], plain_facts(ctx)))

    return justify(at, stated_goal(at), by, close)


@rule("direct calculation", whole=True)
def outright(at: Situation, *by: Reason) -> Theorem:
    """As `algebra`, for reasons that give the step's statement with its quantifiers."""
    return at.ctx.conclude(stated_goal(at), *with_results(at, by)[1])


@rule("the definition")
def by_definition(at: Situation, *by: Reason) -> Theorem:
    """The step's statement, a named one such as "X is sub-Gaussian", by the reasons under its own quantifier."""
    goal = stated_goal(at)
    return follows(goal, justify(at, Term(goal.op, goal.args, goal.value), by))


@rule("induction")
def induction(at: Situation, variable: Term, start: Term, base: Reasons = (), step: Reasons = ()) -> Theorem:
    """The step's statement for an integer variable, from its truth at `start` and its passing from m to m + 1.

    Hypotheses such as m ≤ n, which bound the variable above, are carried along.
    """
    goal, outside = stated_goal(at), at.ctx.without(variable)
    limits = [s for s in at.ctx.known if s.op in ("le", "lt") and s.args[0] is variable]
    limits = [limit for limit in limits if variable not in limit.args[1].free]

    def proof(ctx: Context, value: Term, reasons: Reasons) -> Theorem:
        limit = substitute(conj(*limits), {variable: value})
        inside = ctx.assuming(limit)
        known = [inside.arithmetic(goal)] if limits and ctx is not outside else []
        theorem = justify(at.within(inside.given(*known)), substitute(goal, {variable: value}), reasons)
        return kernel.discharge(theorem, limit) if limits else theorem

    statement = conj(*limits) >> goal if limits else goal
    before = (variable >= start) & statement
    successor = kernel.generalise(
        kernel.discharge(proof(outside.assuming(before), variable + 1, step), before), variable
    )
    principle = kernel.induction(variable, start, statement)
    every = follows(principle.conclusion.args[1], principle, proof(outside, start, base), successor)
    return at.ctx.apply(at.ctx.use(every, variable)) if limits else at.ctx.use(every, variable)


@rule("a cited result")
def cite(at: Situation, source: str) -> Theorem:
    """The step's statement, under all the hypotheses in force, on the word of the source. Reports list it."""
    meant = reading(stated_goal(at), lenient=True, moments=False)  # To cite D ≥ 0 is not to cite D < ∞.
    goal = meant.statement if meant.is_weaker else stated_goal(at)
    hypotheses = sorted(at.ctx.hypotheses, key=repr)
    cited = kernel.cite(Term("and", tuple(hypotheses)) >> goal if hypotheses else goal, source)
    while len(cited.conclusion.free) < len(goal.free.union(*[h.free for h in hypotheses])):
        cited = at.ctx.instance(cited, opened(cited.conclusion)[0])
    return at.ctx.apply(cited) if hypotheses else cited


def stated_goal(at: Situation) -> Term:
    if at.goal is None:
        raise RuleError("this rule needs the step to state its claim")
    return at.goal


@rule("a choice of the time")
def at_value(at: Situation, statement: Term, value: Term) -> Theorem:
    """If a statement holds for all values, or for each in a range, then it holds for this one."""
    theorem = kernel.assume(statement)
    if statement.op == "almost":
        theorem = at_every_index(theorem)
    return kernel.discharge(at.ctx.instance(theorem, value), statement)
