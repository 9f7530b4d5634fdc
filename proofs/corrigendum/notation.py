"""The symbols and the two settings that all parts of the paper share."""

from symbounds import *

iid, subset = standard(), random_subset()
n = iid.n
delta, t = symbols("delta t", positive=True)
lam = Symbol("lambda", real=True)


def hypotheses(s):
    """The paper's standing hypotheses in a setting."""
    return [*s.assumptions, s.absolute_continuity]


def same_support(s):
    """The direction of absolute continuity that Section II adds."""
    return AbsolutelyContinuous(s.product, s.joint)


def radius(s, complexity):
    """The form of every bound of the 2020 paper."""
    return sqrt(2 * s.sigma**2 / n * complexity)
