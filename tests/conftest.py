import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.servers import QUIET, rasa

os.environ.update(QUIET)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """Gives a fresh copy of a trained starter. `OJL_TEST_STARTERS` keeps them between runs."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    home = Path(os.environ.get("OJL_TEST_STARTERS") or shared)

    def copy(template):
        with FileLock(home / f"{template}.lock"):
            if not any((home / template).glob("models/*.tar.gz")):
                shutil.rmtree(home / template, ignore_errors=True)
                rasa(home, "ojl", "init", template, "--template", template)
                rasa(home / template, "train")
        folder = tmp_path_factory.mktemp(template) / "assistant"
        return Path(shutil.copytree(home / template, folder))

    return copy
