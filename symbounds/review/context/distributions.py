"""Sums over the values of a random variable: total probability, total expectation, means and entropies."""

from collections.abc import Iterable, Iterator

from symbounds.matching import subterms
from symbounds.review.context.knowledge import Knowledge
from symbounds.review.context.laws import GeneralFact
from symbounds.review.context.setting import ADDED, CONVENTION, PaperFact
from symbounds.review.evidence.worlds import enumerated
from symbounds.review.placeholders import is_whole_space
from symbounds.review.printing import text
from symbounds.review.reading import CHANCE, Reading, letter_of
from symbounds.review.reading.masses import UNNAMED_MASSES
from symbounds.rewriting.parts import unquantified
from symbounds.rewriting.polynomials import Algebra, literal
from symbounds.terms import (
    ONE,
    RANGE,
    REAL,
    ZERO,
    Term,
    add,
    conj,
    conjuncts,
    eq,
    function,
    indicator,
    integral,
    ite,
    log,
    unbind,
    var,
)

_ANY = var("any f", function(REAL, REAL))


def may_be_meant(reading: Reading, known: Knowledge) -> bool:
    """A p that the paper gives by a formula, or calls unnormalised, is not taken for the mass function of X."""
    if reading.choice != UNNAMED_MASSES:
        return True
    letters = {symbol.value[0] for symbol in reading.term.free if symbol.value[1:3] == "_{"} & set("pqPQ")
    is_defined = any(said.role == "defined" and said.subject <= letters for said in known.in_force(letters))
    return not is_defined and all(
        trait.detail != "no total" for one in letters for trait, _ in known.traits.get(one, ())
    )


def of_values(claim: Term, log_base: int | None) -> Iterator[GeneralFact]:
    """Where x runs over all the values of X, the events X = x split the outcomes."""
    found: dict[GeneralFact, None] = {}
    for node, outer in subterms(claim):
        if node.op != "integral" or node.args[1].sort != RANGE:
            continue
        index, span, body = unbind(node)
        for mean in dict.fromkeys(part for part in body.walk() if part.op == "integral" and part.args[1] is CHANCE):
            for statement, pair in _totals(mean, index, span):
                inner = statement.free - claim.free - {*outer}
                source = CONVENTION if _is_everything(*pair) else ADDED
                found[GeneralFact(PaperFact(statement, source, source != ADDED), frozenset({*outer, *inner}))] = None
        for mean in (part for part in body.walk() if part.op == "integral" and part.args[1].sort != RANGE):
            found |= dict.fromkeys(_over_counts(mean, index, span, frozenset(outer)))
        found |= dict.fromkeys(_entropy(node, claim, log_base))
    return iter(found)


def _cases(mean: Term) -> tuple[Term, list[Term], Term]:
    """The outcome, the events and the Y of E[Y; events]."""
    outcome, _, body = unbind(mean)
    is_restricted = body.op == "ite" and body.args[2] == ZERO
    return (outcome, conjuncts(body.args[0]), body.args[1]) if is_restricted else (outcome, [], body)


def _totals(mean: Term, index: Term, span: Term) -> Iterator[tuple[Term, tuple[Term, Term]]]:
    """What the mean adds up to, if the index stands only for the value of one variable. Each comes with these two."""
    outcome, events, quantity = _cases(mean)
    own = [event for event in events if index in event.free]
    if len(own) != 1 or index in quantity.free or (pair := enumerated(own[0], index, span)) is None:
        return
    (variable, value), others = pair, [event for event in events if event is not own[0]]
    if outcome not in variable.free or outcome in value.free:
        return

    def restricted(term: Term) -> Term:
        body = term if not others else indicator(conj(*others)) if term == ONE else ite(conj(*others), term, 0)
        return ONE if body == ONE else integral(outcome, CHANCE, body)

    yield eq(integral(index, span, mean), restricted(quantity)), pair
    if quantity == ONE:
        yield eq(restricted(_ANY(variable)), integral(index, span, _ANY(value) * mean)), pair


def _over_counts(mean: Term, index: Term, span: Term, outer: frozenset[Term]) -> Iterator[GeneralFact]:
    """A sum of Pr(X = k) from 0 to n or to ∞ gives the means of X, if those are all its values."""
    outcome, events, quantity = _cases(mean)
    low, *high = span.args
    if quantity != ONE or len(events) != 1 or events[0].op != "eq" or low != ZERO or any(end.args for end in high):
        return
    variable, value = events[0].args
    if value is index and outcome in variable.free and index not in variable.free | mean.args[1].free:
        values = f"{text(variable)} is one of 0, 1, …{''.join(f', {text(end)}' for end in high)}"
        means = eq(integral(outcome, mean.args[1], _ANY(variable)), integral(index, span, _ANY(index) * mean))
        for statement in (means, eq(integral(index, span, mean), 1)):
            yield GeneralFact(PaperFact(statement, CONVENTION, provisos=(values,)), outer | {_ANY})


def of_listed_values(laws: Iterable[GeneralFact], known: Knowledge) -> Iterator[GeneralFact]:
    """The means of X, from Pr(X = a) = p and Pr(X = b) = 1 − p. Of Pr(X = 1) = p alone, the other value may be 0."""
    chances: dict[tuple[Term, Term], dict[Term, tuple[Term, GeneralFact]]] = {}
    for law in laws:
        core = unquantified(law.fact.statement)
        if core.op == "eq" and core.args[0].op == "integral" and core.args[0].args[1] is CHANCE:
            (outcome, events, quantity), chance = _cases(core.args[0]), core.args[1]
            is_value = quantity == ONE and len(events) == 1 and events[0].op == "eq" and not events[0].args[1].free
            if is_value and events[0].args[0].op == "app" and CHANCE not in chance.free:
                variable, value = events[0].args
                chances.setdefault((outcome, variable), {}).setdefault(value, (chance, law))
    for (outcome, variable), own in chances.items():
        masses = {value: chance for value, (chance, _) in own.items()}
        sources = [law for _, law in own.values()]
        fact = sources[0].fact._replace(firm=False)
        is_described = letter_of(variable.args[0]) in known.letters_that_are("sign", "signed", "integer")
        if masses.keys() == {ONE} and masses[ONE] != ONE and not is_described:
            masses[ZERO] = 1 - masses[ONE]
            fact = fact._replace(provisos=(*fact.provisos, f"{text(variable)} is 0 or 1"))
        is_together = len({law.fact.source for law in sources}) == 1
        if is_together and literal(Algebra().polynomial(add(*masses.values()))) == 1:
            mean = add(*(chance * _ANY(value) for value, chance in masses.items()))
            statement = eq(integral(outcome, CHANCE, _ANY(variable)), mean)
            general = sources[0].holes | (statement.free - fact.statement.free)
            yield GeneralFact(fact._replace(statement=statement), general)


def _is_everything(variable: Term, value: Term) -> bool:
    """A sum with no set, or over 𝒳 for X. Any other set may be a part."""
    return value.op == "var" or is_whole_space(str(value.args[1].value), letter_of(variable.args[0]))


def _entropy(node: Term, claim: Term, log_base: int | None) -> Iterator[GeneralFact]:
    """H(X, Y) is a sum over the values of both, if the claim has that entropy and such a sum."""
    sums, body = [], node
    while body.op == "integral" and body.args[1].sort == RANGE:
        index, span, body = unbind(body)
        sums.append((index, span))
    for mass in dict.fromkeys(part for part in body.walk() if part.op == "integral" and part.args[1] is CHANCE):
        outcome, events, quantity = _cases(mass)
        pairs = [pair for one in sums for event in events if (pair := enumerated(event, *one))]
        is_joint = len(pairs) == len(events) == len(sums) and all(index in mass.free for index, _ in sums)
        if quantity != ONE or not is_joint or any(variable.args[1:] != (outcome,) for variable, _ in pairs):
            continue
        entropy = var(f"H({', '.join(sorted(letter_of(variable.args[0]) for variable, _ in pairs))})")
        if entropy in claim.free:
            total = mass * (log(mass) / log(log_base) if log_base else log(mass))
            for index, span in reversed(sums):
                total = integral(index, span, total)
            is_sure = all(_is_everything(*pair) for pair in pairs)
            yield GeneralFact(PaperFact(eq(entropy, -total), CONVENTION if is_sure else ADDED, is_sure))
