"""Measures learning on simulated users."""
