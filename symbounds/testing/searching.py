"""What the one-call checks share: a seeded search, and calling a user's function by the names that it takes."""

import inspect
import itertools
from collections.abc import Callable, Collection, Mapping
from random import Random
from typing import Any, TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import NoSuchExample, Unsatisfiable
from hypothesis.strategies import SearchStrategy

from symbounds.errors import InputError

Case = TypeVar("Case")
_SHRINKS = 250


class _Enough(BaseException):
    """Ends the shrinking, for which Hypothesis has no limit short of five minutes. It lets a BaseException through."""


def simplest(
    cases: SearchStrategy[Case], fails: Callable[[Case], bool], examples: int, seed: int | None
) -> Case | None:
    """The simplest failing case that Hypothesis can shrink to, or None if this many cases pass."""
    if type(examples) is not int or examples < 1:
        raise InputError(f"examples must be a positive integer, and is {examples!r}")
    chosen = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    failing: list[Case] = []
    attempts = itertools.count()

    def watched(case: Case) -> bool:
        if failing and next(attempts) > _SHRINKS:
            raise _Enough
        if failed := fails(case):
            failing.append(case)
        return failed

    try:
        return find(cases, watched, settings=chosen, random=Random(seed))
    except _Enough:
        return failing[-1]
    except NoSuchExample:
        return None
    except Unsatisfiable:
        raise InputError("no input was found that meets the hypotheses and the ranges, so nothing was tested") from None


class Callee:
    """A user's function, and which of the `offered` arguments it `takes`. One that has a default gets them too."""

    def __init__(self, function: Callable[..., Any], offered: Collection[str]) -> None:
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            raise InputError(f"a function with named parameters is needed, not {function!r}: use a lambda") from None
        self.function, self.name = function, getattr(function, "__name__", "the function").replace("<lambda>", "f")
        named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        if unknown := [p.name for p in named if p.name not in offered and p.default is p.empty]:
            raise InputError(
                f"{self.name} needs {', '.join(unknown)}, and the arguments on offer are {', '.join(offered)}: "
                f"say which is which, as in names={{{unknown[0]!r}: ...}}"
            )
        takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters)
        self.takes = list(
            dict.fromkeys([*(p.name for p in named if p.name in offered), *(offered if takes_all else ())])
        )
        self._positional = [p for p in named if p.kind is p.POSITIONAL_ONLY]

    def __call__(self, arguments: Mapping[str, Any]) -> Any:
        keywords = {name: arguments[name] for name in self.takes}
        positional = [keywords.pop(p.name, p.default) for p in self._positional]
        return self.function(*positional, **keywords)

    def written(self, arguments: Mapping[str, Any]) -> str:
        """The call, to be pasted into a test."""
        return f"{self.name}({', '.join(f'{name}={arguments[name]!r}' for name in self.takes)})"
