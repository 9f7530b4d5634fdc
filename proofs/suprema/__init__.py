"""Uniform convergence: Rademacher complexity, VC classes, chaining, stability and Efron–Stein."""
