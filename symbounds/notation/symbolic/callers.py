"""Telling an author's code from sympy's.

An author's `x/x` must stay as typed. sympy's algorithms apply the same operators to the same Symbols, and need their
own arithmetic back. Only the caller shows which is meant.
"""

import sys
from types import FrameType

_DISPATCH = {"_pow", "_func", "__sympifyit_wrapper", "binary_op_wrapper", "sympify", "_sympify", "_sympified_list"}
_ALGORITHMS = ("calculus", "integrals", "plotting", "polys", "series", "simplify", "solvers")


def _caller() -> str:
    """The module that asked for the operation, past the sympy frames that only pass it on."""
    frame: FrameType | None = sys._getframe(3)
    while frame:
        module, name = frame.f_globals.get("__name__") or "", frame.f_code.co_name
        if not (module.startswith("sympy.core.") and (name in _DISPATCH or (name[:2] == "__" and name != "__new__"))):
            return module
        frame = frame.f_back
    return ""


def sympy_is_calling() -> bool:
    return _caller().startswith("sympy.")


def sympy_is_computing() -> bool:
    """Whether an algorithm such as `limit` is calling, unlike a constructor whose result may become a claim."""
    package, _, rest = _caller().partition(".")
    return package == "sympy" and rest.startswith(_ALGORITHMS)
