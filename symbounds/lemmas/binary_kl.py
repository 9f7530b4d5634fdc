"""Inverting the binary divergence."""

from collections.abc import Callable
from functools import cache, partial

from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, follows, lemma, schema
from symbounds.prover.events import throughout
from symbounds.prover.notions import named
from symbounds.terms import Term, conj, defined, sqrt, var
from symbounds.terms.vocabulary import binary_kl

_q, _p, _k, _e = var("q"), var("p"), var("k"), var("epsilon")
_UNIT = (_q >= 0, _q <= 1, _p >= 0, _p <= 1)


@rule("Pinsker's inequality")
def pinsker(at: Situation, premise: Reason) -> Theorem:
    """From kl(q‖p) ≤ ε with q and p in [0, 1]: |p − q| ≤ √(ε/2). The premise may be a PAC-Bayes bound."""
    return throughout(at.ctx, at.get(premise), partial(_inverted, _pinsker))


@rule("the refined Pinsker inequality")
def refined_pinsker(at: Situation, premise: Reason) -> Theorem:
    """From kl(q‖p) ≤ ε with q and p in [0, 1]: ε ≥ 0 and p − q ≤ √(2pε). The premise may be a PAC-Bayes bound."""
    return throughout(at.ctx, at.get(premise), partial(_inverted, _refined))


@rule("the refined Pinsker inequality")
def invert_kl(at: Situation, premise: Reason) -> Theorem:
    """From kl(q‖p) ≤ ε with q and p in [0, 1]: p ≤ q + √(2qε) + 2ε. The premise may be a PAC-Bayes bound."""
    return throughout(at.ctx, at.get(premise), partial(_inverted, _solved))


def kl_sign(ctx: Context, node: Term) -> Theorem | None:
    """⊢ kl(q‖p) ≥ 0, if the term is one."""
    arguments = named(node, "kl")
    general = partial(schema, conj(*_UNIT, defined(binary_kl(_q, _p))) >> (binary_kl(_q, _p) >= 0), _q, _p)
    return ctx.use(general(), *arguments) if arguments else None


def _inverted(inversion: Callable[[], Theorem], ctx: Context, theorem: Theorem) -> Theorem:
    statement = theorem.conclusion
    arguments = named(statement.args[0], "kl") if statement.op in ("le", "lt") else None
    if arguments is None:
        raise RuleError("the rule needs a statement of the form kl(q ‖ p) ≤ ε, and was given ", statement)
    return ctx.use(inversion(), *arguments, statement.args[1])


def _inversion(lower_bound: Callable[[Term], Term], result: Term) -> Theorem:
    """Arithmetic meets the logarithms of kl and the square roots of the result one at a time."""
    divergence = binary_kl(_q, _p)

    def proof(ctx: Context) -> Theorem:
        below = ctx.use(schema(conj(*_UNIT, defined(divergence)) >> lower_bound(divergence), _q, _p), _q, _p)
        solved = schema(conj(*_UNIT, lower_bound(_k), _k <= _e) >> result, _q, _p, _k, _e)
        return follows(result, ctx.given(below).use(solved, _q, _p, divergence, _e))

    return lemma([_q, _p, _e], [*_UNIT, divergence <= _e], proof)


@cache
def _pinsker() -> Theorem:
    return _inversion(lambda k: 2 * (_p - _q) ** 2 <= k, abs(_p - _q) <= sqrt(_e / 2))


@cache
def _refined() -> Theorem:
    return _inversion(_one_sided, (_e >= 0) & (_p - _q <= sqrt(2 * _p * _e)))


@cache
def _solved() -> Theorem:
    return _inversion(_one_sided, _p <= _q + sqrt(2 * _q * _e) + 2 * _e)


def _one_sided(divergence: Term) -> Term:
    return (divergence >= 0) & ((_p <= _q) | ((_p - _q) ** 2 <= 2 * _p * divergence))
