"""What a paper says in general, at the arguments that a step has: a lemma, an update rule, a definition."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

from symbounds import kernel
from symbounds.errors import SortError
from symbounds.matching import Lemma, Match, normal, replace, subterms
from symbounds.matching.instances import filled
from symbounds.review.context.setting import NOTATION, PaperFact
from symbounds.review.evidence.floats import compiled, spend
from symbounds.review.reading import COORDINATE
from symbounds.review.reading.optima import stationary_point
from symbounds.review.reading.symbols import VECTOR
from symbounds.rewriting.parts import mapped_as_printed, unquantified
from symbounds.terms import (
    INT,
    RANGE,
    REAL,
    ScopeError,
    Term,
    conj,
    conjuncts,
    defined,
    eq,
    event_of,
    floor,
    forall,
    integral,
    is_function,
    is_numeric,
    opened,
    ordered,
    sequence,
    substitute,
    unbind,
    var,
)
from symbounds.terms.caching import cached_property

_MOST_MATCHES = 24
_COST_OF_MATCH = 150
_MOST_FORMS = 12
_MOST_REWRITES = 4
_GROWTH = 6
_SUMMED_FIT = 2
_UNKNOWN = ("app", "integral", "maximum", "density", "index")


class Use(NamedTuple):
    """`guards` are the conditions that it asks of the step's own symbols. `fit` grows with what it shares with it."""

    fact: PaperFact
    guards: tuple[Term, ...]
    fit: float


class RewrittenClaim(NamedTuple):
    """A claim with one side of an equation put for the other, and the instances of the equation that were used."""

    claim: Term
    facts: tuple[PaperFact, ...]


@dataclass(frozen=True)
class GeneralFact:
    """The fact's statement holds for all values of the `holes`, and of the variables of its leading quantifiers."""

    fact: PaperFact
    holes: frozenset[Term] = frozenset()

    @cached_property
    def _opened(self) -> tuple[frozenset[Term], tuple[Term, ...], Term]:
        holes, guards, core = set(self.holes), list[Term](), self.fact.statement
        while core.op in ("forall", "implies"):
            if core.op == "forall":
                variable, core = opened(core)
                holes.add(variable)
            else:
                guards, core = guards + conjuncts(core.args[0]), core.args[1]
        for hole in ordered(holes):
            if hole.sort == VECTOR:  # Written by its coordinates, it would match no other vector.
                spelt_out = sequence(COORDINATE, hole[COORDINATE])
                core, *guards = (replace(part, spelt_out, hole) for part in (core, *guards))
            # The step's own index may not be known to be an integer. Of an argument, that has to be asked.
            is_subscript = any(hole in node.free for node in core.walk() if _is_subscripted(node))
            is_granted = is_subscript and (core.op == "eq" or not self.fact.firm)
            is_asked = core.op != "eq" and all(node.op == "app" for node in core.walk() if hole in node.args)
            if hole.sort == INT and hole is not COORDINATE and (is_granted or is_asked):
                with suppress(SortError):
                    real = var(f"{hole.value} real")
                    core, *guards = (filled(part, {hole: real}, frozenset(), _name) for part in (core, *guards))
                    holes, guards = holes - {hole} | {real}, guards + [eq(real, floor(real))] * (not is_granted)
        return frozenset(holes), tuple(guards), core

    @cached_property
    def _triggers(self) -> list[Term]:
        """Its unknown quantities, outermost first. A variable that is bound round one is a hole in it."""
        holes, _, core = self._opened
        found = (
            substitute(part, {variable: var(f"{variable.value} bound", variable.sort) for variable in bound})
            for part, bound in subterms(core)
            if part.op in _UNKNOWN and not (part.op == "app" and part.args[0] in holes)
        )
        parts = list(dict.fromkeys(found))
        named = [
            part for part in parts if any(s.sort.parts and s in self.fact.statement.free - holes for s in part.free)
        ]
        unseen = (holes & core.free).difference(*(part.free for part in named or parts))
        sides = [side for side in core.args if side.args and is_numeric(side.sort) and not unseen.isdisjoint(side.free)]
        return [*(named or parts), *sides]

    @cached_property
    def _start(self) -> Match:
        holes, guards, core = self._opened
        whole = conj(*guards, core, *(defined(part) for part in self._triggers if is_numeric(part.sort)))
        rigid = self.fact.statement.free - holes - self.holes
        form = Lemma.from_theorem("", "", kernel.assume(whole)).form()
        return Match(form, {symbol: symbol for symbol in rigid})

    def _matches(self, start: Match, pattern: Term, claim: Term) -> Iterator[tuple[Match, Term, tuple[Term, ...]]]:
        """Each with the part of the claim, and the variables that the claim binds round that part."""
        rigid = self._start.values.keys()
        for part, bound in _parts(claim).get(_head(pattern), ()):
            if rigid.isdisjoint(bound) and (pattern.free & rigid) <= part.free:
                spend(_COST_OF_MATCH)
                seeds = _with_indices_of(part, start, pattern)
                for match in islice((one for seed in seeds for one in seed.extended(pattern, _unlabelled(part))), 2):
                    yield match.beside(part), part, bound

    def instances(self, claim: Term) -> list[Use]:
        """The best fitting first."""
        if claim not in self._found:
            self._found[claim] = sorted(self._instances(claim), key=lambda instance: -instance.fit)
        return self._found[claim]

    @cached_property
    def _found(self) -> dict[Term, list[Use]]:
        return {}

    def _instances(self, claim: Term) -> Iterator[Use]:
        """Those in which as many of its quantities as can be are the claim's. A hole that is left keeps its letter."""
        holes, guards, core = self._opened
        states: list[tuple[Match, tuple[Term, ...]]] = [(self._start, ())]
        for trigger in self._triggers:
            for match, bound in list(states) if not holes.isdisjoint(trigger.free) else ():
                if not match.missing.isdisjoint(trigger.free & holes) and len(states) < _MOST_MATCHES:
                    found = self._matches(match, trigger, claim)
                    states += [(more, (*bound, *inner)) for more, _, inner in islice(found, 6)]
        for match, bound in states[len(states) > 1 :]:
            with suppress(SortError, ScopeError):
                match = self._with_best_value(self._with_own_letters(match, claim), claim)
                own = _as_written(match.at(core), claim)
                conditions = [match.at(guard) for guard in guards]
                conditions = [one for one in conditions if not (is_integrality(one) and one.args[0].sort == INT)]
                points = [match.values[hole] for hole in holes if hole in match.values and hole.sort.kind == "function"]
                is_degenerate = len(set(points)) < len(points)
                is_repeated = own == claim == core and self.fact.source != NOTATION
                if (
                    (fit := _fit(forall(ordered(own.free.intersection(bound)), own), claim)) > 0
                    and not is_idle(own)
                    and not (is_repeated or is_degenerate)
                ):
                    whole = conj(*conditions) >> own if conditions else own
                    general = ordered(whole.free & {*bound, *(match.missing & holes - claim.free)})
                    plain = tuple(forall([v for v in general if v in one.free], one) for one in conditions)
                    if all(variable.sort.kind != "function" for variable in general):
                        yield Use(self.fact._replace(statement=forall(general, whole)), plain, fit)
                        yield from (
                            Use(self.fact._replace(statement=one), (), fit + _SUMMED_FIT)
                            for one in _summed(whole, general, claim)
                            if [match.values.get(hole) for hole in holes] == [*general]
                        )

    def _with_best_value(self, match: Match, claim: Term) -> Match:
        """A bound for every λ, where the step has no λ, is taken at the best one."""
        holes, _, core = self._opened
        free = [hole for hole in match.missing & holes & core.free if hole.sort == REAL and hole not in claim.free]
        if len(free) == 1 and core.op in ("le", "lt"):
            low, high = (match.at(side) for side in core.args)
            if (best := stationary_point(high - low, free[0])) is not None:
                return changed(match, values={**match.values, free[0]: best})
        return match

    def _with_own_letters(self, match: Match, claim: Term) -> Match:
        letters = {f"{symbol.value} real": symbol for symbol in claim.free if is_numeric(symbol.sort)}
        own = {hole: letters[hole.value] for hole in match.missing if hole.value in letters}
        return changed(match, values={**match.values, **own}) if own else match

    def rewritings(self, claim: Term) -> Iterator[RewrittenClaim]:
        """For an equation with no condition: at every place where a side stands, and then at each alone."""
        holes, guards, core = self._opened
        if guards or core.op != "eq":
            return
        for old, new in (core.args, core.args[::-1]):
            is_formula = not holes.isdisjoint(old.free) and not any(part.op in _UNKNOWN for part in old.walk())
            if old.op == "num" or is_formula or not (new.free & holes) <= old.free:
                continue
            changes = {}
            for match, part, bound in islice(self._matches(self._start, old, claim), 8):
                with suppress(SortError, ScopeError):
                    value = _as_written(match.at(new), claim)
                    is_backwards = any(v.op == "add" and v not in part.walk() for v in match.values.values())
                    if is_backwards and quantities(value) - quantities(claim):
                        continue  # By w_{t+1} = w_t − g_t, each w_t could be unrolled for ever.
                    if normal(value) != normal(part) and (value.free & _bound_in(claim)) <= part.free | claim.free:
                        changes[part] = value, bound
            for chosen in (changes, *({part: changes[part]} for part in changes if len(changes) > 1)):
                with suppress(SortError):
                    if (new_claim := _replaced(claim, {part: value for part, (value, _) in chosen.items()})) != claim:
                        used = (forall(bound, Term("eq", (part, value))) for part, (value, bound) in chosen.items())
                        yield RewrittenClaim(new_claim, tuple(self.fact._replace(statement=one) for one in used))


def _with_indices_of(part: Term, start: Match, pattern: Term) -> list[Match]:
    """The matcher cannot find both g and i in g(Xᵢ). So each index that X has in the part is put for i first."""
    holes = start.missing & pattern.free
    calls = (node for node in pattern.walk() if node.op == "app" and node.args[0] in holes)
    for member in (inner for call in calls for inner in call.args[1:] if inner.op == "app"):
        if (index := member.args[1]) in holes and index.sort == REAL and member.args[0] not in holes:
            own = (node.args[1] for node in part.walk() if node.op == "app" and node.args[0] is member.args[0])
            values = dict.fromkeys(value for value in own if value.free <= part.free)
            return [changed(start, values={**start.values, index: value}) for value in values]
    return [start]


def _summed(statement: Term, general: Sequence[Term], claim: Term) -> Iterator[Term]:
    """A fact about each term of a sum that only one side has, added up. Its other terms may telescope."""
    if len(general) == 1 and statement.op in ("le", "eq"):
        sums = (
            [unbind(node) for node in side.walk() if node.op == "integral"] for side in (claim.args[0], claim.args[-1])
        )
        left, right = ({span for index, span, _ in own if index is general[0] and span.sort == RANGE} for own in sums)
        for span in ordered(span for span in left ^ right if span.free <= claim.free):
            yield Term(statement.op, tuple(integral(general[0], span, side) for side in statement.args))


def _unlabelled(node: Term) -> Term:
    """A label such as that of a vector's coordinate takes only integers, and a hole may take any number."""
    return Term(node.op, tuple(map(_unlabelled, node.args)), node.value, node.flipped) if node.args else node


def _is_subscripted(node: Term) -> bool:
    return node.op == "app" and str(node.args[0].value).endswith(("_", "^"))


def is_integrality(statement: Term) -> bool:
    return statement.op == "eq" and statement.args[1].op == "floor" and statement.args[1].args == statement.args[:1]


def _name(variable: Term) -> str:
    return str(variable.value)


def _replaced(node: Term, values: dict[Term, Term]) -> Term:
    """A new value may not have a free variable that is bound where it goes, unless the old one had it too."""
    for old, new in values.items():
        captured = (new.free - old.free) & _bound_in(node)
        if any(old == part and captured.intersection(binders) for part, binders in _places(node)):
            return node
    for old, new in values.items():
        node = replace(node, old, new, under_binders=True)
    return node


def _places(node: Term, binders: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    yield node, binders
    for part in node.args[-1:] if node.op == "lam" else node.args:
        yield from _places(part, (*binders, *node.args[:-1]) if node.op == "lam" else binders)


@lru_cache(maxsize=256)
def _bound_in(claim: Term) -> frozenset[Term]:
    return frozenset(variable for node in claim.walk() if node.op == "lam" for variable in node.args[:-1])


def _head(node: Term) -> Hashable:
    return node.args[0] if node.op == "app" else node if node.op == "var" else node.op


def _parts(claim: Term) -> dict[Hashable, list[tuple[Term, tuple[Term, ...]]]]:
    return _parts_by_head(id(claim), claim)


@lru_cache(maxsize=64)
def _parts_by_head(identity: int, claim: Term) -> dict[Hashable, list[tuple[Term, tuple[Term, ...]]]]:
    """Keyed on identity too, as claims are equal whatever their bound variables are called."""
    found: dict[Hashable, list[tuple[Term, tuple[Term, ...]]]] = {}
    for part, bound in subterms(claim):
        if not is_function(part.sort) and part.free and part not in bound:
            found.setdefault(_head(part), []).append((part, bound))
    return found


def _as_written(node: Term, claim: Term) -> Term:
    """With the claim's own spelling of each quantity that it has too: x_s, for x_{s − 1 + 1}."""
    if node.op in _UNKNOWN:
        for part, _ in _parts(claim).get(_head(node), ()):
            if part.sort == node.sort and normal(part) == normal(node):
                return part
    return mapped_as_printed(node, lambda part: part if part.op == "var" else _as_written(part, claim))


@lru_cache(maxsize=1024)
def quantities(node: Term) -> frozenset[Term]:
    """Its letters and its values of unknown functions, whatever the bound variables in them are called."""
    found = set[Term]()
    for part, bound in subterms(node):
        if part.op == "app" or (part.op == "var" and not bound and is_numeric(part.sort)):
            found.add(normal(substitute(part, {variable: var("bound", variable.sort) for variable in bound})))
    return frozenset(found)


def distance(claim: Term) -> int:
    """The number of quantities that only one side has."""
    return len(quantities(claim.args[0]) ^ quantities(claim.args[-1]))


def _unknowns(node: Term) -> frozenset[Hashable]:
    """Not the finite sums, as a fact about their terms is as good as one about them."""
    whole = (
        part
        for part, _ in subterms(node)
        if part.op == "maximum" or (part.op == "integral" and part.args[1].sort != RANGE)
    )
    return quantities(node) | set(map(normal, whole))


def _fit(statement: Term, claim: Term) -> float:
    """It grows with the share of the sides' difference that it speaks of, and falls with what it brings in."""
    own, (left, right) = _unknowns(statement), map(_unknowns, (claim.args[0], claim.args[-1]))
    known = own & (left | right)
    covered = len(own & (left ^ right)) / len(left ^ right) if left != right else 1 / 2
    return (2 + 8 * covered) * (len(known) / len(own)) ** 2 if known else 0


def is_idle(statement: Term) -> bool:
    """Whether its two sides are the same."""
    statement = unquantified(statement)
    return statement.op in ("le", "eq") and normal(statement.args[0]) == normal(statement.args[1])


def forms(claim: Term, laws: Sequence[GeneralFact]) -> Iterator[RewrittenClaim]:
    """The claim, and then its other forms, those whose sides have most in common first."""
    order, seen, largest = count(), {normal(claim)}, _GROWTH * compiled(claim).size + 60
    queue = [(0.0, next(order), RewrittenClaim(claim, ()), 0)]
    for _ in range(_MOST_FORMS):
        if not queue:
            return
        _, _, form, depth = heappop(queue)
        yield form
        for law in laws if depth < _MOST_REWRITES else ():
            for other, facts in law.rewritings(form.claim):
                is_near = distance(other) <= min(distance(claim) + 2, distance(form.claim) + 2 - depth)
                if normal(other) not in seen and is_near and (size := compiled(other).size) <= largest:
                    seen.add(normal(other))
                    cost = distance(other) + (depth + (not law.fact.firm)) / 2 + size / largest
                    heappush(queue, (cost, next(order), RewrittenClaim(other, form.facts + facts), depth + 1))


def _with_opposite_events(claim: Term) -> list[Term]:
    """A tail bound on Pr(X ≥ t) or Pr(X > t) is what shows that Pr(X ≤ t) is large."""
    large = claim.args[-1]
    event = event_of(unbind(large)[2]) if claim.op in ("le", "lt") and large.op == "integral" else None
    if event is None or event.op not in ("le", "lt"):
        return []
    return [replace(claim, event, Term(op, event.args[::-1]), under_binders=True) for op in ("le", "lt")]


def best_instances(laws: Iterable[GeneralFact], claim: Term, most: int) -> list[Use]:
    """The earlier of two laws is the likelier to be meant."""
    found: dict[Term, tuple[float, Use]] = {}
    opposites = _with_opposite_events(claim)
    for age, law in enumerate(laws):
        own = law.instances(claim)[:4] + [one for other in opposites for one in law.instances(other)[:1]]
        for rank, instance in enumerate(sorted(own, key=lambda one: -one.fit)):
            found.setdefault(
                instance.fact.statement, (instance.fit + instance.fact.firm - age / 10 - rank / 4, instance)
            )
    # A fact that is at hand outright is not wanted under a condition as well.
    kept = (entry for one, entry in found.items() if not (one.op == "implies" and one.args[1] in found))
    return [instance for _, instance in sorted(kept, key=lambda entry: -entry[0])[:most]]
