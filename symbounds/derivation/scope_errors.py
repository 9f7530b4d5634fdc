"""Something fixed in advance was made to depend on the data. The field has a name for each way of doing that."""

from collections.abc import Iterator

from symbounds.derivation.results import Message
from symbounds.terms import INT, ScopeError, Term, is_function, is_numeric

_FOR_ALL_TIMES = ("Use a bound that holds at all times at once, from ville or time_uniform_chernoff, or union_over.",)
_FIXED_CLASS = ("Fix in advance a class that holds every output, or a sequence of classes and use union_over.",)


def explained(error: ScopeError, claim: Term | None) -> tuple[Message, Message]:
    """The fault, and the honest way round it."""
    if _is_peeking(error, claim):
        return _peeking(error), _FOR_ALL_TIMES
    if _is_class(error, claim):
        members = ("The class is chosen after the data: its members ", error.value, " depend on ", error.drawn)
        return (*members, ". Symmetrization and bounded differences need a class fixed before it."), _FIXED_CLASS
    return _out_of_scope(error), _ways_out(error)


def _is_class(error: ScopeError, claim: Term | None) -> bool:
    """Whether an enumeration depends on the data, and the claim takes a supremum over it."""
    is_enumeration = is_function(error.fixed.sort) and error.fixed.sort.parts[0] == INT and not _is_prior(error)
    parts = claim.walk() if claim is not None and is_enumeration else ()
    return any(part.op == "maximum" and error.value.free - {error.drawn} <= part.free for part in parts)


def _is_peeking(error: ScopeError, claim: Term | None) -> bool:
    """Whether the value that depends on the data is a time: the end of a sum, or an integer under a process."""
    parts = () if claim is None or error.fixed.sort != INT else claim.walk()
    return any(part.op == "process" or (part.op == "range" and part.args[1:] == (error.value,)) for part in parts)


def _peeking(error: ScopeError) -> Message:
    return (
        *("This is peeking. The premise holds at each time ", error.fixed, " that is fixed before ", error.drawn),
        *(" is drawn, and ", error.value, " is chosen by looking at ", error.drawn, "."),
    )


def _is_prior(error: ScopeError) -> bool:
    sort = error.value.sort
    return (sort.parts[-1] if is_function(sort) else sort).kind == "distribution"


def _out_of_scope(error: ScopeError) -> Message:
    fixed, value, drawn = error.fixed, error.value, error.drawn
    if _is_prior(error):
        return (
            *("The prior must be fixed before ", drawn, " is drawn, and ", value, " depends on ", drawn),
            ". A prior that sees the data cannot be exchanged with the expectation over the data.",
        )
    through = [
        part
        for k, (words, term) in enumerate(_through(value, drawn))
        for part in (" and " if k else " through ", words, term)
    ]
    return (
        *(fixed, " was fixed before ", drawn, " was drawn, and the value chosen for it depends on ", drawn, *through),
        *(". The premise holds for each fixed ", fixed, ", not for all ", fixed, " at once, so it says nothing of "),
        *(fixed, " = ", value, "."),
    )


def _through(node: Term, drawn: Term) -> Iterator[tuple[str, Term]]:
    """The outermost named quantities by which a value depends on a variable."""
    found: dict[Term, str] = {}
    pending = [node]
    while pending:
        part = pending.pop()
        if drawn in part.free and part.alias:
            found.setdefault(part, f"{part.alias[0].meaning} " if part.alias[0].meaning else "")
        elif drawn in part.free:
            pending += reversed(part.args)
    return ((words, term) for term, words in found.items())


def _ways_out(error: ScopeError) -> Message:
    if not _is_prior(error) and not is_numeric(error.fixed.sort):
        return (
            "What is learned from the data needs a union bound or a change of measure, or fresh data to be tested on.",
        )
    if _is_prior(error):
        return ("Use a prior that does not depend on ", error.drawn, ", such as the marginal law of the output.")
    return (
        "There are two honest ways out. Replace what depends on the data by a data-independent relaxation (such as a "
        "bound on its moments, by markov and union_bound), and choose ",
        error.fixed,
        " from that. Or take a union bound over a grid of K values (union_over), which costs log K beside log(1/δ), "
        "and choose among them after seeing the data.",
    )
