"""Something fixed in advance was made to depend on the data. The field has a name for each way of doing that."""

from collections.abc import Iterator

from symbounds.derivation.results import Message
from symbounds.notation.symbolic.processes_terms import event_awaited
from symbounds.notation.symbolic.set_suprema import as_supremum
from symbounds.terms import INT, ONE, RANGE, Draws, ScopeError, Term, is_function, is_numeric, opened, unbind

FOR_ALL_TIMES = ("Use a bound that holds at all times at once, from ville or time_uniform_chernoff, or union_over.",)
FIXED_CLASS = ("Fix in advance a class that holds every output, or a sequence of classes and use union_over.",)
PEELING = (
    "Bound the variance by a constant inside the event, as freedman does. Or take a union bound over a grid of such "
    "constants (union_over), which costs the logarithm of its size.",
)
_NEEDS_FIXED = ". Symmetrization, bounded differences and a union bound need a class that is fixed before it."


def explained(error: ScopeError, claim: Term | None) -> tuple[Message, Message]:
    """The fault, and the honest way round it."""
    fixed, value, drawn = error.fixed, error.value, error.drawn
    if claim is not None and fixed.sort == INT and value in times_in(claim, ((drawn, drawn),)):
        return _peeking(error), FOR_ALL_TIMES
    if not _is_prior(error) and claim is not None and (words := chosen_class(claim)):
        return words, FIXED_CLASS
    if is_numeric(value.sort) and (variance := random_variance(value, drawn)) is not None:
        return as_variance(error, variance), PEELING
    return _out_of_scope(error), _ways_out(error)


def as_variance(error: ScopeError, variance: Term) -> Message:
    words = ("The variance is random: ", variance, " depends on ", error.drawn, ". The bound holds for each ")
    instead = () if variance is error.value else (", and not for ", error.value)
    return (*words, error.fixed, " that is fixed before ", error.drawn, " is drawn", *instead, ".")


def times_in(node: Term, draws: Draws) -> Iterator[Term]:
    """The times at which a term looks at what is drawn: the n of Σ_{i≤n} X_i, of f(X_{≤n}) and of X_n."""
    drawn = dict(draws)

    def inside(part: Term, summed: frozenset[Term]) -> Iterator[Term]:
        if event_awaited(part):
            return
        if part.op == "integral" and part.args[1].op == "range":
            index, indices, term = unbind(part)
            reads = (read for read in term.walk() if read.op == "index" and read.args[0] in drawn)
            if any(index in read.free for read in reads) or _has_history(term):
                yield from indices.args[1:]
            summed |= {index}
        elif part.op == "sequence":
            index, body = opened(part)
            ends = (cut.args[1] for cut in body.args[0].walk() if cut.op == "le" and cut.args[0] is index)
            yield from (end for end in ends if summed.isdisjoint(end.free)) if body.op == "ite" else ()
            return
        elif part.op == "index" and part.args[0] in drawn and summed.isdisjoint(part.args[1].free):
            yield from part.args[1:] if drawn[part.args[0]].op != "product" else ()
        for arg in part.args:
            yield from inside(arg, summed)

    return iter(dict.fromkeys(inside(node, frozenset())))


def _has_history(node: Term) -> bool:
    return any(part.op == "sequence" and opened(part)[1].op == "ite" for part in node.walk())


def random_variance(node: Term, drawn: Term) -> Term | None:
    """A sum over the sample, or over the times, of squares or of their means given the past."""
    for part in node.walk():
        if part.op != "integral" or drawn not in part.free:
            continue
        index, indices, term = unbind(part)
        if indices.op == "range" and indices.args[0] == ONE:
            while term.op in ("integral", "div") and term.args[1].sort != RANGE:
                term = term.args[0] if term.op == "div" else unbind(term)[2]
            reads = (read for read in term.walk() if read.op in ("index", "app") and index in read.free)
            is_own = any(read.args[0] is drawn or (read.op == "app" and _has_history(read)) for read in reads)
            if term.op == "ipow" and term.value == 2 and is_own:
                return part
    return None


def chosen_class(claim: Term, within: Term | None = None) -> Message:
    """Says so if the claim ranges over a class whose members, or their number, depend on a sample that it draws.

    What is drawn given a sample depends on it too. The class is looked for `within` another term, if one is given.
    """
    draws = [unbind(node)[:2] for node in claim.walk() if node.op == "integral" and node.args[1].sort != RANGE]
    samples = {variable for variable, law in draws if law.op == "product"}
    samples |= {variable for variable, law in draws if not samples.isdisjoint(law.free)}
    for node in (claim if within is None else within).walk():
        for part in _defining(node):
            for drawn in sorted(samples & part.free, key=repr):
                return ("The class is chosen after the data: ", part, " depends on ", drawn, _NEEDS_FIXED)
    return ()


def _defining(node: Term) -> Iterator[Term]:
    """What says which members a supremum, or a "for all", ranges over."""
    if found := as_supremum(node):
        yield found[1].condition
    elif node.op in ("maximum", "forall") and opened(node)[0].sort == INT:
        index, body = opened(node)
        ends = (part.args[1] for part in body.args[0].walk() if part.op == "le" and part.args[0] is index)
        members = [part for part in body.walk() if part.op == "app" and part.sort.kind == "space"]
        if members:
            yield from unbind(node)[1].args if node.op == "maximum" else ends if body.op == "implies" else ()
            yield from (member for member in members if node.op == "maximum" or index in member.free)


def _peeking(error: ScopeError) -> Message:
    fixed, value, drawn = error.fixed, error.value, error.drawn
    start = ("This is peeking. The premise holds at each time ", fixed, " that is fixed before ", drawn, " is drawn")
    if drawn not in value.free:
        return (*start, ", and the claim is about every ", value, " at once, as if one could stop at the worst.")
    return (*start, ", and ", value, " is chosen by looking at ", drawn, ".")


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
