"""The search for claims about the special functions: which laws to bring in, and where to use induction."""
