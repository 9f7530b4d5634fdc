"""Martingales and stopping times. The outcome ω becomes the path of a process, which makes the filtration."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from symbounds.notation.printing import spell
from symbounds.notation.symbolic import processes as notions
from symbounds.notation.symbolic.boundary import to_sympy, to_term
from symbounds.notation.symbolic.distributions import Measure
from symbounds.notation.symbolic.processes_terms import conditional_mean, has_stopped
from symbounds.review.context.chance_words import (
    BOUNDED,
    DIFFERENCES,
    MARTINGALES,
    RANDOM_TIME,
    STOPPING_TIME,
    UPPER_INDEX,
)
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.knowledge import letters_of
from symbounds.review.context.setting import CONVENTION, PaperFact, StepContext, definitions_in
from symbounds.review.evidence.worlds import is_indexed, is_random
from symbounds.review.proving import GLANCE, prove
from symbounds.review.reading import CHANCE, OUTCOME, letter_of
from symbounds.review.restatement import Restatement
from symbounds.review.restating.martingale_theorems import PATH, TIME, Family, theorems_for
from symbounds.review.restating.words import in_words
from symbounds.rewriting import parts
from symbounds.terms import (
    INT,
    REAL,
    TRUE,
    Respacing,
    Term,
    conj,
    eq,
    floor,
    forall,
    function,
    integral,
    ite,
    lam,
    measure_on,
    ordered,
    process,
    substitute,
    unbind,
    var,
)

_ANY_STEP = var("K", function(INT, PATH.sort, measure_on(REAL)))(TIME, PATH)
_SAME_STEP, _OF_DRAW = var("one draw", measure_on(REAL)), var("of the draw", function(REAL, REAL))
_START, _DRAW = var("omega_0"), var("a draw")
_ONE_FILTRATION = "time is discrete, there is one filtration, and nothing is known at time 0"
_INDEPENDENT = "independent of the past"


def _are_differences(value: Any, law: Measure) -> Any:
    fair = eq(conditional_mean(law.term, TIME, PATH, to_term(value)), 0)
    return notions.Adapted(value, law) & notions.AtEachTime(to_sympy(fair), law)


_MEANINGS: dict[str, Callable[[Any, Measure], Any]] = {
    "martingale": notions.Martingale,
    "supermartingale": notions.Supermartingale,
    "submartingale": notions.Submartingale,
    DIFFERENCES: _are_differences,
    STOPPING_TIME: notions.StoppingTime,
}


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    """For a step with a letter that is said to be a martingale or the like, or a stopping time."""
    words = {symbol: own for symbol in ordered(claim.free) if is_random(symbol) and (own := words_for(symbol, known))}
    steady = letters_of(symbol for symbol in claim.free if not is_random(symbol))
    if not words or CHANCE not in claim.free or steady & known.letters_that_are("depends"):
        return None
    times = [symbol for symbol, own in words.items() if STOPPING_TIME in own]
    sample, source = next(_samples(claim, known), (None, "")) if times else (None, "")
    law = process(TIME, PATH, _ANY_STEP if sample is None else _SAME_STEP, _START)
    on_paths = partial(_on_paths, law=law, times=[*times, *_fixed_times(claim, words)], sample=sample)
    families, meanings = list[Family](), dict[PaperFact, Term]()
    for symbol, own in words.items():
        for word, place in own.items():
            values = [on_paths(value) for value in _values_of(symbol, claim)]
            families += (Family(value, word) for value in values)
            fact = in_words(f"{spell(letter_of(symbol)).text} is a {word}", place)
            meanings[fact] = conj(*(_meaning(word, value, law) for value in values))
    tacit = [in_words(_ONE_FILTRATION, CONVENTION, True)]
    if sample is not None:
        families.append(Family(_OF_DRAW(PATH[TIME]), _INDEPENDENT))
        tacit.append(in_words(f"each {spell(letter_of(sample)).text} has one law, and is {_INDEPENDENT}", source))
    meant = {fact.statement: meaning for fact, meaning in meanings.items()}

    def translated(statement: Term) -> Term:
        return meant[statement] if statement in meant else on_paths(statement)

    kept = {symbol: meaning for symbol, meaning in setting.meanings.items() if symbol not in words}
    setting = setting.given(*meanings, *tacit, *_bounds(words, known), *_signs(words, claim, setting))
    setting = replace(setting, meanings=kept, signed=setting.signed.union(words))
    facts = [translated(setting.unfolded(fact.statement)) for fact in setting.facts]
    uses, assumed = partial(theorems_for, law, families, facts), frozenset(fact.statement for fact in tacit)
    return replace(setting, restatement=Restatement(translated, uses, assumed, lacks=_lacking(claim, words)))


def words_for(symbol: Term, known: Gatherer) -> dict[str, str]:
    """Each with the place where it is said."""
    wanted = MARTINGALES if "_" in symbol.value[len(letter_of(symbol)) :] else (STOPPING_TIME, BOUNDED, RANDOM_TIME)
    names = {word + UPPER_INDEX * (UPPER_INDEX in symbol.value): word for word in wanted}
    heard = ((trait.detail.partition(":")[0], said) for trait, said in known.traits.get(letter_of(symbol), ()))
    return {names[word]: str(said.place) for word, said in heard if word in names}


def _lacking(claim: Term, words: Mapping[Term, Collection[str]]) -> str:
    """For the mean of a martingale at a random time."""
    values = (unbind(node)[2] for node in claim.walk() if node.op == "integral" and node.args[1] is CHANCE)
    for martingale, time, *_ in (value.args for value in values if value.op == "app" and value.args[0] in words):
        if time.op == "app" and is_random(stop := time.args[0]):
            name, own = (spell(letter_of(symbol)).text for symbol in (stop, martingale))
            if STOPPING_TIME not in words.get(stop, ()):
                return f"Optional stopping needs {name} to be a stopping time, which the paper does not say."
            if BOUNDED not in words[stop]:
                return f"No proof was found. Optional stopping needs a bound on {name} or on {own}."
    return ""


def _samples(claim: Term, known: Gatherer) -> Iterator[tuple[Term, str]]:
    for symbol in ordered(claim.free):
        places = {trait.kind: str(said.place) for trait, said in known.traits.get(letter_of(symbol), ())}
        is_family = is_random(symbol) and is_indexed(symbol) and len(symbol.sort.parts) == 3
        if is_family and {"independent", "identical"} <= places.keys() and not words_for(symbol, known):
            yield symbol, places["identical"]


def _values_of(symbol: Term, claim: Term) -> list[Term]:
    """M_t(λ) at any time t, for each fixed λ that the claim has it at. A stopping time has just the outcome."""
    if len(symbol.sort.parts) == 2:
        return [symbol(OUTCOME)]
    others = (node.args[2:-1] for node in claim.walk() if node.op == "app" and node.args[0] is symbol)
    fixed = (own for own in others if all(one.op == "var" and one in claim.free - {OUTCOME} for one in own))
    return [symbol(TIME, *own, OUTCOME) for own in dict.fromkeys(fixed)]


def _fixed_times(claim: Term, processes: Collection[Term]) -> list[Term]:
    """The n of M_n, M_{n+1} and M_{τ∧n}, which the reader may not have taken for an integer."""
    times = [node.args[1] for node in claim.walk() if node.op == "app" and node.args[0] in processes]
    letters = (part for time in times for part in (time.args if time.op in ("min", "add") else (time,)))
    return ordered({letter for letter in letters if letter.sort == REAL and letter in claim.free})


def _meaning(word: str, value: Term, law: Term) -> Term:
    if word == RANDOM_TIME:
        return TRUE
    if word == BOUNDED:
        bound = var(f"bound of {value.args[0].value}", INT)
        return (bound >= 0) & forall(PATH, value <= bound)
    return to_term(_MEANINGS[word](to_sympy(value), Measure(((PATH, law),), {})))


def _bounds(symbols: Collection[Term], known: Gatherer) -> Iterator[PaperFact]:
    """What is assumed of these alone, such as τ ≤ N, with letters that the step need not have."""
    for fact in known.firm_facts(symbols):
        random = {one for one in fact.statement.free if is_random(one)}
        if random and random.issubset(symbols) and not definitions_in(fact.statement):
            yield fact


def _signs(symbols: Collection[Term], claim: Term, setting: StepContext) -> Iterator[PaperFact]:
    """That a process is not negative, where its definition shows this."""
    for symbol in (symbol for symbol in symbols if symbol in setting.meanings):
        for value in _values_of(symbol, claim):
            statement = forall(ordered(value.free & {TIME, OUTCOME}), value >= 0)
            if (proof := prove(statement, setting, (), GLANCE)) and all(fact.firm for fact in proof.setting.stated):
                yield PaperFact(statement, setting.meanings[symbol].fact.source)


def _on_paths(statement: Term, law: Term, times: Collection[Term], sample: Term | None) -> Term:
    """The `times` are integers, and the members of the `sample` are one function of the draws."""
    moved = Respacing({OUTCOME.sort: PATH.sort})
    values = {moved.term(CHANCE): law}
    for time in map(moved.term, times):
        is_fixed = time.sort == REAL
        values[time] = var(time.value, INT) if is_fixed else lam(PATH, var(time.value, function(PATH.sort, INT))(PATH))
    if sample is not None:
        values[moved.term(sample)] = lam(index := var("i"), PATH, _OF_DRAW(PATH[floor(index)]))
    return _in_usual_forms(substitute(moved.term(statement), values))


def _in_usual_forms(node: Term) -> Term:
    """As the library has them: M at τ ∧ n by cases, and the mean of one member of a sample under its own law."""
    node = parts.mapped_as_printed(node, _in_usual_forms)
    match node:
        case Term(op="integral", args=(_, Term(op="process", args=(step, _)))) if step.args[-1] is _SAME_STEP:
            path, _, body = unbind(node)
            members = {part for part in body.walk() if part.op == "index" and part.free <= node.free | {path}}
            if len(members) == 1 and path not in (of_one := parts.replace(body, min(members), _DRAW)).free:
                return integral(_DRAW, _SAME_STEP, of_one)
        case Term(op="floor", args=(time,)) if time.sort == INT:
            return time
        case Term(op="app", args=(name, Term(op="min", args=pair), *rest)) if len(pair) == 2:
            stop, horizon = sorted(pair, key=lambda time: time.op != "app")
            if stop.sort == horizon.sort == INT and stop.op == "app":
                return ite(has_stopped(stop, horizon), name(stop, *rest), name(horizon, *rest))
    return node
