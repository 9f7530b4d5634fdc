"""What the hypotheses say outright about a variable's values: where to draw them, and which need no drawing."""

from typing import NamedTuple

from flint import fmpq

from symbounds.models import patterns
from symbounds.models.evaluation import Evaluation
from symbounds.models.model import Model
from symbounds.terms import REAL, Term, conjuncts, opened, unbind


class StatedRange(NamedTuple):
    low: fmpq | None = None
    high: fmpq | None = None
    low_open: bool = False
    high_open: bool = False
    is_plain: bool = False
    """Whether only the plainest numbers and uniform laws are wanted, so that equations often hold."""

    def allows(self, number: fmpq) -> bool:
        above = self.low is None or (number > self.low if self.low_open else number >= self.low)
        return bool(above and (self.high is None or (number < self.high if self.high_open else number <= self.high)))


def plain_ranges(variables: list[Term], hypotheses: list[Term]) -> dict[Term, StatedRange]:
    """Constant limits on a number, on the entries of a table, or on the points of a distribution.

    They are hints: a limit that is stated for only some entries is taken for all.
    """
    found = dict.fromkeys(variables, StatedRange())
    constants = Evaluation(Model())

    def narrow(owner: Term, limit: Term, upper: bool, strict: bool) -> None:
        value = None if limit.free or owner not in found else constants.value(limit)
        if isinstance(value, fmpq):
            old = found[owner]
            if upper and (old.high is None or (value, not strict) < (old.high, not old.high_open)):
                found[owner] = old._replace(high=value, high_open=strict)
            if not upper and (old.low is None or (value, strict) > (old.low, old.low_open)):
                found[owner] = old._replace(low=value, low_open=strict)

    def visit(statement: Term, owners: dict[Term, Term]) -> None:
        for part in conjuncts(statement):
            if part.op == "forall":
                visit(patterns.guards(opened(part)[1])[1], owners)
            elif part.op == "almost":
                variable, domain, body = unbind(part)
                visit(body, owners | {variable: _head(domain)})
            elif part.op in ("le", "lt", "eq"):
                for side, subject in enumerate(part.args):
                    limit = part.args[1 - side]
                    if subject.op == "abs" and side == 0:
                        subject = subject.args[0]
                        narrow(owners.get(subject, _head(subject)), -limit, False, part.op == "lt")
                    for upper in (True, False) if part.op == "eq" and subject.op == "var" else (side == 0,):
                        if part.op != "eq" or subject.op == "var":
                            narrow(owners.get(subject, _head(subject)), limit, upper, part.op == "lt")

    for hypothesis in hypotheses:
        visit(hypothesis, {})
    return found


def _head(term: Term) -> Term:
    return _head(term.args[0]) if term.op in ("app", "index") else term


def derivable(variables: list[Term], hypotheses: list[Term]) -> dict[Term, Term]:
    """The variables that `Evaluation.complete` can supply from the others, each with the hypothesis that gives it."""
    order = {variable: position for position, variable in enumerate(variables)}
    mentioned = {part: sorted(order.keys() & part.free, key=order.__getitem__) for part in hypotheses}
    options = {hypothesis: found for hypothesis, own in mentioned.items() if (found := _fixed_by(hypothesis, own))}
    derived: dict[Term, Term] = {}
    while options:
        # A variable that no other equation mentions can be worked out last.
        pairs = ((variable, own) for own, found in options.items() for variable in found)
        alone = (pair for pair in pairs if not any(pair[0] in other.free for other in options if other is not pair[1]))
        if last := next(alone, None):
            derived[last[0]] = last[1]
        del options[last[1] if last else list(options)[-1]]
    return derived


def _fixed_by(hypothesis: Term, variables: list[Term]) -> list[Term]:
    if shape := patterns.envelope(hypothesis):
        return [shape.function] if shape.function in variables else []
    solved = [v for v in reversed(variables) if v.sort == REAL and patterns.equation_for(hypothesis, v) is not None]
    return sorted(solved, key=lambda variable: variable not in hypothesis.args)
