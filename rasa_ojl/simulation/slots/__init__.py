"""Veron et al.'s evaluation of slot learning, played against the production learner."""
