"""The search and the checker, held against mpmath at a point where the goal is false.

SYMBOUNDS_DRAWS sets the number of problems.
"""

import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction

from arithmetic.planted import Extreme, Planted, is_true

from symbounds.arithmetic.quick_search import deduced, problem
from symbounds.arithmetic.search import routine
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import RULES, Certificate, Proof, check, nodes
from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import FALSE, relation, some
from symbounds.certificates.masks import ANY
from symbounds.certificates.polynomials import Poly, single
from symbounds.certificates.refusals import Inapplicable, TooLarge

DRAWS = int(os.environ.get("SYMBOUNDS_DRAWS", "400"))


def problems():
    for seed in range(DRAWS):
        with suppress(Extreme):
            planted = Planted(seed)
            yield planted, *planted.problem()


def test_each_proof_found_is_accepted_and_uses_a_false_premise(monkeypatch):
    # The float search would end most attempts before a wrong rule had its chance.
    monkeypatch.setattr(routine, "walk", lambda facts, moves, start: None)
    proved = 0
    for _, premises, false, goal in problems():
        if proof := deduced.__wrapped__(problem(premises, goal), None):
            assert false.intersection(check(premises, goal, proof).used), (premises, goal)
            proved += 1
    assert proved > DRAWS // 10


def corrupted(part, random, spares):
    """A certificate with one piece changed, dropped, or swapped for another of its type."""
    if isinstance(part, tuple) and part and random.random() < 0.9:
        position = random.randrange(len(part))
        pieces = (*part[:position], corrupted(part[position], random, spares), *part[position + 1 :])
        return Certificate(*pieces) if type(part) is Certificate else pieces
    if isinstance(part, Poly) and random.random() < 0.5:
        return -part
    if type(part) is int:
        return random.choice((-part, part ^ 2, part + 1, 0))
    if type(part) is tuple:
        return part[1:]
    return random.choice([spare for spare in spares if type(spare) is type(part)] or [None])


def pieces_of(part):
    yield part
    for piece in part if isinstance(part, tuple) else ():
        yield from pieces_of(piece)


def test_no_change_to_a_certificate_lets_it_do_without_the_false_premises():
    tried = Counter()
    for planted, premises, false, goal in problems():
        if proof := deduced(problem(premises, goal), None):
            (certificate,) = proof.certificates
            tried.update(node.rule for node in nodes(certificate))
            true = tuple(position for position in range(len(premises)) if position not in false)
            spares = list(pieces_of(certificate))
            for attempt in (certificate, *(corrupted(certificate, planted.random, spares) for _ in range(20))):
                assert check(premises, goal, Proof(true, (attempt,))) is None, (premises, goal, attempt)
    assert len(tried) >= 6, tried


def blind_step(facts, random):
    """A rule, with arguments and signs that are drawn blindly."""
    relations = [fact for fact in facts if fact.op == "sign"]
    fact, other, clause = random.choice(relations), random.choice(relations), random.choice(facts)
    atom = random.choice(sorted(fact.poly.atoms))
    power = Poly({((atom, random.choice((1, -1, 2, Fraction(1, 2)))),): 1})
    parts = [single(atom), power, fact.poly, other.poly, *(factor for factor, _ in factorised(fact.poly)[1])]
    left = Poly(dict([random.choice(fact.poly.ordered())]))
    signs = tuple((part, random.randrange(1, ANY)) for part in random.sample(parts, random.choice((0, 1, 1, 2))))
    part, mask = random.choice(parts), random.choice((fact.mask, random.randrange(1, ANY)))
    products = tuple(
        (random.choice((1, -2)), ((row.poly, 1), (random.choice(parts), k))) for row, k in ((fact, 1), (other, 2))
    )
    return random.choice(
        (
            (
                "combine",
                (products[: random.choice((1, 2))], (*signs, (fact.poly, fact.mask), (other.poly, other.mask))),
            ),
            ("strike", (clause, some(clause.parts[1:]) if random.random() < 0.8 else FALSE)),
            *(("either", (clause,)), ("pieces", (fact, atom)), ("split", (relation(power - left, mask),))),
            *(("keep", ((relation(part, mask), *facts),)), ("law", ("tangent of exp", (part,), ()))),
            *(("cancel", ((clause,),)), ("simplify", ((clause,), random.choice((signs, None))))),
            ("substitute", ((other,), fact.poly, atom, random.choice((signs, None)))),
            ("rescale", (fact.poly, mask, fact.poly * power**-1, power)),
            ("through", (left, left - fact.poly, mask, random.choice(("log", 2, 3, Fraction(1, 2))), None)),
        )
    )


def test_no_inference_loses_the_point():
    applied = Counter()
    for planted, premises, false, goal in problems():
        *stated, denial = problem([p for k, p in enumerate(premises) if k not in false], goal)
        facts = [fact for formula in (*stated, denial) for fact in formula.conjuncts]
        for _ in range(20 if any(fact.op == "sign" for fact in facts) else 0):
            with suppress(Inapplicable, TooLarge, Extreme, ValueError):
                rule, arguments = blind_step(facts, planted.random)
                added = [[f for f in child.facts if f not in facts] for child in RULES[rule](Case(facts), *arguments)]
                true = [new for new in added if all(is_true(fact, planted.point) for fact in new)]
                assert true, (rule, arguments)
                applied[rule] += 1
                facts += [fact for fact in true[0] if len(fact.poly.terms) < 9 and len(fact.atoms) < 12]
    algebraic = {name for name, rule in RULES.items() if rule.__module__.endswith(".rules")}
    assert algebraic - set(applied) == {"define", "algebra"}, applied
