"""What is known of a paper's letters."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
    matrices: frozenset[str] = frozenset()
    sets: frozenset[str] = frozenset()
    """Between bars, these are counted."""
    laws: frozenset[str] = frozenset()
    upper_indexed: frozenset[str] = frozenset()
    """A superscript with a letter in it is an index on these, and no power."""
    depends: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The letters that one depends on without showing it, as the empirical risk does on the sample."""
    ranges: Mapping[str, str] = field(default_factory=dict)
    r"""What an index runs over where a sum does not say, as the TeX of the sum's scripts: _{i=1}^{n}."""
    log_base: int | None = None
    r"""The base of \log, if it is not e."""
