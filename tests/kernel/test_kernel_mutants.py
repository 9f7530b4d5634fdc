"""The tests of the kernel bite: each weakened rule makes one of them fail."""

import inspect
import re

import pytest
from kernel.chains import FINITE_RULES, RULES, FalseTheorem, run_chains
from kernel.mutants import MUTANTS, RULE_MODULES
from kernel.side_conditions import CASES

CONDITION = re.compile(r"if .*:(?=\n +raise )|^ +require_arbitrary\(.*|^ +condition\b.* = .*", re.MULTILINE)


def functions_of_the_kernel():
    members = (inspect.getmembers(module, inspect.isfunction) for module in RULE_MODULES)
    names = [module.__name__ for module in RULE_MODULES]
    return {function for found in members for _, function in found if function.__module__ in names}


@pytest.mark.parametrize("mutant", MUTANTS, ids=str)
def test_a_direct_test_fails_on_the_mutant(mutant):
    with mutant.applied(), pytest.raises(AssertionError):
        for check in CASES[mutant.rule].values():
            check()


@pytest.mark.parametrize("rule", FINITE_RULES)
def test_random_chains_alone_find_a_false_theorem_in_the_weakened_rule(rule):
    with pytest.raises(FalseTheorem):
        for count in (10, 60):
            for mutant in (mutant for mutant in MUTANTS if mutant.rule == rule):
                with mutant.applied():
                    run_chains(count, favouring=rule)


def test_whatever_makes_a_theorem_is_a_listed_rule_with_a_mutant():
    makers = {function.__name__ for function in functions_of_the_kernel() if "_make(" in inspect.getsource(function)}
    assert makers == set(RULES) == {mutant.rule for mutant in MUTANTS if mutant.function.__name__ == mutant.rule}


def test_every_check_in_the_source_has_a_mutant():
    untouched = [
        f"{function.__name__}: {line.strip()}"
        for function in functions_of_the_kernel()
        for line in CONDITION.findall(inspect.getsource(function))
        if not any(mutant.function is function and mutant.old in line for mutant in MUTANTS)
    ]
    assert untouched == []
