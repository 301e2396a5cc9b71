import pytest

from tests.learning.kitchen import Kitchen
from tests.services import database

__all__ = ["database"]


@pytest.fixture
def kitchen(database):
    return Kitchen(database)
