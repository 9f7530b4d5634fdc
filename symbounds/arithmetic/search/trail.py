"""The record of a forward search, from which the certificate is read off once there is a contradiction.

A *reason* is a set of entries of the trail, as a bit mask. That of a fact has all that the fact rests on, so the
certificate has just the steps that it needs, and a case that played no part in a contradiction is left out.
"""

from typing import Any

from symbounds.certificates.checker import Certificate


class Conflict(Exception):
    """`ending` closes the case in which the steps of `reason` have been taken."""

    def __init__(self, reason: int, ending: Certificate) -> None:
        self.reason, self.ending = reason, ending


class Trail:
    """An entry is an assumption, or a step. `own` are the assumptions that come from the goal or from a case."""

    def __init__(self) -> None:
        self._entries: list[tuple[str, tuple[Any, ...], tuple[Certificate, ...]] | None] = []
        self.own = 0

    def __len__(self) -> int:
        return len(self._entries)

    def assume(self, own: bool) -> int:
        bit = 1 << len(self._entries)
        self._entries.append(None)
        if own:
            self.own |= bit
        return bit

    def step(self, reason: int, rule: str, arguments: tuple[Any, ...], closed: tuple[Certificate, ...] = ()) -> int:
        """The reason for what a rule adds to its last case. `closed` are the certificates for its other cases."""
        self._entries.append((rule, arguments, closed))
        return reason | 1 << len(self._entries) - 1

    def close(self, found: Conflict, start: int) -> tuple[int, Certificate]:
        """Takes off the entries from `start` on. Gives the earlier ones that are needed, and a certificate."""
        certificate, reason = found.ending, found.reason
        while reason >> start:
            position = reason.bit_length() - 1
            reason ^= 1 << position
            if entry := self._entries[position]:
                certificate = Certificate(entry[0], entry[1], (*entry[2], certificate))
        del self._entries[start:]
        self.own &= (1 << start) - 1
        return reason, certificate
