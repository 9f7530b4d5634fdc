"""What the library's tests ask of one step."""

from symbounds import Derivation
from symbounds.derivation.results import plain


def attempt(claim, by, *given):
    """The kernel's verdict, with no search for a counterexample."""
    return Derivation().step("step", claim, by=by, given=given).kernel_result()


def verdict(claim, by, *given):
    """The verdict that a report gives."""
    return Derivation().step("step", claim, by=by, given=given).result.verdict


def proves(claim, by, *given):
    found = attempt(claim, by, *given)
    assert found.verdict == "proved", plain(found.reason)
    assert not found.citations
    return found


def refuses(claim, by, *given, saying=None):
    found = attempt(claim, by, *given)
    assert found.theorem is None
    assert saying is None or saying in plain(found.reason), plain(found.reason)
    return found


def all_proved(derivation):
    for step in derivation.steps:
        found = step.kernel_result()
        assert found.verdict == "proved", (step.label, plain(found.reason))
        assert (found.citations, found.warning) == ((), ()), step.label
