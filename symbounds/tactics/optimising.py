"""Finding the best value of a free parameter. sympy suggests it, and the kernel checks what follows."""

from collections.abc import Iterator

import sympy

from symbounds.derivation.reasons import NamedFact, Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.confidence import split_confidence, with_probability
from symbounds.notation.symbolic import to_sympy, to_term
from symbounds.prover.context import Context, Stuck, discharged, follows
from symbounds.prover.events import aligned, on_events
from symbounds.prover.shapes import OPAQUE, linear_parts, scaled
from symbounds.rewriting.parts import replace
from symbounds.tactics.choices import instantiated
from symbounds.terms import ONE, Term, add, conj, conjuncts, defined, forall, is_numeric, opened, substitute, var


@rule("optimising the free parameter")
def optimise(at: Situation, premise: Reason, parameter: Term) -> Theorem:
    """The premise at the positive value of the parameter that makes its bound least, which must not be random."""
    theorem = at.opened(premise.stated()) if isinstance(premise, NamedFact) else at.get(premise)
    likely = split_confidence(theorem.conclusion)
    relation = _core(likely.event if likely else theorem.conclusion)
    if relation.op not in ("le", "lt") or parameter not in relation.free or not is_numeric(parameter.sort):
        raise RuleError("the rule needs an inequality that mentions ", parameter, ", and was given ", relation)
    bounded, objective = _isolated(relation, parameter)
    best, least = _minimum(objective, parameter)
    result = _with_core(likely.event if likely else theorem.conclusion, bounded <= least, parameter)
    goal = with_probability(likely.draws, result, likely.level) if likely else result

    def at_value(ctx: Context, value: Term, wanted: Term) -> Theorem:
        return ctx.given(instantiated(at.within(ctx), theorem, {parameter: value})).prove(wanted)

    try:
        return at_value(at.ctx, best, goal)
    except Stuck:
        if likely:
            raise
    # The best value may be 0, as when the information is. Then choose from the bounded side, which is not random.
    other, guards = _against(bounded, objective, parameter), _guards(goal)
    inner = at.ctx.assuming(*guards)
    inner = inner.given(instantiated(at.within(inner), theorem, {parameter: ONE}))
    core = inner.cases(bounded > 0, lambda ctx: at_value(ctx, other, _core(goal)), lambda ctx: ctx.prove(_core(goal)))
    return follows(goal, discharged(core, *guards))


def _against(bounded: Term, objective: Term, parameter: Term) -> Term:
    """The value at which λ·(objective − X) is least."""
    return _minimum(parameter * objective - parameter * bounded, parameter)[0]


def _core(statement: Term) -> Term:
    """The relation under the assumptions and quantifiers."""
    if statement.op == "forall":
        return _core(opened(statement)[1])
    return _core(statement.args[1]) if statement.op == "implies" else statement


def _with_core(statement: Term, core: Term, parameter: Term) -> Term:
    """The statement with another relation in it, and without its assumptions on the parameter."""
    if statement.op == "forall":
        variable, body = opened(statement)
        return forall(variable, _with_core(body, core, parameter))
    if statement.op != "implies":
        return core
    kept, rest = (
        [p for p in conjuncts(statement.args[0]) if parameter not in p.free],
        _with_core(statement.args[1], core, parameter),
    )
    return conj(*kept) >> rest if kept else rest


def _isolated(relation: Term, parameter: Term) -> tuple[Term, Term]:
    """The inequality as X ≤ objective, with X free of the parameter."""
    small, large = relation.args
    if parameter not in small.free and small.free:
        return small, large
    parts = linear_parts(large - small, frozenset({parameter}))
    for weight, piece in parts:
        for sign, factor, quantity in _factors(weight) if piece is not ONE else ():
            if sign < 0:
                rest = add(*(scaled(a, other) for a, other in parts if other is not piece))
                return quantity, rest / scaled(factor, piece)
    raise RuleError("there is no quantity to bound in ", relation, ": state it as X ≤ …")


def _factors(weight: Term, sign: int = 1) -> Iterator[tuple[int, Term, Term]]:
    """A weight as ± factor × quantity, where the quantity is its last factor."""
    if weight.op == "neg":
        yield from _factors(weight.args[0], -sign)
    elif weight.op == "mul" and not weight.alias and len(weight.args) == 2 and weight.args[1].op in OPAQUE:
        yield from ((s, f, weight.args[1]) for s, _, f in _factors(weight.args[0], sign))
    else:
        yield sign, ONE, weight


def _minimum(objective: Term, parameter: Term) -> tuple[Term, Term]:
    """Where the objective is least, and its value there. Whatever does not vary is taken to be positive."""
    constants: dict[Term, Term] = {}
    plain = to_sympy(substitute(_abstracted(objective, parameter, constants), {parameter: var("x")})).doit()
    names = {symbol: sympy.Symbol(symbol.name, positive=True) for symbol in plain.free_symbols}
    plain, x = sympy.expand_mul(sympy.expand_log(plain.xreplace(names))), sympy.Symbol("x", positive=True)
    try:
        stationary = sympy.solve(sympy.diff(plain.args[0] if isinstance(plain, sympy.exp) else plain, x), x)
    except NotImplementedError:
        stationary = []
    symbols = sorted(plain.free_symbols - {x}, key=str)
    for scale in (1, 4):  # Below 1 and above it, as logarithms of the constants may have to be positive.
        sample = {symbol: sympy.Rational(scale * (k + 2), k + 3) for k, symbol in enumerate(symbols)}
        bends = {point: plain.diff(x, 2).subs(x, point).subs(sample).n() for point in stationary}
        if curved := [point for point, bend in bends.items() if bend.is_real and bend > 0]:
            break
    else:
        raise RuleError("no best ", parameter, " was found in closed form for ", objective, ": give one with choose")
    best = min(curved, key=lambda point: plain.subs(x, point).subs(sample).n())
    back = {variable: term for term, variable in constants.items()}
    value, least = (substitute(to_term(_under_one_root(e)), back) for e in (best, sympy.simplify(plain.subs(x, best))))
    return value, least


def _abstracted(node: Term, parameter: Term, constants: dict[Term, Term]) -> Term:
    """With a variable for each sum or unknown quantity that does not vary, so that sympy leaves it as written."""
    if parameter not in node.free and node.free and (node.alias or node.op not in ("mul", "div", "neg", "ipow")):
        return constants.setdefault(node, var(f"a{len(constants)}"))
    if node.op in OPAQUE:
        raise RuleError(parameter, " occurs inside ", node, ", so there is no formula to minimise")
    if not node.args:
        return node
    args = node.args
    if node.op == "add":
        flat = [part for arg in args for part in (arg.args if arg.op == "add" and not arg.alias else (arg,))]
        fixed = [part for part in flat if parameter not in part.free]
        args = (*(part for part in flat if parameter in part.free), *([add(*fixed)] if fixed else []))
    return Term(node.op, tuple(_abstracted(arg, parameter, constants) for arg in args), node.value)


def _under_one_root(expression: sympy.Expr) -> sympy.Expr:
    """√(2a/b), where sympy has √2·√a/√b."""
    roots = [f for f in sympy.Mul.make_args(expression) if f.is_Pow and f.exp.is_Rational and f.exp.q == 2]
    if len(roots) < 2:
        return expression
    factor, rest = expression.as_coeff_Mul()
    factor, rest = (factor, rest) if factor.is_Integer else (sympy.sign(factor), abs(factor) * rest)
    root = sympy.Pow(sympy.expand_power_base(rest**2), sympy.S.Half, evaluate=False)
    return root if factor == 1 else sympy.Mul(factor, root, evaluate=False)


@rule("the union bound")
def relax(at: Situation, premise: Reason, likely: Reason) -> Theorem:
    """The premise with a random quantity replaced by what another high-probability statement bounds it by."""
    theorems = [at.get(premise), at.get(likely)]
    first, second = (split_confidence(theorem.conclusion) for theorem in theorems)
    if not first or not second or second.event.op not in ("le", "lt"):
        raise RuleError("the rule needs two statements of high probability, the second of the form X ≤ …")
    at.trace.events = [first, second]
    quantity, bound = aligned(theorems[1], first.draws).event.args
    guards = [part for part in _guards(first.event) if part != defined(quantity)]
    relaxed = replace(_core(first.event), quantity, bound)
    event = conj(*guards) >> relaxed if guards else relaxed
    return on_events(at.ctx, theorems, first.draws, lambda inner, _: inner.prove(event))


def _guards(statement: Term) -> list[Term]:
    return [*conjuncts(statement.args[0]), *_guards(statement.args[1])] if statement.op == "implies" else []
