"""The names in which the library is written: the users' own, and a few more for stating very general theorems."""

from typing import TYPE_CHECKING
from typing import Any as Any

if TYPE_CHECKING:  # A parameter's default is a pattern, of any type. `Law` is also a function.
    Law: Any
    Real: Any
    Integer: Any
    Variable: Any
    Event: Any
    Premise: Any
    Range: Any
    Series: Any
    Terms: Any
    Mean: Any
    Prior: Any
    # These come from the table of functions, which mypy cannot read.
    sin: Any
    cos: Any
    binomial: Any

from symbounds.derivation.theorems import theorem as theorem
from symbounds.derivation.theorems.bodies import Proof as Proof
from symbounds.derivation.theorems.bodies import by_default as by_default
from symbounds.derivation.theorems.bodies import given as given
from symbounds.derivation.theorems.bodies import shows as shows
from symbounds.derivation.theorems.bodies import step as step
from symbounds.derivation.theorems.parameters import *
from symbounds.notation.symbolic import *
from symbounds.tactics.choices import algebra as algebra
from symbounds.tactics.choices import by_cases as by_cases
from symbounds.tactics.choices import by_definition as by_definition
from symbounds.tactics.choices import choose as choose
from symbounds.tactics.choices import have as have
from symbounds.tactics.choices import induction as induction
from symbounds.tactics.choices import outright as outright
from symbounds.tactics.integration import average as average
from symbounds.tactics.integration import regardless as regardless
from symbounds.tactics.integration import sandwich as sandwich
from symbounds.tactics.integration import sum_over as sum_over
from symbounds.tactics.integration import termwise as termwise
from symbounds.tactics.integration import tonelli as tonelli
from symbounds.tactics.integration import vanishing as vanishing
from symbounds.tactics.likely_events import on_event as on_event
from symbounds.tactics.likely_events import union_bound as union_bound
