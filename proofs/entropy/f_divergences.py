"""Data processing for f-divergences and Rényi divergences, and the change of measure by Hölder's inequality."""

from symbounds import *

inputs, f, alpha = Space("X"), Function("f"), Symbol("alpha", real=True)
x, y = inputs.point("x"), Space("Y").point("y")
P, Q, K, A = Distribution("P", x), Distribution("Q", x), Distribution("K", y, given=x), declare("A", inputs)(x) > 0
PK, QK = Marginal(y, P * K, name="PK"), Marginal(y, Q * K, name="QK")

d = Derivation("Data processing", "No kernel makes two laws easier to tell apart.")
with d.assuming(Convex(f), Eq(f(1), 0), AbsolutelyContinuous(P, Q), Defined(FDivergence(f, P, Q))):
    after = FDivergence(f, PK, QK)
    d.step("f-data-processing", And(after >= 0, after <= FDivergence(f, P, Q)), by=f_data_processing(f, PK, QK))

renyi = Derivation("Rényi divergences", "Nor does a rare event become likely.")
with renyi.assuming(alpha > 1, Defined(Renyi(P, Q, alpha))):
    renyi.step("f-data-processing:b", Renyi(PK, QK, alpha) <= Renyi(P, Q, alpha), by=renyi_data_processing)
    bound = (exp(Renyi(P, Q, alpha)) * Pr(A, Q)) ** ((alpha - 1) / alpha)
    renyi.step("f-data-processing:c", Pr(A, P) <= bound, by=renyi_change_of_measure)
