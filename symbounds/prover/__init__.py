"""Proof search for the steps that papers leave out. Nothing here is trusted: it only calls the kernel's rules.

`connectives` takes a goal apart by its form, and goes under its quantifiers. What is left goes to the `search`, which
tries the moves of `moves.table` on it and on each goal that they lead to, the cheapest first.

A forward move finds facts about a goal's integrals: instances of the hypotheses, integrability, signs, ranges, and the
`normal_form` of E and Σ. With Var f = E f² − (E f)² and E(f − a)² = E f² − 2a·E f + a², the goal Var f ≤ E(f − a)² is
plain arithmetic. A side condition is a search of short `Reach`, which leaves out the dearer moves.

A backward move gives a new goal:

| goal | move | new goal |
| --- | --- | --- |
| E f ≤ √(E f²) | Jensen's tangent | E f ≤ E √(f²) |
| | the integrands | f ≤ √(f²) |
| Pr(X ≥ t) ≤ B/t², given E X² ≤ B | a multiple of a premise | Pr(X ≥ t) ≤ E X²/t² |
| | the integrands | 1{X ≥ t} ≤ X²/t² |
| max uᵢ ≤ log Σ exp uᵢ | a tagged reduction | exp max uᵢ ≤ Σ exp uᵢ |
| | the maximum is attained | exp uₖ ≤ Σ exp uᵢ |
| | a tagged bound | exp uₖ ≤ exp uₖ |

It is only a guess, and the `oracle` drops one whose goal is false in a finite model. It is proved on the way
back from a goal that was closed, so a theorem of the library costs nothing until a proof needs it. The prover names no
such theorem: `theorems` finds them by their tags and shapes.

>>> from symbounds.terms import INT, REAL, function, integers, integral, var
>>> i, n, u = var("i", INT), var("n", INT), var("u", function(INT, REAL))
>>> total, squares = (integral(i, integers(1, n), term) for term in (u(i), u(i) ** 2))
>>> ctx = Context().assuming(n >= 1)
>>> [credit.title for credit in ctx.session.credits(ctx.prove(total**2 <= n * squares))]
["Jensen's inequality"]
"""

from symbounds.prover import convex_combinations  # noqa: F401
from symbounds.prover.connectives import prove
from symbounds.prover.context import Context
from symbounds.prover.supports import support

Context.search, Context.support = prove, support
