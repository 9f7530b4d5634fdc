"""The one table of bounds, which the command line, the plot and `smallest_n` all read."""

import difflib
import functools
import inspect
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, ParamSpec

import numpy as np

from symbounds.errors import InputError
from symbounds.numeric import arguments as domains
from symbounds.numeric.arguments import FloatRange, Floats, plain, read_all, require_at_most
from symbounds.numeric.containers import entrywise

P = ParamSpec("P")
Status = Literal["proved", "false", "unproved"]

# What a parameter may be, unless its bound says otherwise.
_USUAL_DOMAINS = {
    "n": domains.FROM_ONE,
    "k": domains.FROM_ONE,
    "sigma": domains.POSITIVE,
    "t": domains.POSITIVE,
    "b": domains.POSITIVE,
    "eta": domains.POSITIVE,
    "distance": domains.POSITIVE,
    "lipschitz": domains.POSITIVE,
    "variance": domains.POSITIVE,
    "delta": domains.OPEN_UNIT,
    "lam": domains.OPEN_UNIT,
    "empirical_risk": domains.UNIT,
    "density": domains.EXTENDED_REAL,
    **dict.fromkeys(
        ["kl", "information", "kl_norm", "density_norm", "leakage", "renyi_alpha", "renyi_gamma"],
        domains.NON_NEGATIVE,
    ),
}

SUB_GAUSSIAN = (
    "the n examples are i.i.d.",
    "loss(w, Z) is sigma-sub-Gaussian for every w",
)
BOUNDED = ("the n examples are i.i.d.", "the loss lies in [0, 1]")
SUBSET = (
    "the loss lies in [0, 1]",
    "n fair independent bits S, independent of the supersample, pick one example from each of its n pairs",
)
PRIOR = "kl is KL(Q || P), for a prior P that does not depend on the sample"
CONTINUOUS = "P_WZ is absolutely continuous with respect to P_W P_Z"
STANDARD_SETTING = (*SUB_GAUSSIAN, CONTINUOUS)
SUBSET_SETTING = (*SUBSET, "given the supersample, P_WS is absolutely continuous with respect to P_W P_S")

AVERAGED_GAP = "with probability at least 1 - delta over the sample, |E[gen | sample]|"
DRAWN_GAP = "with probability at least 1 - delta over the sample and W, |gen|"
SUBSET_AVERAGED_GAP = "with probability at least 1 - delta over the supersample and S, |E[test - training loss | both]|"
SUBSET_DRAWN_GAP = "with probability at least 1 - delta over the supersample, S and W, |test - training loss|"


@dataclass(frozen=True)
class Bound:
    """One numeric bound: `quantity` is at most `function(...)` under `hypotheses`."""

    name: str
    function: Callable[..., Floats]
    label: str  # of its step in the ledger
    formula: str
    quantity: str
    hypotheses: tuple[str, ...]
    parameters: Mapping[str, FloatRange]
    optional: frozenset[str]
    information: str | None  # the parameter that is the information term
    status: Status
    replacement: str | None  # what to use in place of a withdrawn bound
    at_most: tuple[str, str] | None  # a parameter, and another that it may not exceed
    falls_with_n: bool

    def check_names(self, given: Collection[str]) -> None:
        """Refuse a call that lacks a parameter or has one too many."""
        check_names(self.name, given, self.parameters, self.optional)

    def require_proved(self) -> None:
        """Refuse a withdrawn bound, and name its replacement."""
        if self.replacement:
            instead = _BOUNDS[self.replacement]
            raise InputError(
                f"{self.label} was withdrawn and is {self.status}: use {instead.name}, "
                f"equation ({instead.label}) of the corrigendum"
            )


_BOUNDS: dict[str, Bound] = {}
BOUNDS: Mapping[str, Bound] = MappingProxyType(_BOUNDS)


def check_names(owner: str, given: Collection[str], taken: Collection[str], optional: Collection[str]) -> None:
    """Refuse parameter names that `owner` does not take, and missing ones."""
    listed = ", ".join(taken)
    if extra := [name for name in given if name not in taken]:
        raise InputError(f"{owner} has no parameter {extra[0]!r}; it takes {listed}")
    if missing := [name for name in taken if name not in given and name not in optional]:
        raise InputError(f"{owner} needs a value for {', '.join(missing)}; it takes {listed}")


def bare_label(label: str) -> str:
    """3, for a label as papers and reports write it: (3), or eq. (3)."""
    written = re.fullmatch(r"(?i)(?:eq(?:uation|\.)? *)?\((.+)\)", label.strip())
    return written[1].strip() if written else label.strip()


def find_bound(name: str, also: Collection[str] = ()) -> Bound:
    """The bound with this name or ledger label. `also` holds more names to suggest for a near miss."""
    wanted = bare_label(name).casefold()
    for entry in _BOUNDS.values():
        if wanted.replace("-", "_") == entry.name or wanted == entry.label:
            return entry
        if entry.replacement and entry.label.startswith(f"{wanted}:") and ":" in wanted:
            return entry
    proved = [entry.name for entry in _BOUNDS.values() if entry.status == "proved"]
    close = difflib.get_close_matches(name[:100], [*proved, *also], n=1)
    hint = f"did you mean {close[0]}?" if close else "`symbounds bound` lists them"
    raise InputError(f"no bound is called {name!r}; {hint}")


def register(
    label: str,
    quantity: str,
    hypotheses: tuple[str, ...],
    term: str | None = None,
    *,
    status: Status = "proved",
    replacement: str | None = None,
    at_most: tuple[str, str] | None = None,
    falls_with_n: bool = True,
    **special: FloatRange,
) -> Callable[[Callable[P, Floats]], Callable[P, Floats]]:
    """Enter a formula in the table, and wrap it so that it sees only checked float64 arguments.

    `term` names the information term. The first line of the docstring is the formula as users see it.
    """

    def decorate(formula: Callable[P, Floats]) -> Callable[P, Floats]:
        signature = inspect.signature(formula).parameters
        parameters = {name: special.get(name) or _USUAL_DOMAINS[name] for name in signature}
        optional = frozenset(name for name in signature if signature[name].default is None)
        quiet: Callable[..., Floats] = np.errstate(all="ignore")(formula)

        @functools.wraps(formula)
        def checked(*positional: Any, **arguments: Any) -> Floats:
            for name in optional:
                if arguments.get(name) is None:
                    arguments.pop(name, None)
            read_all(parameters, arguments)
            if at_most and arguments.keys() >= set(at_most):
                require_at_most(*at_most, arguments)
            return plain(quiet(*positional, **arguments))

        public = entrywise(checked, [name for name, domain in parameters.items() if domain.vector])
        _BOUNDS[formula.__name__] = Bound(
            name=formula.__name__,
            function=public,
            label=label,
            formula=(formula.__doc__ or "").partition("\n")[0],
            quantity=quantity,
            hypotheses=hypotheses,
            parameters=MappingProxyType(parameters),
            optional=optional,
            information=term,
            status=status,
            replacement=replacement,
            at_most=at_most,
            falls_with_n=falls_with_n,
        )
        return public

    return decorate
