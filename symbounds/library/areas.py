"""The public names of the packages for special areas. Each has its own page in the manual."""

from symbounds.library import densities, entropy, processes, suprema, vectors
from symbounds.library.densities import *
from symbounds.library.entropy import *
from symbounds.library.processes import *
from symbounds.library.suprema import *
from symbounds.library.vectors import *

__all__: list[str] = []
__all__ += densities.__all__
__all__ += entropy.__all__
__all__ += processes.__all__
__all__ += suprema.__all__
__all__ += vectors.__all__
