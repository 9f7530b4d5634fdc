"""Makes each step of a proof file a pytest test. Every pytest run loads this file, so it imports only pytest."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from symbounds.errors import SymboundsError

if TYPE_CHECKING:
    from symbounds.derivation.steps import Derivation, Step

_COLLECTED = pytest.StashKey[set["Derivation"]]()


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[pytest.Item] | None:
    """Collects a derivation that the module made, and an imported one whose name begins with "test"."""
    steps = sys.modules.get("symbounds.derivation.steps")
    if steps is None or not isinstance(collector, pytest.Module):
        return None
    if str(type(obj).__module__).startswith("symbounds.notation."):
        return []  # A proof's `test_loss` is no test.
    # Only types are looked at: isinstance would wake the lazy proxies that other packages leave in modules.
    values: Any = obj if type(obj) in (list, tuple) else [obj]
    found = [v.derivation if type(v) is steps.Step else v for v in values if type(v) in (steps.Step, steps.Derivation)]
    own = [d for d in found if name.startswith("test") or Path(d.location.file).resolve() == collector.path.resolve()]
    return list(_items(collector, own)) if own else None


def _items(module: pytest.Module, derivations: list[Derivation]) -> Iterator[pytest.Item]:
    collected = module.stash.setdefault(_COLLECTED, set())
    for derivation in derivations:
        if derivation not in collected:
            taken = {step.label for earlier in collected for step in earlier.steps}
            collected.add(derivation)
            for step in derivation.steps:
                label = f"{step.label}#{len(collected)}" if step.label in taken else step.label
                yield StepItem.from_parent(module, name=f"step[{label}]", step=step)


class StepItem(pytest.Item):
    """Passes if the step has its expected verdict."""

    def __init__(self, *, step: Step, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.step = step

    def runtest(self) -> None:
        from symbounds.derivation.results import Report, Section
        from symbounds.render.terminal import terminal_report

        try:
            result = self.step.result
        except SymboundsError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not result.ok:
            report = terminal_report(Report((Section(self.step.derivation.title, None, (result,)),)))
            pytest.fail(f"{result.verdict}, and {result.expected} was expected\n{report}", pytrace=False)

    def reportinfo(self) -> tuple[str, int, str]:
        return self.step.location.file, self.step.location.line - 1, self.name
