"""Asks the arithmetic engine, and puts its outcome in words. This runs in the worker process."""

import re
from collections.abc import Sequence
from fractions import Fraction
from time import monotonic

from symbounds.arithmetic import Outcome, entails
from symbounds.deciding.decision import Decision
from symbounds.notation.printing import text
from symbounds.terms import FALSE, Term, ordered

_CONSISTENCY_SECONDS = 1.0
_INFIX = {"add": " + ", "mul": "*", "div": "/", "pow": "**", "zpow": "**"}


def answer(claim: Term, givens: Sequence[Term], seconds: float, explain: bool) -> Decision:
    deadline = monotonic() + seconds
    outcome = entails(givens, claim, timeout=seconds)
    if outcome.verdict == "refuted":
        return _refutation(outcome, explain)
    # A witness shows that the givens can hold; a proof does not.
    left = min(deadline - monotonic(), _CONSISTENCY_SECONDS)
    if givens and left > 0 and (clash := entails(givens, FALSE, timeout=left)).proved:
        listed = "; ".join(text(givens[position]) for position in clash.used)
        reason = f"no point meets these givens, so they would prove anything: {listed}"
        return Decision("contradictory", reason=reason, explanation=_explanation(clash, explain))
    if outcome.proved:
        return Decision("proved", explanation=_explanation(outcome, explain))
    in_time = " within the time limit" if left <= 0 else ""
    return Decision("unknown", reason=f"neither a proof nor a counterexample was found{in_time}")


def _refutation(outcome: Outcome, explain: bool) -> Decision:
    witness = {variable.value: _value(outcome.witness[variable]) for variable in ordered(outcome.witness)}
    point = ", ".join(f"{name} = {value}" for name, value in witness.items())
    undefined = None if outcome.undefined is None else text(outcome.undefined)
    sides = outcome.sides
    if undefined is not None:
        failure = f"{undefined} is undefined"
    elif outcome.failed is not None and sides:
        sides = (sides[1], sides[0]) if outcome.failed.flipped else sides
        failure = f"{text(outcome.failed)} is false: the left side is {sides[0]} and the right side is {sides[1]}"
    else:
        failure = "the claim is false"
    reason = f"at {point}, {failure}" if point else failure
    explanation = _explanation(outcome, explain)
    return Decision("refuted", witness, reason=reason, sides=sides, undefined=undefined, explanation=explanation)


def _value(value: Fraction | Term) -> Fraction | str:
    return value if isinstance(value, Fraction) else _formula(value)


def _formula(node: Term) -> str:
    """A constant in Python's syntax, so that a program can read a witness."""
    parts = list(map(_formula, node.args))
    operands = [part if re.fullmatch(r"\w+(\([^()]*\))?", part) else f"({part})" for part in parts]
    if node.op in _INFIX:
        return _INFIX[node.op].join(operands)
    match node.op:
        case "num" | "pi":
            return "pi" if node.op == "pi" else str(node.value)
        case "neg":
            return f"-{operands[0]}"
        case "ipow":
            return f"{operands[0]}**{node.value}"
    return f"{node.op}({', '.join(parts)})"


def _explanation(outcome: Outcome, wanted: bool) -> tuple[str, ...]:
    lines = outcome.explanation if wanted else ()
    return tuple("".join(part if isinstance(part, str) else text(part) for part in line) for line in lines)
