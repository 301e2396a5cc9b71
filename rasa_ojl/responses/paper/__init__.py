"""The Incremental Dialogue System of Wang et al. (2019), as published."""
