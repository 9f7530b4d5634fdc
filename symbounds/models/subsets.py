"""An algorithm of the sample, run on the training half of a supersample."""

from symbounds.models.valuation import Valuation
from symbounds.models.values import FiniteLaw, Frame, Listed, Table, timed
from symbounds.terms import (
    INT,
    REAL,
    Sort,
    Term,
    eq,
    function,
    is_function,
    ite,
    lam,
    pair_of,
    sequence,
    sequence_of,
    var,
)

MOST_ROWS = 2_000_000


def algorithm_sort(on_supersample: Sort) -> Sort | None:
    """That of an algorithm of the sample, if the sort given is that of a function of a supersample and a selector."""
    if not is_function(on_supersample) or len(on_supersample.parts) != 3:
        return None
    pairs, bits, result = on_supersample.parts
    example = pairs.parts[0].parts[0] if pairs.kind == "sequence" and pairs.parts[0].kind == "pair" else None
    if example is None or (pairs, bits) != (sequence_of(pair_of(example, example)), sequence_of(REAL)):
        return None
    return function(sequence_of(example), result)


def on_training_half(algorithm: Term, on_supersample: Sort) -> Term:
    """The function of a supersample and a selector that runs the algorithm. A bit of 0 picks the first of its pair."""
    pairs, bits, i = var("Z_tilde", on_supersample.parts[0]), var("S", on_supersample.parts[1]), var("i", INT)
    picked = ite(eq(bits[i], 0), Term("first", (pairs[i],)), Term("second", (pairs[i],)))
    return lam(pairs, bits, algorithm(sequence(i, picked)))


def table_on_supersample(model: Valuation, sort: Sort) -> Table | None:
    """`on_training_half` of the model's algorithm as a table of this sort, if that is small."""
    frame, wanted = model.frame, algorithm_sort(sort)
    table = next((table for source, table in model.values.items() if source.sort == wanted), None)
    if wanted is None or table is None or frame.count(sort.parts[0]) * frame.count(sort.parts[1]) > MOST_ROWS:
        return None
    selectors = [[bit != 0 for bit in one.items] for one in frame.representatives(sort.parts[1])]
    halves = (
        Listed(tuple(map(tuple.__getitem__, supersample.items, selector)), 0)
        for supersample in frame.representatives(sort.parts[0])
        for selector in selectors
    )
    return Table([table.entries[frame.classify(half, wanted.parts[0], table.by_type)] for half in timed(halves)])


def by_type_if_symmetric(table: Table, sample: Sort, frame: Frame) -> Table:
    """An algorithm's table with one row for each type class, if the order of the sample makes no difference to it."""
    if table.by_type:
        return table
    rows: dict[int, FiniteLaw] = {}
    for one, law in zip(frame.representatives(sample), table.entries, strict=True):
        if list(rows.setdefault(frame.classify(one, sample, by_type=True), law)) != list(law):
            return table
    return Table([rows[rank] for rank in range(len(rows))], by_type=True)
