"""Documents, pictures and terminal output made from checked derivations."""
