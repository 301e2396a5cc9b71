from tests.services import database

__all__ = ["database"]
