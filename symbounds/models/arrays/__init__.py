"""Terms evaluated over all outcomes at once with NumPy: in floats to search, in intervals for large models."""
