"""Documents, pictures and terminal output made from checked derivations. Names load when first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbounds.render.documents import document, is_current, write
    from symbounds.render.notebook import show

__all__ = ["document", "is_current", "load_ipython_extension", "show", "write"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'notebook' if name == 'show' else 'documents'}"), name)


def load_ipython_extension(shell: Any) -> None:
    """Have IPython typeset every kernel theorem, as after `%load_ext symbounds.render`."""
    shell.display_formatter.formatters["text/html"].for_type_by_name(
        "symbounds.kernel.theorem", "Theorem", lambda theorem: __getattr__("show")(theorem)._repr_html_()
    )
