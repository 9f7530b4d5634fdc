"""Checks the derivations in papers on generalization bounds.

Names load when first used, so that `symbounds.numeric` needs neither sympy nor z3.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbounds.api import *  # noqa: F403
    from symbounds.deciding import decide as decide
    from symbounds.errors import InputError as InputError
    from symbounds.errors import SymboundsError as SymboundsError
    from symbounds.library.areas import *  # noqa: F403
    from symbounds.library.catalogue import *  # noqa: F403
    from symbounds.notation.symbolic import *  # noqa: F403

_LIGHT = {"decide": "deciding", "InputError": "errors", "SymboundsError": "errors"}


def __getattr__(name: str) -> Any:
    if name in _LIGHT:
        return getattr(import_module(f"symbounds.{_LIGHT[name]}"), name)
    if name in getattr(sys.modules.get("symbounds.api"), "__all__", ()):  # `import *` asks for each name.
        return getattr(sys.modules["symbounds.api"], name)
    from importlib.util import find_spec

    if name.isidentifier() and not name.startswith("__") and find_spec(f"symbounds.{name}"):
        return import_module(f"symbounds.{name}")
    if name == "__all__" or (not name.startswith("_") and name in import_module("symbounds.api").__all__):
        return getattr(import_module("symbounds.api"), name)
    raise AttributeError(f"module 'symbounds' has no attribute {name!r}")
