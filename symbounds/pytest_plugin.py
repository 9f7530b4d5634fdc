"""Makes each step of a proof file a pytest test.

Every pytest run loads this file, so it imports nothing heavy, and uses nothing that pytest 6 lacks.
"""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from symbounds.derivation.register import recording
from symbounds.errors import SymboundsError

if TYPE_CHECKING:
    from symbounds.derivation.steps import Derivation, Step

_STEPS = "symbounds.derivation.steps"


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """The recording starts before any conftest can import a test module."""
    _start(early_config)


def pytest_configure(config: pytest.Config) -> None:
    _start(config)


def _start(config: pytest.Config) -> None:
    if not config.pluginmanager.has_plugin("symbounds-steps"):
        collection = _Collection()
        config.add_cleanup(collection.pytest_collection_finish)
        config.pluginmanager.register(collection, "symbounds-steps")


class _Collection:
    """Steps that are made later, inside a test, are that test's own business."""

    def __init__(self) -> None:
        self.recording = ExitStack()
        self.made = self.recording.enter_context(recording())

    def pytest_collection_finish(self) -> None:
        self.recording.close()

    def pytest_pycollect_makeitem(self, obj: object) -> list[pytest.Item] | None:
        """A proof's `test_loss` is no test."""
        return [] if str(type(obj).__module__).startswith("symbounds.notation.") else None

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        if type(collector) is not pytest.Module:
            yield
            return
        file = Path(getattr(collector, "path", None) or collector.fspath)
        if _STEPS in sys.modules:
            from symbounds.derivation.loading.running import forget_other_helpers

            forget_other_helpers(file)
        outcome = yield
        report = outcome.get_result()
        if report.passed and _STEPS in sys.modules:
            try:
                report.result += _items(collector, self._derivations(vars(collector.obj), file))
            except SymboundsError as error:
                report.outcome, report.longrepr = "failed", str(error)

    def _derivations(self, names: dict[str, Any], file: Path) -> list[Derivation]:
        """Those that the module made, and any that it holds under a name that begins with "test"."""
        from symbounds.derivation.loading.running import built, derivations_in

        named = (d for name, value in names.items() if name.startswith("test") for d in derivations_in(value))
        return list(dict.fromkeys((*built(self.made.get(names["__file__"], ()), file), *named)))


def _items(module: pytest.Module, derivations: list[Derivation]) -> Iterator[pytest.Item]:
    taken: set[str] = set()
    for number, derivation in enumerate(derivations, 1):
        steps = derivation.steps
        for step in steps:
            label = f"{step.label}#{number}" if step.label in taken else step.label
            yield StepItem.from_parent(module, name=f"step[{label}]", step=step, is_last=step is steps[-1])
        taken.update(step.label for step in steps)


class StepItem(pytest.Item):
    """Passes if the step has its expected verdict. The last one also fails if its derivation contradicts itself."""

    def __init__(self, *, step: Step, is_last: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.step, self.is_last = step, is_last

    def runtest(self) -> None:
        from symbounds.derivation.results import Report, Section
        from symbounds.render.terminal import terminal_report

        try:
            result = self.step.result
            if self.is_last and result.ok:
                self.step.derivation.check(search=0)
        except SymboundsError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not result.ok:
            report = terminal_report(Report((Section(self.step.derivation.title, None, (result,)),)))
            pytest.fail(f"{result.verdict}, and {result.expected} was expected\n{report}", pytrace=False)

    def reportinfo(self) -> tuple[str, int, str]:
        return self.step.location.file, self.step.location.line - 1, self.name
