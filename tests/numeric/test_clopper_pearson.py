"""The binomial test-set bound against its defining property, and against what was proved of it."""

import pytest
from numeric.drawn_cases import cases, fault
from numeric.references import mp

from symbounds import bound_of, numeric


def chance_of_so_few(n, errors, p):
    p = mp.mpf(p)
    total = mass = (1 - p) ** n
    for k in range(errors):
        mass *= p / (1 - p) * (n - k) / (k + 1)
        total += mass
    return total


def test_it_is_just_above_the_greatest_plausible_rate():
    few_errors = [case | {"errors": case["errors"] % 400} for case in cases("clopper_pearson", 100)]
    for case in few_errors:
        n, errors, delta = case.values()
        value = numeric.clopper_pearson(**case)
        assert value == 1 or chance_of_so_few(n, errors, value) <= delta, case
        assert delta > 0.5 or chance_of_so_few(n, errors, value * (1 - 1e-13)) > delta, case


@pytest.mark.parametrize(("n", "errors"), [(30_000, 15_000), (10**9, 12_000), (12_001, 12_000)])
def test_the_masses_that_it_leaves_out_are_allowed_for(n, errors):
    value = numeric.clopper_pearson(n=n, errors=errors, delta=0.05)
    assert chance_of_so_few(n, errors, value) <= 0.05 < chance_of_so_few(n, errors, value * (1 - 1e-13))


def test_with_no_errors_it_is_the_proved_closed_form():
    closed_form = bound_of("test-set-bound:c")
    for case in cases("clopper_pearson", 40):
        value = numeric.clopper_pearson(**case | {"errors": 0})
        assert fault(value, closed_form(n=case["n"], delta=case["delta"])) is None, case
