"""Turns conversations into lessons, and lessons into model versions."""
