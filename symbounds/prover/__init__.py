"""Proof search for the steps that papers leave out. Nothing here is trusted: it only calls the kernel's rules.

`Context.prove` works in three stages, each dearer than the last.

1. `search` takes the goal apart by its form, and goes under its quantifiers.
2. `saturation` gives arithmetic facts about the goal's integrals: instances of the hypotheses, integrability, signs,
   ranges, and the `normal_form` of E and Σ. With Var f = E f² − (E f)² and E(f − a)² = E f² − 2a·E f + a², the goal
   Var f ≤ E(f − a)² is plain algebra. Side conditions stop here.
3. `best_first` rewrites the goal by `moves`, the cheapest first, until arithmetic can finish.

| goal | move | new goal |
| --- | --- | --- |
| E f ≤ √(E f²) | Jensen's tangent | E f ≤ E √(f²) |
| | the integrands | f ≤ √(f²) |
| Pr(X ≥ t) ≤ B/t², given E X² ≤ B | a multiple of a premise | Pr(X ≥ t) ≤ E X²/t² |
| | the integrands | 1{X ≥ t} ≤ X²/t² |
| max uᵢ ≤ log Σ exp uᵢ | a tagged reduction | exp max uᵢ ≤ Σ exp uᵢ |
| | the maximum is attained | exp uₖ ≤ Σ exp uᵢ |
| | a tagged bound | exp uₖ ≤ exp uₖ |

A move is only a guess, and the `oracle` drops one whose goal is false in a finite model. It is proved on the way
back from a goal that was closed, so a theorem of the library costs nothing until a proof needs it. The prover names no
such theorem: `theorems` finds them by their tags and shapes.

>>> from symbounds.prover.answers import try_to_prove
>>> from symbounds.terms import INT, REAL, function, integers, integral, var
>>> i, n, u = var("i", INT), var("n", INT), var("u", function(INT, REAL))
>>> total, squares = (integral(i, integers(1, n), term) for term in (u(i), u(i) ** 2))
>>> [credit.title for credit in try_to_prove(total**2 <= n * squares, [n >= 1]).used]
["Jensen's inequality"]
"""

from symbounds.prover.connectives import prove
from symbounds.prover.context import Context
from symbounds.prover.supports import support

Context.search, Context.support = prove, support
