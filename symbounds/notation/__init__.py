"""sympy expressions, text and LaTeX: into terms, and back."""
