"""The `rasa ojl` commands."""
