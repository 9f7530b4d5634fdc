"""The exact evaluator is the meaning. Intervals and type classes must agree with it, and floats nearly always."""

import itertools
import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from models.random_terms import Terms
from models.statements import P_S, K, P_Zt, S, W, Zt, ell, i, n, train

from symbounds.models import UNDEFINED, Model, draw_model, patterns, read_model
from symbounds.models.arrays import elementary
from symbounds.models.arrays.conversion import loaded
from symbounds.models.arrays.intervals import Intervals
from symbounds.models.arrays.layout import Unsupported
from symbounds.models.arrays.rationals import TypeWeights
from symbounds.models.arrays.shortcut import Shortcut
from symbounds.models.evaluation import Evaluation
from symbounds.models.patterns import Notes
from symbounds.models.reals import RealBall, Transcendentals, Undefined, ball, inverse
from symbounds.models.search.margins import FLOATS, Margins
from symbounds.models.values import Table, type_class_rank, type_classes
from symbounds.terms import PROP, integers, integral, sequence

CASES = settings().max_examples * 12


def case(seed):
    random = Random(seed)
    term = Terms(random).closed()
    supersample = any(node.op == "first" or node.value in ("Zt", "K2") for node in term.walk())
    longest = 1 if supersample else random.choice((2, 4))
    return term, draw_model([term, n >= 1], random, [n >= min(longest, 3)], longest=longest, largest=3 - (longest > 2))


def meaning(term, model):
    evaluation = Evaluation(model, work=30_000)
    evaluation.arrays = None
    return evaluation.truth(term) if term.sort == PROP else evaluation.value(term, bits=0)


def agree(first, second):
    if UNDEFINED in (first, second) or isinstance(first, bool):
        return first is second
    return (
        first == second if isinstance(first, fmpq) and isinstance(second, fmpq) else ball(first).overlaps(ball(second))
    )


def by_intervals(term, model):
    shortcut = Shortcut(model.frame, model.values, Evaluation(model).truth)
    if term.op in ("integral", "forall", "almost"):
        return shortcut.answer(term)
    if term.sort != PROP:
        return shortcut._enclosure(term)
    truth = shortcut.rough.value(term, shortcut.rough.root).item()
    return truth > 0 if truth else None


def test_intervals_never_contradict_the_exact_value_and_floats_seldom_do():
    compared, floats_wrong = 0, []
    for seed in range(CASES):
        term, model = case(seed)
        exact = meaning(term, model)
        if exact is None:
            continue
        with np.errstate(all="ignore"):
            try:
                rough = by_intervals(term, model)
            except Undefined:
                rough = UNDEFINED
            except Unsupported:
                continue
            if rough is None:
                continue
            compared += 1
            assert agree(exact, rough), (seed, term)
            margins = Margins(model.frame, loaded(model.values, model.frame, FLOATS), Notes(), lenient=False)
            try:
                near = margins.value(term, margins.root).item()
            except Unsupported:
                continue
        if term.sort == PROP:
            right = (near > 0) == exact
        else:
            right = math.isnan(near) if exact is UNDEFINED else near == pytest.approx(float(ball(exact)), abs=1e-9)
        floats_wrong += [] if right else [seed]
    assert compared > CASES // 2
    assert len(floats_wrong) <= compared // 50, floats_wrong


def test_type_classes_give_what_the_full_table_gives():
    compared = 0
    for seed in range(CASES):
        term, model = case(seed)
        if K not in model.values or model.frame.length < 2:
            continue
        frame, sample = model.frame, K.sort.parts[0]
        rows = model.values[K].entries[: frame.count(sample, by_type=True)]
        full = [rows[frame.classify(one, sample, by_type=True)] for one in frame.representatives(sample)]
        short = model.updated({K: Table(rows, by_type=True)})
        expected = meaning(term, model.updated({K: Table(full)}))
        if expected is not None:
            compared += 1
            assert agree(expected, meaning(term, short)), (seed, term)
            if term.op == "integral" and expected is not UNDEFINED and (rough := by_intervals(term, short)) is not None:
                assert agree(expected, rough), (seed, term)
    assert compared > CASES // 20


def test_rearranging_sequences_together_changes_no_value(monkeypatch):
    cases, exchangeable, used = [], patterns.is_exchangeable, []
    for seed in range(CASES // 4):
        random = Random(seed)
        inner = Terms(random).number(random.choice((1, 2)))
        body = random.choice([inner, integral(i, integers(1, n), inner * ell(W, train)) ** 2])
        term = integral(Zt, P_Zt, integral(S, P_S, integral(W, K(sequence(i, train)), body)))
        model = draw_model([term], random, [n >= 2], longest=2, sizes={"Z": 2, "W": 2})
        cases.append((term, model.updated({K: Table(model.values[K].entries[:3], by_type=True)})))
    monkeypatch.setattr(patterns, "is_exchangeable", lambda *parts: used.append(exchangeable(*parts)) or used[-1])
    short = [meaning(*case) for case in cases]
    monkeypatch.setattr(patterns, "is_exchangeable", lambda *parts: False)
    for case, value in zip(cases, short, strict=True):
        assert None in (value, expected := meaning(*case)) or agree(value, expected), case[0]
    assert sum(used) > len(cases) // 3


def test_exp_and_log_of_arrays_are_within_their_stated_error():
    random = np.random.default_rng(0)
    xs = np.concatenate(
        [random.uniform(-700, 700, 500), random.normal(size=500) * 10.0 ** random.integers(-20, 1, 500)]
    )
    ys = np.concatenate([np.exp(xs), 0.7 * (1 + xs[500:] / 100), [1.0]])
    with ctx.workprec(200):
        for function, inputs in (("exp", xs), ("log", ys)):
            for value, found in zip(inputs.tolist(), getattr(elementary, function)(inputs).tolist(), strict=True):
                truth = getattr(arb(value), function)()
                assert abs(found - truth) <= abs(truth) * elementary.ERROR / 6, (function, value)


def test_every_drawn_model_survives_its_file():
    for seed in range(CASES // 4):
        term, model = case(seed)
        again = read_model(model.to_json())
        assert again == model, seed
        before = meaning(term, model)
        assert before is None or agree(before, meaning(term, again.bound_to([term]))), seed
        assert all(len(row) == len(table.header) for table in model.tables() for row in table.rows), seed
    assert read_model(Model().to_json()) == Model()


@pytest.mark.parametrize(("length", "letters"), [(1, 1), (3, 1), (5, 2), (4, 3), (3, 5)])
def test_type_classes_follow_the_sorted_samples(length, letters):
    samples = itertools.combinations_with_replacement(range(letters), length)
    classes = list(type_classes(length, letters))
    assert classes == [tuple(map(sample.count, range(letters))) for sample in samples]
    assert list(map(type_class_rank, classes)) == list(range(len(classes)))


@given(st.lists(st.integers(0, 5), min_size=1, max_size=4).filter(any), st.integers(1, 6), st.randoms())
def test_the_mean_over_type_classes_is_exact(shares, length, random):
    chances = tuple(fmpq(share, sum(shares)) for share in shares)
    classes = list(type_classes(length, len(shares)))
    values = [fmpq(random.randint(-3, 3), random.randint(1, 4)) for _ in classes]
    weights = [math.prod(p**c / math.factorial(c) for p, c in zip(chances, one, strict=True)) for one in classes]
    expected = math.factorial(length) * sum(weight * value for weight, value in zip(weights, values, strict=True))
    assert TypeWeights(chances, length).expect(values) == expected


def test_intervals_hold_the_true_value_at_every_scale():
    random, numbers, functions = Random(0), Intervals(), Transcendentals(symbolic=False)
    exact = {
        "add": lambda a, b: a + b,
        "mul": lambda a, b: a * b,
        "div": lambda a, b: a * inverse(b),
        "pow": functions.pow,
    }
    exact |= {name: lambda a, _, name=name: functions.basic[name](a) for name in ("exp", "log", "sqrt")}

    def draw():
        scale = random.choice((0, 0, 0, 3, 12, 60, 399, 401, 1100, 9000)) * random.choice((1, -1))
        return fmpq(random.randint(-9, 60), random.randint(1, 9)) * fmpq(2) ** scale

    tight = 0
    with ctx.workprec(400), np.errstate(all="ignore"):
        for _ in range(CASES):
            op, pairs = random.choice(list(exact)), [(draw(), draw()) for _ in range(3)]
            a, b = (numbers.of(column) for column in zip(*pairs, strict=True))
            try:
                found = (
                    a + b
                    if op == "add"
                    else a * b
                    if op == "mul"
                    else numbers.apply(op, *(a, b)[: 1 + (op in ("div", "pow"))])
                )
            except Unsupported:
                continue
            for position, operands in enumerate(pairs):
                one = found.rearranged(lambda array, k=position: array[k : k + 1])
                try:
                    truth = exact[op](*operands)
                except Undefined:
                    assert np.isnan(one.low).all() or np.isnan(one.high).all(), (op, operands)
                    continue
                assert not one.void.any(), (op, operands)
                if (one.low <= one.high).all() and ball(truth).is_finite():
                    assert one.ball().contains(ball(truth)) or (
                        isinstance(truth, RealBall) and one.ball().overlaps(truth.ball)
                    )
                    tight += one.ball().rad() <= abs(ball(truth)) * arb(1e-9)
    assert tight > CASES


def test_products_of_wide_intervals_reach_every_corner():
    ends, unit = (
        list(itertools.combinations_with_replacement((-3.0, -1.0, 0.0, 2.0, 5.0), 2)),
        Intervals().of([fmpq(1)]),
    )
    for first, second in itertools.product(ends, repeat=2):
        a, b = (replace(unit, low=np.array([low]), high=np.array([high])) for low, high in (first, second))
        corners = [x * y for x in first for y in second]
        low, high = (end.item() for end in (a * b).floats())
        assert min(corners) - 1e-9 <= low <= min(corners) <= max(corners) <= high <= max(corners) + 1e-9
