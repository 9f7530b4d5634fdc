"""The source of a strategy's decisions."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from hypothesis import strategies as st

Option = TypeVar("Option")


class Choices:
    """Decisions read from blocks of `size` bytes. They shrink toward the first option.

    Given a draw for each decision, Hypothesis spends four examples in five on copying one draw over another.
    """

    def __init__(self, draw: st.DrawFn, size: int) -> None:
        def stream() -> Iterator[int]:
            while True:
                yield from draw(st.binary(min_size=size, max_size=size))

        self._bytes = stream()

    def below(self, count: int) -> int:
        """An integer from 0 up to `count`, which is at most 65,536."""
        return (next(self._bytes) if count <= 256 else next(self._bytes) + 256 * next(self._bytes)) % count

    def pick(self, options: Sequence[Option]) -> Option:
        return options[self.below(len(options))]
