"""A definition knows the dimension of its vectors."""

import pytest

from symbounds import *
from symbounds.errors import SortError

u = Vectors(1).point("u")
size = define("f", u, Norm(u))


def test_a_vector_of_another_dimension_is_refused():
    with pytest.raises(SortError, match=r"a vector in ℝ\^1 is needed"):
        size(Vectors(2).point("p"))


def test_zero_is_the_origin():
    assert Derivation().step("origin", Eq(size(0), 0)).kernel_result().verdict == "proved"
