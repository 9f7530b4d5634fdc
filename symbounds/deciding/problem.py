"""A claim and its givens as terms, from text or from sympy."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symbounds.errors import InputError
from symbounds.notation.grammar import check_size, in_time, parse_claims, parse_name
from symbounds.terms import INT, PROP, REAL, Term, ordered, substitute, var

MAX_GIVENS = 1000


@dataclass(frozen=True)
class Question:
    claim: Term
    givens: tuple[Term, ...]
    declared: frozenset[str]

    @property
    def variables(self) -> list[Term]:
        return ordered(self.claim.free.union(*(given.free for given in self.givens)))

    def doubts(self) -> Iterator[str]:
        """Likely slips in the input, which are worth naming when a claim is not proved."""
        names = {variable.value for variable in self.variables}
        if "e" in names:
            yield "e is a variable here: write exp(1) for Euler's number, and exp(x) for its powers"
        for word in sorted(name for name in names if len(name) > 1 and set(name) <= names):
            yield f"{word} is one variable here: for a product write {'*'.join(word)}"
        if unused := sorted(self.declared - names):
            yield f"declared an integer but not used: {', '.join(unused)}"
        linked, rest = set(self.claim.free), list(self.givens)
        while touching := [given for given in rest if not linked.isdisjoint(given.free)]:
            rest = [given for given in rest if linked.isdisjoint(given.free)]
            linked.update(*(given.free for given in touching))
        if stray := [variable.value for variable in self.variables if variable not in linked]:
            yield f"in the givens but not linked to the claim, so perhaps misspelt: {', '.join(stray)}"


def read_problem(claim: object, given: object, integers: object, deadline: float) -> Question:
    givens = _several(given)
    if len(givens) > MAX_GIVENS:
        raise InputError(f"there are {len(givens)} givens, and the limit is {MAX_GIVENS}")
    sources = {"claim": claim} | {f"given {number}": source for number, source in enumerate(givens, 1)}
    texts = {place: source for place, source in sources.items() if isinstance(source, str)}
    names = [_integer_name(name) for name in _several(integers)]
    declared = frozenset(map(parse_name, names))
    if len(texts) == len(sources):
        terms = parse_claims(texts, names, deadline)
    else:
        terms = _with_sympy(sources, texts, {*names, *declared}, deadline)
    return Question(terms.pop("claim"), tuple(terms.values()), declared)


def _several(items: object) -> list[object]:
    """One text or expression stands for a list of one."""
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str | bytes) else [items]


def _integer_name(item: object) -> str:
    name = item if isinstance(item, str) else getattr(item, "name", None)
    if not isinstance(name, str):
        raise InputError(f"an integer is declared by its name or its Symbol, not by a {type(item).__name__}")
    return name


def _with_sympy(
    sources: dict[str, object], texts: dict[str, str], integers: set[str], deadline: float
) -> dict[str, Term]:
    from symbounds.notation.symbolic import Reader

    reader = Reader()
    terms: dict[str, Term] = {}
    expressions = {place: source for place, source in sources.items() if place not in texts}
    for place, expression in in_time(expressions.items(), deadline):
        try:
            terms[place] = reader.read(expression)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        except RecursionError:
            raise InputError(f"{place}: the expression is nested too deeply") from None
        if terms[place].sort != PROP:
            raise InputError(f"{place}: this is not a relation: compare two sides with <=, <, >=, >, Eq or Ne")
        check_size(terms[place], place)
    assumed = dict.fromkeys(fact for term in terms.values() for fact in reader.assumptions(term))
    symbols = ordered(frozenset().union(*(term.free for term in terms.values())))
    whole = integers | {symbol.value for symbol in symbols if symbol.sort == INT}
    terms |= parse_claims(texts, [name for name in whole if _as_typed(name) == name], deadline)
    in_text = {variable.value for place in texts for variable in terms[place].free}
    for name in (symbol.value for symbol in symbols):
        if (typed := _as_typed(name)) != name and typed in in_text:
            raise InputError(f"the Symbol '{name}' is called '{typed}' in text: give the Symbol that name")
    narrowed = {var(name, REAL): var(name, INT) for name in whole}
    statements = {place: terms[place] for place in sources} | {f"assumed {k}": a for k, a in enumerate(assumed)}
    return {place: substitute(statement, narrowed) for place, statement in statements.items()}


def _as_typed(name: str) -> str | None:
    try:
        return parse_name(name)
    except InputError:
        return None
