"""What is known of a paper's letters."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields

from symbounds.notation.grammar.tree import Node
from symbounds.review.reading.names import written
from symbounds.review.source.text import Place
from symbounds.terms.caching import cached_property

_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Letters:
    r"""A letter is named as `decide` names it, with its accents, primes and word subscript, but without indices.

    So \hat{r}_i is `r_hat`, \lambda^* is `lambda_star`, z_i' is `z'`, \mathcal{F} is `F_cal` and \gamma_{\min} is
    `gamma_min`. What is said of a letter holds for all of its indices. An entry such as `n_` speaks only of the letter
    where it has a subscript.
    """

    integers: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    """Before a bracket, these are applied."""
    numbers: frozenset[str] = frozenset()
    """Before a bracket, these are factors."""
    random: frozenset[str] = frozenset()
    """These are functions of the outcome ω. No other letter is."""
    vectors: frozenset[str] = frozenset()
    """Here and in `matrices` an entry is exact: `w`, `w_` with one index, `w__` with two, `w_()` if it is applied."""
    matrices: frozenset[str] = frozenset()
    sets: frozenset[str] = frozenset()
    """Between bars, these are counted."""
    events: frozenset[str] = frozenset()
    """The letters that stand alone in a probability. A mean given one of them is a ratio."""
    laws: frozenset[str] = frozenset()
    measures: frozenset[str] = frozenset()
    """These are said to be measures or distributions, whatever the formulas show."""
    priors: frozenset[str] = frozenset()
    """The laws that come second in a divergence. A ratio of two laws is a density with respect to one of these."""
    handles: frozenset[str] = frozenset()
    """The functions that also stand alone, as h does in L(h). Such a function is a point, and h(x) its value at x."""
    drawn: frozenset[str] = frozenset()
    """The letters that some E names in its subscript. Drawing one of them leaves the others as they are."""
    signs: frozenset[str] = frozenset()
    """The Rademacher signs: an E that names one of them alone draws it by fair coins."""
    coins: frozenset[str] = frozenset()
    """Other names for the Bernoulli law, such as `B_cal`."""
    described: frozenset[str] = frozenset()
    """The words give these a meaning of their own: such an e or π is not the constant."""
    objects: frozenset[str] = frozenset()
    """The words describe these, and not as numbers."""
    related: frozenset[tuple[str, str]] = frozenset()
    """The first letter of each pair is described in terms of the second, and so may depend on it."""
    glosses: Mapping[str, str] = field(default_factory=dict)
    """The signs to which words may have given another meaning, each with the place."""
    doubts: Mapping[tuple[str, str], Place] = field(default_factory=dict)
    """Where the text may overturn a default for a letter. No reading depends on these."""
    qualified: frozenset[tuple[str, str]] = frozenset()
    """The places where words may restrict what is assumed, each with its letter. Nor on these."""
    scalars: frozenset[str] = frozenset()
    """These are said to be functions or random variables, so their norms are no sums over coordinates."""
    special: frozenset[str] = frozenset()
    """Which of `Gamma` and `Phi` are the gamma function and the normal distribution function."""
    upper_indexed: frozenset[str] = frozenset()
    """A superscript with a letter in it is an index on these, and no power."""
    depends: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The letters that one depends on without showing it, as the empirical risk does on the sample."""
    chosen: Mapping[str, str] = field(default_factory=dict)
    """The value, in TeX, that the words at a display give to a letter which it binds."""
    samples: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    """For z in S = (z_1, …, z_m), the letter S and 0. For a pair (x_i, y_i), the number is the place in the pair."""
    ranges: Mapping[str, Node] = field(default_factory=dict)
    """For each index, the sign of a sum over its usual range. It fills in a sum that has none."""
    ranged_here: frozenset[str] = frozenset()
    """The indices for which the formula that is being read writes a range itself."""
    sources: Mapping[str, Node] = field(default_factory=dict)
    """The law from which a letter is always drawn. It fills in an E that names only the letter."""
    coordinates: Mapping[str, str] = field(default_factory=dict)
    """For an entry of `vectors`, the letter with which its coordinates are written, as in x_i, w_{t,i} or w_t(i)."""
    dimension: Node | None = None
    """The one number up to which those coordinates are summed."""
    log_base: int | None = None
    r"""The base of \log, if it is not e."""
    continuous_variables: bool = False
    """Whether the paper speaks of them, so that its H may be a differential entropy."""
    continuous_time: bool = False
    heavy_tails: bool = False
    """Whether this passage speaks of a mean or a variance that is infinite."""
    loose_means: bool = False
    """Whether the paper often writes E with no bracket, so that E[…]² is more likely the mean of a square."""
    general_norm: bool = False
    """Whether the paper has a dual norm anywhere. Otherwise ‖·‖ is the Euclidean one."""
    dual_norm: bool = False
    """Whether this passage has one, so that ‖·‖ is any norm."""

    def bearing_on(self, stems: Iterable[str]) -> Hashable:
        """All that matters here to a formula with these letters, in any font or accent."""
        general, entries, links = self._by_stem
        found, waiting = set[str](), ["", *stems]
        while waiting:
            if (stem := waiting.pop()) not in found:
                found.add(stem)
                waiting += links.get(stem, ())
        return general, frozenset(entries[stem] for stem in found if stem in entries)

    @cached_property
    def everything(self) -> Hashable:
        return self.bearing_on(self._by_stem[1])

    @cached_property
    def _by_stem(self) -> tuple[Hashable, dict[str, Hashable], dict[str, set[str]]]:
        """What is not about one letter; what is about each; and the other letters which that brings in."""
        general: list[Hashable] = [bool(self.vectors), bool(self.ranges), frozenset(self.glosses.items())]
        entries: dict[str, set[Hashable]] = defaultdict(set)
        links: dict[str, set[str]] = defaultdict(set, j={"i"})
        for name in (one.name for one in fields(self) if one.name not in ("glosses", "doubts", "qualified")):
            match getattr(self, name):
                case frozenset(members):
                    for member in members:
                        stem = _stem(member if isinstance(member, str) else member[0])
                        entries[stem + "(" * (name == "numbers")].add((name, member))
                case dict(table):
                    for key, value in table.items():
                        text = written(value) if isinstance(value, Node) else str(value)
                        entries[_stem(key)].add((name, key, text))
                        links[_stem(key)].update(_WORD.findall(text), text)
                case Node() as node:
                    general.append(written(node))
                    links[""].update(_WORD.findall(written(node)))
                case value:
                    general.append(value)
        for member, (sample, _) in self.samples.items():
            links[_stem(sample)].add(_stem(member))
        return tuple(general), {stem: frozenset(own) for stem, own in entries.items()}, links


def _stem(name: str) -> str:
    return re.split("[_'(]", name)[0]
