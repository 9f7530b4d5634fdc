"""The samplewise evaluated CMI bound of Hellström and Durisi, after Harutyunyan and others."""

from symbounds import *
from symbounds.settings.subset import S, both, supersample

from ..steinke_zakynthinou import W, gen, i, n, risk, s, test_loss, unbiased

pairs, (bit,), v, inner = (i, 1, n), s.bit.variables, (Reals * Reals).point("v"), s.sample * s.posterior
losses = define("Lambda", (W, both), Pair(s.loss(W, First(both)), s.loss(W, Second(both))))(W, supersample[i])
gap = Lambda((bit, v), If(Eq(bit, 0), Second(v) - First(v), First(v) - Second(v)))
J, one, whole = (MutualInformation(*sides, inner) for sides in ((losses, S[i]), (W, S[i]), (W, S)))
I, term, root = MutualInformation(losses, S[i], s.joint, given=supersample), gap(S[i], losses), sqrt(2 * J)
first, second = Sum(E(root, s.context), pairs), Sum(sqrt(2 * I), pairs)
d = Derivation("The evaluated CMI bound", "Only what the two losses on a pair tell of its bit counts.")
d.assume(s.assumptions)
bits = d.step("evaluated-cmi:bits", And(whole >= 0, whole <= n * log(2)), by=information_of_bits(inner))
less = [bits, superadditivity(inner), sandwich(0, J, one, pairs, information_processing(J, one))]
total = d.step("evaluated-cmi:total", And(ForEach(J >= 0, pairs), Sum(J, pairs) <= whole), by=less)
ordered = And(first / n <= second / n, second / n <= sqrt(2 * s.information / n))
roots = d.step("evaluated-cmi:roots", ordered, by=[bits, total, sum_of_roots(first, whole, s.context, 2)])
each = sandwich(-root, E(term, inner), root, s.context, total, evaluated_decoupling(J, gap, 1))
same = average(Eq(gen, Sum(term, pairs) / n + risk - Sum(test_loss, pairs) / n), s.joint)
split = [unbiased, same, tonelli(Sum(E(term, s.joint), pairs), s.joint)]
summed = sandwich(-E(root, s.context), E(term, s.joint), E(root, s.context), pairs, each)
d.step("evaluated-cmi", Abs(E(gen, s.joint)) <= first / n, by=[roots, split, summed])
