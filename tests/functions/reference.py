"""Each function of the table by mpmath, which shares nothing with the package."""

from fractions import Fraction

import mpmath


def _binomial(n, k):
    if k == int(k) and k >= 0:
        return mpmath.ff(n, int(k)) / mpmath.factorial(k) if k > 60 else _falling(n, int(k)) / mpmath.factorial(k)
    return mpmath.gamma(n + 1) * mpmath.rgamma(k + 1) * mpmath.rgamma(n - k + 1)


def _falling(n, k):
    return mpmath.fprod(n - j for j in range(k))


_SAME_NAME = ("exp", "log", "sqrt", "cosh", "sinh", "tanh", "sin", "cos", "tan", "atan", "erf", "erfc", "factorial")
REFERENCE = {name: getattr(mpmath, name) for name in _SAME_NAME}
REFERENCE |= {"Phi": mpmath.ncdf, "Gamma": mpmath.gamma, "binomial": _binomial}


def real(value):
    return mpmath.mpf(value.numerator) / value.denominator if isinstance(value, Fraction | int) else value


def reference(name, *args):
    """The value, or None where there is no finite real one."""
    try:
        value = REFERENCE[name](*map(real, args))
    except ValueError:
        return None
    return value if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else None
