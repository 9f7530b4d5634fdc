"""Another theorem in the place of a premise's own, while one step is checked."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

from symbounds.derivation.reasons import NamedFact
from symbounds.kernel import Theorem

_stand_ins: ContextVar[Mapping[NamedFact, Theorem]] = ContextVar("stand-ins", default=MappingProxyType({}))


@contextmanager
def standing_in(theorems: Mapping[NamedFact, Theorem]) -> Iterator[None]:
    token = _stand_ins.set({**_stand_ins.get(), **theorems})
    try:
        yield
    finally:
        _stand_ins.reset(token)


def stand_in(premise: NamedFact) -> Theorem | None:
    return _stand_ins.get().get(premise)
