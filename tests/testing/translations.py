"""How the arguments of a numeric bound become the inputs of its theorem. No formula is written a second time."""

from importlib import import_module

from numeric.references import mp

from symbounds import Derivation, Eq, Symbol, bound_of, maurer_sum_bound


def theorem(label, **options):
    bound = bound_of(label, **options)
    return lambda **inputs: mp.mpf(bound(**inputs, digits=60))


def renamed(label, **old_names):
    """`old_names` maps the function's keywords to the theorem's."""
    bound = theorem(label)
    return lambda **case: bound(**{old_names.get(key, key): value for key, value in case.items()})


def complement(bound):
    """The theorem bounds the chance of the opposite event, from below."""
    return lambda **case: 1 - bound(**case)


def noise(name):
    """The theorem's law has this scale, so it is no side of an inequality."""
    scale, y = getattr(import_module("symbounds.proofs.densities.mechanisms"), name), Symbol("y", real=True)
    return renamed(Derivation("The noise").step("noise", y <= scale, given=Eq(y, scale)), sensitivity="c")


def ucb_regret():
    bound = theorem("ucb-regret")
    return lambda rounds, gaps: bound(n=rounds, total=sum(gaps), gaps=[0, *gaps])


def vc_erm():
    bound = theorem("vc-erm")
    return lambda n, delta, vc_dimension, slack: bound(n=n, delta=delta, d=vc_dimension, eta=slack, inf=0)


def chaining():
    bound = theorem("chaining")
    return lambda n, radius, covers: bound(n=n, c=radius, Ns=covers)


def conformal_miscoverage():
    bound = theorem("conformal-coverage:k", part="probability")
    return lambda n, rank: 1 - bound(n=n, k=rank)


def average_kl():
    bound = theorem("average-kl")
    return lambda n, information, empirical_risk: min(bound(n=n, total=information, q=empirical_risk), 1)


def strong_converse():
    bound = renamed("strong-converse", threshold="gamma", probability="p")
    return lambda **case: bound(**case) if case["probability"] < case["delta"] else mp.inf


def unexpected_bernstein():
    bound = renamed("unexpected-bernstein", second_moment="V")
    return lambda lam, **case: bound(eta=lam / case["b"], **case)


def sgld_gap():
    bound = renamed("sgld:gen", lipschitz="G")
    return lambda rates, noises, **case: bound(
        total=sum((a / c) ** 2 for a, c in zip(rates, noises, strict=True)), **case
    )


def stochastic_gradient_descent():
    bound = renamed("online-gradient-descent:b", distance="D", lipschitz="G")
    return lambda **case: bound(risk=0, **case)


def gaussian_posterior():
    empirical_risk = import_module("symbounds.proofs.vectors.gaussian_posterior").Ghat
    bound = theorem("gaussian-posterior", names={"empirical_risk": empirical_risk})
    return lambda weight_norm, **case: min(bound(squared_norm=weight_norm**2, **case), 1)


def maurer():
    """The step states two bounds at once, and this is the second."""
    n = Symbol("n", integer=True, positive=True)
    return theorem(Derivation("Maurer's sum").step("sum", by=maurer_sum_bound(n)))


def tv_from_hellinger():
    return theorem("hellinger:tv", names={"squared_hellinger": import_module("symbounds.proofs.one_rule").H})


def renyi_privacy():
    """The theorem has this ε in its exponent."""
    epsilon, y = import_module("symbounds.proofs.one_rule").private_epsilon, Symbol("y", real=True)
    return renamed(Derivation("The price").step("price", y <= epsilon, given=Eq(y, epsilon)), renyi="r")


def chi_square_shift():
    proof = import_module("symbounds.proofs.one_rule")
    return theorem("chi-square-shift", names={"chi_square": proof.chi_square, "variance": proof.variance})


TRANSLATIONS = {
    "binomial_tail": lambda: renamed("binomial-tail", successes="k"),
    "chi_square_shift": chi_square_shift,
    "online_gradient_descent": lambda: renamed("online-gradient-descent", rounds="n", distance="D", lipschitz="G"),
    "stochastic_gradient_descent": stochastic_gradient_descent,
    "linear_rademacher": lambda: renamed("linear-rademacher", weight_norm="B", radius="R"),
    "sgld": lambda: renamed("sgld", dimension="d", lipschitz="G", rates="as_", noises="cs"),
    "sgld_gap": sgld_gap,
    "gaussian_posterior": gaussian_posterior,
    "l1_rademacher": lambda: renamed("l1-rademacher", weight_norm="B", radius="R", dimension="d"),
    "covering": lambda: renamed("covering", distance="epsilon", count="N", radius="r"),
    "geometric_drift": lambda: renamed("geometric-drift", start="m", gain="c"),
    "comparison_tail": lambda: renamed("comparison-tail", gap="Delta"),
    "tv_from_hellinger": tv_from_hellinger,
    "rare_event": lambda: renamed("rare-event", probability="epsilon"),
    "renyi_privacy": renyi_privacy,
    "fano_entropy": lambda: renamed("fano:entropy", count="N"),
    "maurer": maurer,
    "ville": lambda: renamed("ville", start="m", level="a"),
    "azuma": lambda: renamed("azuma", t="r", squared_ranges="C"),
    "freedman": lambda: renamed("freedman", t="r", variance="v"),
    "time_uniform_pac_bayes": lambda: renamed("time-uniform-pac-bayes", squared_rates="total"),
    "exponential_weights": lambda: renamed("exponential-weights", rounds="n", experts="N"),
    "ucb_regret": ucb_regret,
    "rademacher": lambda: renamed("rademacher:b", complexity="Rademacher_complexity"),
    "empirical_rademacher": lambda: renamed("rademacher:c", complexity="Rademacher_complexity"),
    "massart": lambda: renamed("massart", count="N", radius="r"),
    "chaining": chaining,
    "vc_erm": vc_erm,
    "uniform_stability": lambda: renamed("uniform-stability:b", stability="gamma", b="M"),
    "second_moment_from_tail": lambda: renamed("layer-cake:b", sigma="s", factor="C"),
    "mean_from_tail": lambda: renamed("layer-cake:b-mean", sigma="s", factor="C"),
    "laplace_mechanism": lambda: noise("laplace_scale"),
    "gaussian_mechanism": lambda: noise("gaussian_scale"),
    "gaussian_tail": lambda: renamed("gaussian-kl:d"),
    "mills_tail": lambda: renamed("gaussian-kl:c"),
    "conformal_miscoverage": conformal_miscoverage,
    "pinsker": lambda: renamed("pinsker"),
    "bretagnolle_huber": lambda: complement(renamed("pinsker:c")),
    "fano": lambda: complement(renamed("fano", count="M")),
    "renyi_event": lambda: renamed("f-data-processing:c", renyi="renyi_alpha"),
    "evaluated_cmi": lambda: renamed("evaluated-cmi:roots"),
    "average_kl": average_kl,
    "strong_converse": strong_converse,
    "unexpected_bernstein": unexpected_bernstein,
}
