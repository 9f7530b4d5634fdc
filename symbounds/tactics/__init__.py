"""The rules that are algorithms. What is only mathematics is a theorem, in `library`."""
