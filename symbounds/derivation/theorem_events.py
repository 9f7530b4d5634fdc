from symbounds.derivation.failures import OverBudget as OverBudget
from symbounds.derivation.statements import tail_event as tail_event
