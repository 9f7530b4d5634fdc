"""What an algorithm's output tells of one example."""

from typing import Any

from symbounds.errors import SortError
from symbounds.notation.printing import latex, text
from symbounds.notation.symbolic import KL, E, Marginal, Measure, Reader, Symbol, define
from symbounds.notation.symbolic.distributions import draws_of
from symbounds.notation.symbolic.from_sympy import whole
from symbounds.settings import iid, subset
from symbounds.terms import INT, Definition, body_at, fresh, mixture, substitute, var, with_coordinate


def GivenExample(joint: Measure, index: Any, example: Any) -> Measure:
    """From the law of an independent sample Z and of W: the joint law of Zᵢ, which is called `example`, and of W."""
    source, conditional = _stages(joint, index, example)
    return source * conditional


def ExampleInformation(joint: Measure, index: Any, example: Any) -> Any:
    """I(W; Zᵢ), undefined where it is infinite. `example` is a variable for Zᵢ, as in `GivenExample`."""
    position = Symbol("index", integer=True)
    source, conditional = _stages(joint, position, example)
    value = E(KL(conditional, Marginal(joint.variables[1], joint)), source)
    sample, output = (variable for variable, _ in joint.draws)
    templates = {"text": f"I({text(output)}; {text(sample)}_#1)", "latex": f"I({latex(output)}; {latex(sample)}_#1)"}
    return define(
        "I", position, value, **templates, meaning="the information about one example", keyword="information"
    )(index)


def _stages(joint: Measure, index: Any, example: Any) -> tuple[Measure, Measure]:
    reader = Reader()
    draws, position, point = draws_of(joint, reader), whole(reader.read(index), "an index"), reader.variable(example)
    if len(draws) != 2 or draws[0][1].op != "product":
        raise SortError(f"{joint} must draw a sample made with Independent, and then one more variable")
    if any(point is variable or point in law.free for variable, law in draws):
        raise SortError(f"{joint} uses the name {text(point)} already: give the example another")
    (sample, law), (output, channel) = draws
    source = Measure(((point, body_at(law, position)),), reader.symbols)
    j = fresh(var("j", INT), point, *(domain for _, domain in draws))
    templates = (f"P_{{{show(output)}{bar}{show(sample)}_#1=#2}}" for show, bar in ((text, "|"), (latex, r" \mid ")))
    given_example = substitute(channel, {sample: with_coordinate(sample, j, point)})
    conditional = Definition("P", (j, point), mixture(sample, law, given_example), *templates)
    return source, Measure(((output, conditional(position, point)),), reader.symbols)


def HeldOutExample(index: Any) -> Any:
    """In the random-subset setting, the example of a pair that the algorithm is not trained on."""
    return subset.unused(subset.supersample[index], subset.S[index])


def TrueGap(hypothesis: Any) -> Any:
    """In the random-subset setting, the population risk minus the empirical risk on the training half."""
    return iid.gen(hypothesis, subset.training_half(subset.supersample, subset.S))
