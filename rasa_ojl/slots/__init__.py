"""Learning entities from corrections (Veron et al. 2020)."""
