"""The corrigendum with its statements left out, so that the rules derive them. Change an input, and they follow."""

from symbounds import *

delta, t = symbols("delta t", positive=True)
n, rate = Symbol("n", integer=True, positive=True), Symbol("lambda", positive=True)


def regenerate(setting=None, *, lam=1 - 1 / n, split=0.5, given=n >= 2):
    """The paper in any setting, with `lam` in the moment bound and the share `split` of δ for the moment of D."""
    s, split = setting or standard(), Rational(str(split))
    d = Derivation("The corrigendum, regenerated", "Every statement but the first is derived by its rule.")
    d.assume(s.assumptions, s.absolute_continuity, delta < 1, given)
    gap = d.step("derived:gap", s.centred_subgaussian, by=s.why_subgaussian)
    moment = d.step("derived:moment", by=subgaussian_square(gap, lam))
    squared = d.step("derived:exponential", by=change_of_measure(average(moment, s.reference), to=s.joint))
    d.bounds("derived", squared, delta)

    d.assume(Defined(Norm(s.divergence, s.data, t)))
    linear = change_of_measure(average(mgf(gap, rate), s.reference), to=s.joint)
    fixed = d.step("derived:fixed-lambda", by=pac_bayes_bound(linear, (1 - split) * delta))
    likely = d.step("derived:divergence", by=moment_bound(s.divergence, s.data, t, split * delta))
    d.step("derived:data-independent", by=optimise(relax(fixed, likely), rate))
    return d


d = regenerate()
