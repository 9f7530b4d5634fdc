"""From a searched model to a certified one."""

from typing import NamedTuple

from symbounds.models.certification import certify
from symbounds.models.evaluation import Evaluation
from symbounds.models.model import Model
from symbounds.models.search.restatement import Restatement

CERTIFYING_WORK = 200_000


class FoundModel(NamedTuple):
    """`is_plain` says that the claim fails for more than a side being undefined."""

    model: Model
    is_plain: bool


def witness_from(problem: Restatement, searched: Model) -> FoundModel | None:
    model = problem.realised(searched)
    result = certify(problem.claim, problem.hypotheses, model, CERTIFYING_WORK, literal=True) if model else None
    if not result:
        return None
    return FoundModel(
        result.model, Evaluation(result.model, CERTIFYING_WORK, lenient=True).truth(problem.claim) is False
    )
