"""Entropy and divergences: tensorization, Pinsker, Fano, data processing, and the bounds that rest on them."""
