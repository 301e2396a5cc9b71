"""Answering when sure and learning from people (Wang et al. 2019)."""
