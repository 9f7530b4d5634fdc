"""Vectors, processes and products print as a paper has them."""

from symbounds import *
from symbounds.derivation.parallel import shared_out
from symbounds.notation.printing import text
from symbounds.notation.printing.glossary import Glossary
from symbounds.notation.printing.namesakes import Names

i, t, n = symbols("i t n", integer=True)
x, X = Reals.point("x"), Reals.sequence("X")
P = Process(X, Gaussian(x), t)


def explained(expression):
    lines = Glossary(Names(), in_full=True).new_in([to_term(expression)])
    return "\n".join("".join(part if isinstance(part, str) else text(part) for part in line) for line in lines)


def test_a_vector_prints_the_same_after_a_worker_has_sent_it():
    u, v = Vectors(n).points("u v")
    sent = shared_out([0, 1], lambda _: to_term(Inner(u, u + v)), 2)
    assert {text(term) for term in sent.values()} == {"⟨u, u + v⟩"}


def test_for_some_t_shows_its_range():
    assert text(to_term(Exists(t, And(t >= 1, X[t] > 0)))) == "for some t ∈ {1, …}: X_t > 0"


def test_the_notation_of_a_document_hides_encodings():
    assert "multiplies its factors" in explained(Product(X[i], (i, 1, n)))
    of_martingale = explained(Martingale(X[t], P))
    assert "X₀ = 0)" in of_martingale
    assert "not (not" not in of_martingale
