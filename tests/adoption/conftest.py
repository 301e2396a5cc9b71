import pytest

from tests.adoption.commands import copy_diner


@pytest.fixture
def diner(tmp_path, monkeypatch):
    """A stock assistant with a form, a fallback rule and a handoff intent. It is the cwd."""
    folder = copy_diner(tmp_path)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("DINER_DB", "chats.db")
    monkeypatch.delenv("OJL_DATABASE_URL", raising=False)
    return folder
