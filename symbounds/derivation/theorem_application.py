from symbounds.derivation.failures import Undetermined as Undetermined
