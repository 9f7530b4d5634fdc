"""The mathematics: theorems in the users' language, one file a topic.

The order below is that of a textbook. The search may use, in a theorem's proof, only the theorems before it.
"""
