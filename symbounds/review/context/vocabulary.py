"""The words that are known to be harmless beside a formula, as stems."""

import re

_GRAMMAR = """a an the any all each every some this these those our its their it we us one two both such same other
    another also only just now again here there above below following is are be been being was has have
    having can will must does of in on for to by with from at as into than and so then thus hence therefore if when
    where since because let fix fixed given arbitrary suppose assume consider recall observe denote
    define set write take put get give obtain yield imply follow hold satisfy use apply plug substitute rearrange
    divide multiply bound prove show see find conclude desired
    respect respectively case term side expression definition assumption lemma theorem inequality equation proof claim
    result exist i.e s.t w.l.o.g a.s appropriate suitable later determined specified"""
_PARAMETERS = """constant parameter number real integer natural scalar value positive negative non nonnegative strictly
    small large enough sufficiently least most absolute universal numerical deterministic finite upper lower size step
    stepsize learning rate horizon time total dimension confidence level probability accuracy tolerance precision
    radius diameter lipschitz smooth smoothness regularization discount factor mean variance proxy standard deviation
    expectation expected true training privacy"""
_VARIABLES = """random variable independent identically distributed i.i.d iid bounded function convex concave valued
    gaussian"""
_ASIDES = """almost surely everywhere uniformly always throughout further furthermore moreover addition without loss
    generality simplicity brevity convenience notation notational particular general choice equivalently constant"""
_SEQUELS = """a an the all any each every some for if when as in by is are be hold given fixed arbitrary respectively
    i.e s.t a.s w.l.o.g above below again since because"""
_OPTIMA = """minimize minimise minimizer minimiser maximize maximise maximizer maximiser over unique global function
    objective loss risk empirical"""
_SIGNS = "rademacher random sign variable vector sequence independent i.i.d iid uniform uniformly fair symmetric"
_ENDING = re.compile(r"(?:ing|i?e[sd]|s|y|e)$")
_WORD = re.compile(r"\\\w*(?:ref|cite)\w*\{[^{}]*\}|\\[A-Za-z]+|'s\b|([A-Za-z]+(?:\.[a-z]\b)*)")


def stems_of(words: str) -> set[str]:
    """Setting and sets are both set."""
    stems = (_ENDING.sub("", word.lower()) or word for word in _WORD.findall(words) if word)
    return {re.sub(r"(.)\1$", r"\1", stem) for stem in stems}


OF_GRAMMAR = stems_of(_GRAMMAR)
OF_PARAMETERS = OF_GRAMMAR | stems_of(_PARAMETERS)
OF_NUMBERS = OF_PARAMETERS | stems_of(_VARIABLES)
OF_SEQUELS = stems_of(f"{_SEQUELS} {_ASIDES}")
OF_SIGNS = OF_GRAMMAR | stems_of(_SIGNS)
OF_OPTIMA = OF_GRAMMAR | stems_of(_OPTIMA)
OF_HYPOTHESES = OF_NUMBERS | stems_of(_ASIDES)
