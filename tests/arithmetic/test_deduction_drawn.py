"""Deduction, held against mpmath at a point where the goal is false. SYMBOUNDS_DRAWS sets the number of problems."""

import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction

from arithmetic.planted import Extreme, Planted, is_true

from symbounds.arithmetic.deducing import deduced, problem
from symbounds.arithmetic.search import routine
from symbounds.certificates.deduction import refute
from symbounds.certificates.identities import products
from symbounds.certificates.limits import Inapplicable, TooLarge
from symbounds.certificates.polynomials import single
from symbounds.certificates.translation import OPEN

DRAWS = int(os.environ.get("SYMBOUNDS_DRAWS", "400"))


def test_a_proof_of_a_false_goal_uses_a_false_premise(monkeypatch):
    # The float search would end most attempts before a wrong rule had its chance.
    monkeypatch.setattr(routine, "walk", lambda facts, moves, start: None)
    proved = 0
    for seed in range(DRAWS):
        with suppress(Extreme):
            premises, false, goal = Planted(seed).problem()
            used = deduced.__wrapped__(problem(premises, goal, OPEN), None)
            assert used is None or false.intersection(used), (seed, premises, goal, used)
            proved += used is not None
    assert proved > DRAWS // 10


def _derived(scope, random):
    """Applies a rule with arguments drawn blindly."""
    first, second = random.choice(scope.rows), random.choice(scope.rows)
    atom = random.choice(sorted(first.fact.poly.factors))
    some = frozenset(a for a in sorted(first.fact.poly.factors) if a.kind == "exp" or random.random() < 0.3)
    unknown = random.choice((atom, random.choice(sorted(first.fact.poly.terms))))
    name, *arguments = random.choice(
        (
            *[("combined", first, second, unknown)] * 2,
            *(("signed", first, unknown), ("squared", first, atom), ("solve", first, atom)),
            *(
                ("simplified", first),
                ("cleared", first),
                ("reduced", first),
                ("logarithm", first, frozenset(random.choice(((), (atom,))))),
            ),
            ("linearised", first, some, random.choice(list(products(first.fact.poly, some)))),
            *(("met", first, second), ("tangent", first, single(atom).scaled(random.choice((1, -1, Fraction(1, 2)))))),
        )
    )
    return name, getattr(scope, name)(*arguments)


def _check_rules(seed, applied):
    planted = Planted(seed)
    premises, false, goal = planted.problem()
    untrue = sum(1 << position for position in false)

    def explore(scope):
        scope.propagate(True)
        for _ in range(25):
            if not scope.rows:
                return
            with suppress(Inapplicable, TooLarge):
                before = set(scope.rows)
                name, row = _derived(scope, planted.random)
                if row is not None and len(row.fact.poly.terms) < 9:
                    scope.replace([*scope.rows, row])
                for new in {row, *scope.rows} - before - {None}:
                    if not new.reason & untrue:
                        assert is_true(new.fact, planted.point), (seed, name, new)
                        applied[name] += new.fact.op == "sign"

    reason = refute(problem(premises, goal, OPEN), explore)
    assert reason is None or reason & untrue, seed


def test_every_row_is_true_where_its_reason_is():
    applied = Counter()
    for seed in range(DRAWS):
        with suppress(Extreme):
            _check_rules(seed, applied)
    assert len(+applied) == 11, applied
