"""The experiments of Wang et al. (2019), on generated dialogues or on your own data."""
