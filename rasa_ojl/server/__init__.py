"""Adapters for the Rasa server."""
