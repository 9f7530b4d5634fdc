"""Immutable trees that never evaluate: scope, substitution, alpha-equivalence and definedness."""

from symbounds.terms.build import *  # noqa: F403
from symbounds.terms.core import Operand as Operand
from symbounds.terms.core import Term as Term
from symbounds.terms.core import num as num
from symbounds.terms.core import term as term
from symbounds.terms.core import var as var
from symbounds.terms.definedness import definedness as definedness
from symbounds.terms.definedness import domain_condition as domain_condition
from symbounds.terms.definedness import is_total as is_total
from symbounds.terms.definedness import strict_arguments as strict_arguments
from symbounds.terms.definitions import Definition as Definition
from symbounds.terms.derivatives import derivative as derivative
from symbounds.terms.functions import FUNCTIONS as FUNCTIONS
from symbounds.terms.functions import Function as Function
from symbounds.terms.functions import Span as Span
from symbounds.terms.histories import past as past
from symbounds.terms.histories import with_coordinate as with_coordinate
from symbounds.terms.infinity import Extended as Extended
from symbounds.terms.infinity import is_never_negative as is_never_negative
from symbounds.terms.line import line_integral as line_integral
from symbounds.terms.line import line_integrand as line_integrand
from symbounds.terms.meaning import Reading as Reading
from symbounds.terms.meaning import finite_meaning as finite_meaning
from symbounds.terms.meaning import joint_absolute as joint_absolute
from symbounds.terms.meaning import meaning as meaning
from symbounds.terms.meaning import reading as reading
from symbounds.terms.respacing import Respacing as Respacing
from symbounds.terms.sorts import *  # noqa: F403
from symbounds.terms.substitution import ScopeError as ScopeError
from symbounds.terms.substitution import body_at as body_at
from symbounds.terms.substitution import rebound as rebound
from symbounds.terms.substitution import rebuild as rebuild
from symbounds.terms.substitution import substitute as substitute
