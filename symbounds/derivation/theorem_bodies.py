from symbounds.derivation.failures import Unproved as Unproved
