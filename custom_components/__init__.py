"""The assistant's own NLU components."""
