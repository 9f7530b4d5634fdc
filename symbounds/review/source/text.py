"""TeX that remembers where each of its characters came from."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Place(NamedTuple):
    """`file` is relative to the entry file's folder. What a macro makes has the place of the macro's use."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


NOWHERE = Place("", 0)


@dataclass(frozen=True)
class Text:
    """TeX with the author's macros expanded. From each offset in `starts` on, it comes from that one of `places`.

    >>> text = Text("a + b", (0, 4), (Place("main.tex", 7), Place("main.tex", 8)))
    >>> text.cut(3).tex, str(text.cut(3).place)
    ('b', 'main.tex:8')
    """

    tex: str
    starts: tuple[int, ...] = (0,)
    places: tuple[Place, ...] = (NOWHERE,)

    @staticmethod
    def at(tex: str, place: Place) -> "Text":
        return Text(tex, (0,), (place,))

    @staticmethod
    def of(pieces: Iterable[tuple[str, Place]]) -> "Text":
        parts: list[str] = []
        starts: list[int] = []
        places: list[Place] = []
        length = 0
        for part, place in pieces:
            if not places or place != places[-1]:
                starts.append(length)
                places.append(place)
            parts.append(part)
            length += len(part)
        return Text("".join(parts), tuple(starts), tuple(places)) if places else Text("")

    @staticmethod
    def joined(*texts: "Text") -> "Text":
        """The texts with a space after each but the last."""
        pieces: list[tuple[str, Place]] = []
        for text in (text for text in texts if text.tex):
            pieces += [(" ", pieces[-1][1])] if pieces else []
            ends = (*text.starts[1:], len(text.tex))
            pieces += [(text.tex[a:b], place) for a, b, place in zip(text.starts, ends, text.places, strict=True)]
        return Text.of(pieces)

    @property
    def place(self) -> Place:
        return self.places[0]

    @property
    def last_place(self) -> Place:
        return self.places[-1]

    def place_at(self, offset: int) -> Place:
        return self.places[self._mark(offset)]

    def cut(self, start: int, end: int | None = None) -> "Text":
        """The part between two offsets, without the white space round it."""
        part = self.tex[start:end]
        start += len(part) - len(part.lstrip())
        part = part.strip()
        # The space of a final "\ " has gone with the rest.
        if (len(part) - len(part.rstrip("\\"))) % 2:
            part = part[:-1].rstrip()
        first, last = self._mark(start), self._mark(start + max(len(part) - 1, 0))
        starts = (0, *(offset - start for offset in self.starts[first + 1 : last + 1]))
        return Text(part, starts, self.places[first : last + 1])

    def _mark(self, offset: int) -> int:
        return max(bisect_right(self.starts, offset) - 1, 0)
