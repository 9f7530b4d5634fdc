"""The checker of certificates: all that "proved" rests on in a claim about real numbers."""
