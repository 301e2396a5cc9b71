"""Errors that a user can act on. Each message is one line: the cause, then the remedy."""


class OjlError(Exception):
    """Something that the user has to put right."""


class SettingError(OjlError):
    """A setting is unknown or has a bad value."""


class DataError(OjlError):
    """Input cannot be used as it is."""


class ModelError(OjlError):
    """A model is missing, damaged or from a newer release."""


class StoreError(OjlError):
    """The database cannot be read or written."""


class LimitError(OjlError):
    """Input is past a stated limit."""


class ConflictError(OjlError):
    """Someone else got there first."""
