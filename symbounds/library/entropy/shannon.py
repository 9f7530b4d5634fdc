"""Shannon's inequalities. An entropy is that of a relation: two outcomes are alike if the values agree on them."""

from symbounds.library.entropy.arbitrary import *
from symbounds.library.sums import term_below_sum
from symbounds.notation.symbolic.entropy import Entropy, copied
from symbounds.notation.symbolic.processes import variable_about
from symbounds.tactics import shannon  # noqa: F401  (The search uses these theorems through it.)

ENTROPIES = "it needs entropies under one law, as made by Entropy"
_c = Symbol("c", real=True)


def _copies(law: Any) -> list[Any]:
    """The law, and three more that draw other variables."""
    laws = [law]
    for _ in range(3):
        laws.append(Measure(copied(law.draws, *(variable for each in laws for variable, _ in each.draws)), law.table))
    return laws


def _inverse(chance: Any, otherwise: Any) -> Any:
    """Its form shows that it is not negative, which spares the search."""
    return If(chance > 0, 1 / chance, Abs(otherwise))


class _Relation:
    """An arbitrary relation between two outcomes of a law, each of which is named by the copy that draws it."""

    def __init__(self, name: str, laws: list[Any]) -> None:
        spaces = [Space(variable.sort) for variable, _ in laws[0].draws]
        self.holds, self.laws = predicate(name, *spaces, *spaces), laws

    def __call__(self, first: Any, second: Any) -> Any:
        return self.holds(*first.variables, *second.variables)

    def chance(self, outcome: Any) -> Any:
        """The probability of the class of an outcome."""
        return Pr(self(outcome, self.laws[3]), self.laws[3])

    def inverse(self, outcome: Any, otherwise: Any = _c) -> Any:
        return _inverse(self.chance(outcome), otherwise)

    @property
    def entropy(self) -> Any:
        return E(Abs(log(self.chance(self.laws[0]))), self.laws[0])

    @property
    def is_symmetric(self) -> Any:
        one, two = self.laws[0], self.laws[3]
        return _always(Equivalent(self(one, two), self(two, one)), one, two)

    @property
    def is_transitive(self) -> Any:
        one, two, _, three = self.laws
        return _always(_then_alike(self(one, two), self(one, three), self(two, three)), one, two, three)


def _then_alike(condition: Any, first: Any, second: Any) -> Any:
    """Under the condition, the two are equivalent. Written with ⟹, it would send the search round in circles."""
    return Equivalent(And(condition, first), And(condition, second))


def _always(statement: Any, *outcomes: Any) -> Any:
    return ForAll([variable for outcome in outcomes for variable in outcome.variables], statement)


def _at(statement: Any, old: list[Any], new: list[Any]) -> Any:
    """A hypothesis about all outcomes, at these."""
    pairs = (zip(a.variables, b.variables, strict=True) for a, b in zip(old, new, strict=True))
    return choose(statement, dict(pair for each in pairs for pair in each))


@theorem("the monotonicity of entropy", misuse=ENTROPIES)
def entropy_of_function(smaller: Pattern, larger: Pattern, *, law: Law) -> Proof:
    """A value that another determines has no more entropy than that."""
    laws = _copies(law)
    fine, coarse, twin = _Relation("R", laws), _Relation("S", laws), laws[3]
    given(Defined(larger(fine.entropy)), AlmostSurely(Implies(fine(law, twin), coarse(law, twin)), law * twin))
    claim = shows(within(0, smaller(coarse.entropy), fine.entropy))
    likelier = sandwich(Indicator(fine(law, twin)), Indicator(coarse(law, twin)), 1, twin)
    return step(claim, by=algebra(sandwich(0, Abs(log(coarse.chance(law))), Abs(log(fine.chance(law))), law, likelier)))


@theorem("the definition of entropy")
def _one_class(entropy: Pattern, event: Event, c: Real, *, law: Law) -> Proof:
    """Over one class, the inverse of its probability has a mean of at most 1."""
    alike = _Relation("R", _copies(law))
    twin, chance = alike.laws[3], Pr(event, law)
    there = event.subs(dict(zip(law.variables, twin.variables, strict=True)))
    entropy(alike.entropy)
    is_class = given(_always(_then_alike(event, alike(law, twin), there), law, twin))
    given(Defined(chance))
    weighed, level = Indicator(event) * alike.inverse(law, c), _inverse(chance, c)
    claim = shows(within(0, E(weighed, law), 1))
    inside = algebra(termwise(Indicator(alike(law, twin)), Indicator(there), twin, _at(is_class, [law], [law])))
    same = have(Eq(weighed, level * Indicator(event)), by_cases(event, inside, algebra(Defined(alike.chance(law)))))
    return step(claim, by=algebra(is_chance(event, law), termwise(weighed, level * Indicator(event), law, same)))


@theorem("direct calculation")
def _tangent(q: Real, p: Real) -> Proof:
    given(q > 0, p > 0, p <= 1)
    return step(Abs(log(p)) <= -log(q) + q * (1 / p) - 1)


@theorem("Gibbs' inequality")
def _below_code(entropy: Pattern, code: Variable, *, law: Law) -> Proof:
    """Weights that add up to at most 1 over the classes are the lengths of a code, which bound the entropy."""
    alike = _Relation("R", _copies(law))
    p, weighed, length = alike.chance(law), code * alike.inverse(law), -log(code)
    kraft = given(ForAll(_c, Implies(_c > 0, E(weighed, law) <= 1)))
    given(Defined(E(log(code), law)))
    claim, null = shows(entropy(alike.entropy) <= -E(log(code), law)), If(p > 0, 0, code)
    chance = is_chance(alike(law, alike.laws[3]), alike.laws[3])
    light = step(
        within(0, _c * E(null, law), 1),
        given=_c > 0,
        by=algebra(
            choose(kraft, {_c: _c}), sandwich(0, null, 1 / _c * Abs(weighed), law), termwise(Abs(weighed), weighed, law)
        ),
    )
    never = step(
        Eq(E(null, law), 0),
        by=algebra(choose(light, {_c: 1}), choose(light, {_c: If(E(null, law) > 0, 2 / E(null, law), 1)})),
    )
    ratio = weighed.subs(_c, 1)
    below = sandwich(
        0,
        Abs(log(p)),
        length + ratio - 1,
        law,
        have(
            within(0, Abs(log(p)), length + ratio - 1), algebra(chance, Eq(null, 0), Defined(length), _tangent(code, p))
        ),
    )
    return step(claim, by=algebra(never, vanishing(null, law), choose(kraft, {_c: 1}), below))


@theorem("Tonelli's theorem")
def _drawn_first(mean: Pattern, *, law: Law) -> Proof:
    _, left, right, _ = _copies(law)
    f = variable_about("f", *left.variables, *right.variables, *law.variables)
    given(Defined(mean(E(Abs(f), left * right * law))))
    claim = shows(Eq(E(Abs(f), left * right * law), E(Abs(f), law * left * right)))
    return step(claim, by=algebra(tonelli(E(Abs(f), left * right * law), law)))


@theorem("the submodularity of entropy", misuse=f"conditioning reduces entropy, and may raise information: {ENTROPIES}")
def submodularity(first: Pattern, second: Pattern, union: Pattern, common: Pattern, *, law: Law) -> Proof:
    """H(X, Y, Z) + H(Z) ≤ H(X, Z) + H(Y, Z), which is to say that conditioning reduces entropy."""
    laws = _copies(law)
    (_, left, right, twin), (A, B, C, D) = laws, (_Relation(name, laws) for name in "ABCD")
    given(Defined(first(A.entropy)), Defined(second(B.entropy)))
    parts = And(A(law, twin), B(law, twin))
    both = given(
        _always(And(Equivalent(C(law, twin), parts), Or(Not(Or(A(law, twin), B(law, twin))), D(law, twin))), law, twin)
    )
    rules = [given(each.is_transitive) for each in (A, B, D)]
    mirror = [given(each.is_symmetric) for each in (A, B)]
    claim = shows(union(C.entropy) + common(D.entropy) <= A.entropy + B.entropy)
    three, two = [law, left, twin], [law, twin]
    finite = step(
        And(Defined(D.entropy), Defined(E(1, law))),
        by=algebra(entropy_of_function(D.entropy, A.entropy), Defined(E(1, law))),
    )
    # The code is p(x, z) p(y, z)/p(z). Two more outcomes, `left` and `right`, turn it into the mean of f.
    code, meet = A.chance(law) * B.chance(law) / D.chance(law), And(A(law, left), B(law, right))
    weight, scale = Indicator(meet) * C.inverse(law), D.inverse(left, 1)
    f, weighed = Abs(scale * weight), code * C.inverse(law)
    linked = [_at(both, two, [law, left]), _at(both, two, [law, right]), _at(rules[2], three, [law, left, right])]
    rebased = termwise(Indicator(D(left, twin)), Indicator(D(law, twin)), twin, _at(rules[2], three, three), linked[0])
    by_right = termwise(f, scale * C.inverse(law) * Indicator(A(law, left)) * Indicator(B(law, right)), right)
    rest = B.chance(law) * D.inverse(law, 1) * C.inverse(law) * Indicator(A(law, left))
    cases = by_cases(A(law, left), algebra(by_right, rebased), algebra(by_right, Defined(D.chance(law))))
    by_left = termwise(E(f, right), rest, left, have(Eq(E(f, right), rest), cases))
    as_mean = agreeing(weighed, E(f, left * right), law, by_left, D.chance(law) > 0)
    # With those two fixed, the outcomes that meet both are one class. There are none unless the two agree on Z.
    facts = [_at(rules[0], three, three), _at(rules[1], three, [law, right, twin]), _at(both, two, two)]
    facts += [_at(mirror[0], two, [left, twin]), _at(mirror[1], two, [right, twin])]
    in_class = _then_alike(meet, C(law, twin), And(A(twin, left), B(twin, right)))
    one = algebra(step(_always(in_class, law, twin), by=algebra(facts)), _one_class(C.entropy, meet, _c, law=law))
    none, shared = algebra(agreeing(weight, 0, law, linked, Defined(C.chance(law)))), Indicator(D(left, right))
    inner = have(within(0, E(weight, law), shared), by_cases(D(left, right), one, none))
    scaled = have(within(0, E(f, law), scale * shared), algebra(inner, termwise(f, scale * weight, law)))
    middle = have(within(0, E(f, right * law), 1), algebra(sandwich(0, E(f, law), scale * shared, right, scaled)))
    outer = [sandwich(0, E(f, right * law), 1, left, middle), _drawn_first(E(f, left * right * law), law=law)]
    small = step(E(E(f, left * right), law) <= 1, given=_c > 0, by=algebra(finite, outer))
    kraft = step(ForAll(_c, Implies(_c > 0, E(weighed, law) <= 1)), by=algebra(finite, small, as_mean))
    lengths = [Abs(log(each.chance(law))) for each in (A, B, D)]
    chances = [is_chance(each(law, twin), twin) for each in (A, B, D)]
    split = termwise(log(code), lengths[2] - lengths[0] - lengths[1], law, chances)
    return step(claim, by=algebra(finite, kraft, split, _below_code(C.entropy, code, law=law)))


@theorem("the subadditivity of entropy", misuse=ENTROPIES)
def subadditivity(first: Pattern, second: Pattern, union: Pattern, *, law: Law) -> Proof:
    """H(X, Y) ≤ H(X) + H(Y)."""
    laws = _copies(law)
    twin, (A, B, C) = laws[3], (_Relation(name, laws) for name in "ABC")
    given(Defined(first(A.entropy)), Defined(second(B.entropy)))
    given(_always(Equivalent(C(law, twin), And(A(law, twin), B(law, twin))), law, twin))
    given([[each.is_transitive, each.is_symmetric] for each in (A, B)])
    claim = shows(union(C.entropy) <= A.entropy + B.entropy)
    nothing = E(Abs(log(Pr(Le(0, 1), twin))), law)
    return step(claim, by=algebra(submodularity(A.entropy, B.entropy, C.entropy, nothing, law=law), nothing >= 0))


_weight = partial_function("q", Integers)


@theorem("Gibbs' inequality", misuse="it needs the entropy of one number, and a function that weighs the integers")
def entropy_by_code(
    entropy: Pattern, weight: Map = _weight, low: Integer = ANY, high: Integer = ANY, *, law: Law, X: Variable
) -> Proof:
    """Positive weights that add up to at most 1 give a cross-entropy, which is at least the entropy."""
    H, values, code = entropy(Entropy(X, law)), (k, low, high), _weight(floor(X))
    given(AlmostSurely(within(low, X, high), law), AlmostSurely(Eq(X, floor(X)), law))
    given(ForEach(_weight(k) > 0, values), Sum(_weight(k), values) <= 1, Defined(E(log(code), law)))
    claim, twin = shows(within(0, H, -E(log(code), law))), _copies(law)[3]
    chance = Pr(Eq(X, X.subs(dict(zip(law.variables, twin.variables, strict=True)))), twin)
    inverse = _inverse(chance, _c)
    own = Indicator(Eq(X, k)) * inverse
    each, weighed = Abs(_weight(k)) * own, code * inverse
    one = [_weight(k) > 0, _one_class(H, Eq(X, k), _c, law=law), termwise(each, each, law)]
    total = [sandwich(0, E(each, law), _weight(k), values, one), tonelli(Sum(E(each, law), values), law)]
    below = sandwich(0, weighed, Sum(each, values), law, code > 0, term_below_sum(each, values, floor(X)))
    kraft = step(ForAll(_c, Implies(_c > 0, E(weighed, law) <= 1)), by=algebra(Defined(E(1, law)), total, below))
    return step(claim, by=algebra(kraft, _below_code(H, code, law=law), H >= 0))


@theorem(
    "counting the values",
    tags=["integrable"],
    misuse="it needs the entropy of one number, and the least and the greatest integer",
)
def entropy_of_range(entropy: Pattern, low: Integer, high: Integer, *, law: Law, X: Variable) -> Proof:
    """An integer from `low` to `high` has at most the entropy of a uniform one."""
    H, count = entropy(Entropy(X, law)), high - low + 1
    given(AlmostSurely(within(low, X, high), law), AlmostSurely(Eq(X, floor(X)), law), Defined(E(1, law)))
    claim, some = shows(within(0, H, log(count))), step(low <= high, by=algebra(sandwich(low, X, high, law)))
    weight = Lambda(k, 1 / count)
    code = [termwise(log(weight(floor(X))), -log(count), law), entropy_by_code(H, weight, low, high, law=law, X=X)]
    return step(claim, by=algebra(some, code))


@theorem("Fano's inequality", misuse="it needs Entropy(value, law, given=guess), for a value from 1 to M")
def fano_entropy(entropy: Pattern, count: Integer, *, law: Law, X: Variable, guess: Variable) -> Proof:
    """Given a guess, all that is left to tell is whether it is wrong, and if so the value."""
    both, known, error = Entropy((X, guess), law), Entropy(guess, law), Pr(Ne(X, guess), law)
    given(AlmostSurely(And(within(1, X, count), Eq(X, floor(X)), Defined(guess)), law), Defined(known))
    claim, news = shows(entropy(both - known) <= log(2) + error * log(count)), If(Eq(X, guess), 0, X)
    some = step(count >= 1, by=algebra(Defined(E(1, law)), sandwich(1, X, count, law)))
    weight = Lambda(k, If(Eq(k, 0), Rational(1, 2), 1 / (2 * count)))
    total = step(Sum(weight(k), (k, 0, count)) <= 1, by=[some, Eq(Sum(weight(k), (k, 1, count)), Rational(1, 2))])
    own, length = log(weight(floor(news))), -log(2) - log(count) * Indicator(Ne(X, guess))
    lengths = agreeing(own, length, law, have(Eq(own, length), by_cases(Eq(X, guess), algebra(), algebra())))
    short = [
        some,
        total,
        Defined(error),
        lengths,
        entropy_by_code(Entropy(news, law), weight, 0, count, law=law, X=news),
    ]
    told = Entropy((news, guess), law)
    parts = [subadditivity(Entropy(news, law), known, told, law=law), entropy_of_function(both, told, law=law)]
    return step(claim, by=algebra(short, parts))
