"""The rules of logic, and the one door to `arithmetic`."""

from collections.abc import Iterable, Mapping

from symbounds.arithmetic import Effort, Outcome, entails
from symbounds.certificates.checker import Proof, check
from symbounds.kernel.theorem import Citation, RuleError, Theorem, _make, expect, genuine, require_terms
from symbounds.terms import (
    INT,
    PROP,
    RANGE,
    Respacing,
    Sort,
    Term,
    conj,
    conjuncts,
    defined,
    eq,
    forall,
    fresh,
    function,
    iff,
    is_function,
    is_total,
    lam,
    opened,
    ordered,
    pair,
    rebuild,
    same,
    sequence,
    substitute,
    var,
)


class NotEntailed(RuleError):
    """`arithmetic` did not prove the goal. `outcome` tells a countermodel from "unknown"."""

    def __init__(self, goal: Term, outcome: Outcome) -> None:
        super().__init__("arithmetic did not prove the goal")
        self.goal, self.outcome = goal, outcome


def assume(statement: Term) -> Theorem:
    """p ⊢ p."""
    require_terms(statement)
    return _make("assume", statement, hypotheses=frozenset({statement}))


def cite(statement: Term, source: str) -> Theorem:
    """⊢ p for all its variables, on the word of `source`. Every theorem that rests on it lists it."""
    require_terms(statement)
    closed = forall(ordered(statement.free), statement)
    return _make("cite", closed, citations=frozenset({Citation(source, closed)}))


def discharge(theorem: Theorem, hypothesis: Term) -> Theorem:
    """From Γ, p ⊢ q infer Γ ⊢ p → q."""
    require_terms(hypothesis)
    return _make("discharge", hypothesis >> theorem.conclusion, [theorem], theorem.hypotheses - {hypothesis})


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """From p → q and p infer q. `arithmetic` could do this; it is a rule because it is used so often."""
    antecedent, consequent = expect(implication.conclusion, "implies").args
    if antecedent != premise.conclusion:
        raise RuleError("the rule needs ", antecedent, ", and was given ", premise.conclusion)
    return _make("modus ponens", consequent, [implication, premise])


def arithmetic(
    goal: Term, premises: Iterable[Theorem] = (), effort: Effort = Effort.FULL, proof: Proof | None = None
) -> Theorem:
    """Infer what follows by the laws of real numbers and connectives, with all else as opaque atoms.

    A `proof` that the checker accepts saves the search.
    """
    require_terms(goal)
    premises = [genuine(premise) for premise in premises]
    stated = {part: premise for premise in premises for part in conjuncts(premise.conclusion)}
    wanted = conjuncts(goal)
    if all(part in stated for part in wanted):
        return _make("arithmetic", goal, dict.fromkeys(stated[part] for part in wanted))
    statements = [premise.conclusion for premise in premises]
    if not (support := check(statements, goal, proof)):
        outcome = entails(statements, goal, effort)
        support = check(statements, goal, outcome.proof)  # The search is not believed: only its certificate counts.
    if support is None:
        raise NotEntailed(goal, outcome)
    return _make("arithmetic", goal, [premises[position] for position in support.used], solver=support.asked_z3)


def generalise(theorem: Theorem, *variables: Term) -> Theorem:
    """From Γ ⊢ p infer Γ ⊢ ∀x. p, if Γ says nothing of x."""
    require_terms(*variables)
    for variable in variables:
        require_arbitrary(variable, theorem.hypotheses)
    return _make("generalise", forall(variables, theorem.conclusion), [theorem])


def specialise(theorem: Theorem, *values: Term, rename: bool = True) -> Theorem:
    """From ∀x. p infer Defined(t) → p[t/x]. The condition is `true` where the form of t shows it.

    With `rename=False`, a value that mentions a variable bound around x raises `ScopeError`.
    """
    require_terms(*values)
    body, instances, owed = theorem.conclusion, {}, []
    for value in values:
        variable, body = opened(expect(body, "forall"))
        instances[variable] = value
        owed.append(_admissible(variable, value))
    return _make("specialise", conj(*owed) >> substitute(body, instances, rename=rename), [theorem])


def specialise_spaces(theorem: Theorem, spaces: Mapping[Sort, Sort]) -> Theorem:
    """A theorem about arbitrary named spaces holds with any others in their place."""
    move = Respacing(spaces).term
    conclusion, hypotheses = move(genuine(theorem).conclusion), frozenset(map(move, theorem.hypotheses))
    return _make("specialise spaces", conclusion, [theorem], hypotheses)


def induction(variable: Term, start: Term, statement: Term) -> Theorem:
    """⊢ p(start) ∧ (∀m ≥ start. p(m) → p(m + 1)) → ∀m ≥ start. p(m)."""
    require_terms(variable, start, statement)
    if variable.sort != INT or variable in start.free:
        raise RuleError("induction needs an integer variable, and a start that does not mention it")
    base, successor = (substitute(statement, {variable: value}) for value in (start, variable + 1))
    step = forall(variable, ((variable >= start) & statement) >> successor)
    return _make("induction", (base & step) >> forall(variable, (variable >= start) >> statement))


def countable_choice(statement: Term) -> Theorem:
    """⊢ (for each integer k, some set A has p) → some B has p for each k, with B(k, ·) for A."""
    k, some = opened(expect(statement, "forall"))
    member, none = opened(expect(expect(some, "not").args[0], "forall"))
    if k.sort != INT or member.sort.kind != "function":
        raise RuleError("choice needs a function for each integer, in ", statement)
    family = fresh(var("B", function(INT, *member.sort.parts)), statement)
    points = [fresh(var(f"x{position}", sort), k) for position, sort in enumerate(member.sort.parts[:-1])]
    chosen = substitute(expect(none, "not").args[0], {member: lam(*points, family(k, *points))})
    return _make("countable choice", statement >> ~forall(family, ~forall(k, chosen)))


def congruence(left: Term, right: Term) -> Theorem:
    """⊢ (the arguments agree) → the terms agree, for two terms with one operator; under binders too."""
    require_terms(left, right)
    if left.op == "lam":
        raise RuleError("functions that agree at one point need not agree: ", left, " and ", right)
    return _make("congruence", _arguments_agree(left, right) >> _agree(left, right))


def extensionality(point: Term) -> Theorem:
    """⊢ A pair or a sequence is the one made of its parts."""
    require_terms(point)
    if point.sort.kind == "pair":
        rebuilt = pair(rebuild("first", (point,)), rebuild("second", (point,)))
    else:
        position = fresh(var("i", INT), point)
        rebuilt = sequence(position, point[position])
    return _make("extensionality", defined(point) >> eq(point, rebuilt))


def require_arbitrary(variable: Term, statements: Iterable[Term]) -> None:
    for statement in statements:
        if variable in statement.free:
            raise RuleError(variable, " is not arbitrary here: it is constrained by ", statement)


def _admissible(variable: Term, value: Term) -> Term:
    """What a value owes: variables range over defined things, and functions over measurable ones."""
    if not is_function(variable.sort):
        return conj() if is_total(value) else defined(value)
    if not value.measurable:
        raise RuleError("an event cannot have a quantifier, as it might not be measurable: ", value)
    if variable.sort.kind == "partial function" or not is_function(value.sort):
        return conj()
    points = value.args[:-1] or [var(f"x{k}", sort) for k, sort in enumerate(value.sort.parts[:-1])]
    return conj() if is_total(value(*points)) else forall(points, defined(value(*points)))


def _arguments_agree(left: Term, right: Term) -> Term:
    if (left.op, left.value, len(left.args)) != (right.op, right.value, len(right.args)) or not left.args:
        raise RuleError(left, " and ", right, " do not have the same form")
    return conj(*(_agree(a, b) for a, b in zip(left.args, right.args, strict=True) if a != b))


def _agree(left: Term, right: Term) -> Term:
    if left.sort == RANGE:
        return _arguments_agree(left, right)
    if left.op == right.op == "lam" and len(left.args) == 2 and left.sort.parts[:-1] == right.sort.parts[:-1]:
        variable = fresh(left.args[0], left, right)
        a, b = (substitute(side.args[1], {side.args[0]: variable}) for side in (left, right))
        return forall(variable, _agree(a, b))
    return iff(left, right) if left.sort == PROP else same(left, right)
