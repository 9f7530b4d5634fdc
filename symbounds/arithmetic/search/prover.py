"""Chooses the rules that show a case to be empty."""

from typing import Any

from symbounds.arithmetic.limits import TooLarge
from symbounds.arithmetic.search.refinement import Refinement
from symbounds.arithmetic.trusted import rules
from symbounds.arithmetic.trusted.cases import Case
from symbounds.arithmetic.trusted.formulas import NULL
from symbounds.arithmetic.trusted.rules import Certificate, Inapplicable
from symbounds.arithmetic.trusted.solver import Attempt

SIGNS = Certificate("signs")
_BRIEF = Attempt(20_000, 0.5)
_LONG = (Attempt(300_000, 1.0), Attempt(300_000, 1.0, 1), Attempt(300_000, 1.0, 2), Attempt(300_000, 1.0, 3))


class Prover:
    def __init__(self, thorough: bool) -> None:
        self.thorough = thorough
        self.steps = 2000 if thorough else 60
        self.stuck: Refinement | None = None

    def by(self, case: Case, rule: str, *arguments: Any) -> Certificate | None:
        children = []
        for child in rules.apply(case, rule, arguments):
            found = self.prove(child)
            if found is None:
                return None
            children.append(found)
        return Certificate(rule, arguments, tuple(children))

    def prove(self, case: Case) -> Certificate | None:
        if case.empty:
            return SIGNS
        self.steps -= 1
        if self.steps < 0:
            return None
        try:
            return self._prove(case)
        except TooLarge:
            return None

    def _prove(self, case: Case) -> Certificate | None:
        kinds = {factor.kind for factor in case.atoms}
        if kinds & {"base", "log", "exp", "abs", "ite"}:
            (simpler,) = rules.apply(case, "simplify")
            if simpler.empty or set(simpler.facts) != set(case.facts):
                return self.by(case, "simplify")
        for position, fact in enumerate(case.relations):
            if fact.mask == NULL:
                for unknown in sorted(fact.poly.factors):
                    if unknown.kind in ("variable", "opaque") and (not unknown.integer or len(fact.poly.atoms) == 1):
                        try:
                            return self.by(case, "eliminate", position, unknown)
                        except Inapplicable:
                            continue
        if kinds & {"log", "exp"} or ("base" in kinds and len(case.clauses) <= 2):
            if 0 < len(case.clauses) <= 5:
                return self.by(case, "alternatives", len(case.clauses) - 1)
            for factor in rules.reached(case):
                if factor.kind == "ite":
                    return self.by(case, "branches", factor)
        self.stuck = refinement = Refinement(case)
        found = refinement.run(6, _BRIEF)
        if self.thorough:
            for attempt in _LONG:
                if found or refinement.settled:
                    break
                found = refinement.run(12, attempt)
        return found
