"""sympy and triples as peers of `decide`. Neither is asked whether the claim is defined.

sympy gets each bounded variable as an expression in a positive one (x > 2 as 2 + t), since its assumptions know signs
only. It then tries the sign of the difference in several forms, its minimum, `solveset`, `ask` and `simplify`, each
with a share of the time. triples looks for a sum of squares, so it can prove and never refute, and a strict inequality
counts as proved if it proves the weak one.
"""

import signal
from contextlib import suppress

from symbounds.terms import INT, conjuncts
from symbounds.terms.functions import FUNCTIONS


def as_sympy(node, symbols):
    import sympy

    if node.op in FUNCTIONS and not FUNCTIONS[node.op].sympy:
        return as_sympy(FUNCTIONS[node.op].expansion(*node.args), symbols)
    args = [as_sympy(arg, symbols) for arg in node.args]
    direct = {
        "num": lambda: sympy.Rational(node.value),
        "var": lambda: symbols[node],
        "pi": lambda: sympy.pi,
        "neg": lambda: -args[0],
        "div": lambda: args[0] / args[1],
        "ipow": lambda: args[0] ** node.value,
        "zpow": lambda: args[0] ** args[1],
    }
    if node.op in direct:
        return direct[node.op]()
    return getattr(sympy, FUNCTIONS[node.op].sympy if node.op in FUNCTIONS else node.op.capitalize())(*args)


def gap(relation, symbols):
    return as_sympy(relation.args[1], symbols) - as_sympy(relation.args[0], symbols)


def by_signs(variables, facts):
    """An expression for each variable that meets the bounds on it, and whether those are all the facts."""
    import sympy

    symbols = {v: sympy.Symbol(v.value, real=True, integer=v.sort == INT or None) for v in variables}
    settled, rest = set(), list(facts)
    for v in sorted(variables, key=lambda v: (sum(v in f.free and len(f.free) > 1 for f in facts), v.value)):
        own = [f for f in rest if f.op in ("le", "lt") and f.free <= settled | {v}]
        low = next((f for f in own if f.args[1] is v and v not in f.args[0].free), None)
        high = next((f for f in own if f.args[0] is v and v not in f.args[1].free), None)
        if (bound := low if low is not None else high) is not None:
            sign = {"positive" if bound.op == "lt" else "nonnegative": True}
            t = sympy.Symbol(v.value, integer=v.sort == INT or None, **sign)
            if low is not None and high is not None and v.sort != INT:
                symbols[v] = (as_sympy(low.args[0], symbols) + t * as_sympy(high.args[1], symbols)) / (1 + t)
                rest.remove(high)
            else:
                symbols[v] = as_sympy(low.args[0], symbols) + t if bound is low else as_sympy(high.args[1], symbols) - t
            rest.remove(bound)
        settled.add(v)
    return symbols, not rest


def within(seconds, attempt):
    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    with suppress(Exception):  # sympy raises many kinds of error for what it cannot do.
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            return attempt()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def sympy_attempts(facts, goal):
    import sympy

    variables = goal.free.union(*(fact.free for fact in facts))
    symbols, complete = by_signs(variables, facts)
    wanted = {"le": "is_nonnegative", "lt": "is_positive", "eq": "is_zero", "ne": "is_nonzero"}[goal.op]
    for form in (sympy.sympify, sympy.factor, sympy.expand, sympy.simplify):
        # Under fewer facts than were given, "false" would say nothing.
        yield lambda form=form: (found := getattr(form(gap(goal, symbols)), wanted)) or (found if complete else None)
    yield lambda: sympy.simplify(as_sympy(goal, symbols)) == sympy.true or None
    plain = {v: sympy.Symbol(v.value, real=True) for v in variables}

    def region():
        return sympy.And(*(as_sympy(fact, plain) for fact in facts)).as_set() & sympy.Reals

    def by_solving():
        failing = sympy.solveset(~as_sympy(goal, plain), *plain.values(), region())
        return (failing & sympy.Integers if any(v.sort == INT for v in variables) else failing).is_empty

    def by_minimum():
        least = sympy.minimum(gap(goal, plain), *plain.values(), region())
        return True if least.is_positive or (least.is_zero and goal.op == "le") else None

    if len(variables) == 1:
        yield from (by_minimum, by_solving) if goal.op in ("le", "lt") else (by_solving,)
    yield lambda: sympy.ask(as_sympy(goal, plain), sympy.And(*(as_sympy(fact, plain) for fact in facts)))


def each_part(givens, claim, decide_part):
    facts = [fact for given in givens for fact in conjuncts(given)]
    answers = [decide_part(facts, part) for part in conjuncts(claim)]
    return False if False in answers else None if None in answers else True


def run_sympy(givens, claim, seconds):
    def decide_part(facts, goal):
        answers = (within(seconds / 4, attempt) for attempt in sympy_attempts(facts, goal))
        return next((bool(answer) for answer in answers if answer in (True, False)), None)

    return each_part(givens, claim, decide_part)


def run_triples(givens, claim, seconds):
    import sympy
    from triples import sum_of_squares

    def decide_part(facts, goal):
        symbols = {v: sympy.Symbol(v.value) for v in goal.free.union(*(fact.free for fact in facts))}
        positive = [gap(fact, symbols) for fact in facts if fact.op in ("le", "lt")]
        zero = [gap(fact, symbols) for fact in facts if fact.op == "eq"]
        signs = {"le": [1], "lt": [1], "eq": [1, -1]}.get(goal.op, [])
        with suppress(Exception):
            found = (sum_of_squares(sign * gap(goal, symbols), positive, zero) for sign in signs)
            return True if signs and all(solution is not None for solution in found) else None
        return None

    return each_part(givens, claim, decide_part)
