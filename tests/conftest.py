import math
import os
import shutil
import tempfile

import pytest
from hypothesis import settings

from rlframe.engine import tailoring

# Few tests run for long enough to repay tailoring, which has tests of its own.
tailoring.PATIENCE = math.inf

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="write the snapshots instead of comparing them")


def pytest_configure(config):
    # One cache for all the workers, which inherit the variable. Setting it beforehand keeps it between sessions.
    if "RLFRAME_CACHE" not in os.environ:
        folder = os.environ["RLFRAME_CACHE"] = tempfile.mkdtemp(prefix="rlframe-cache-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_collection_modifyitems(items):
    # The longest tests go first, so that no worker is left alone with one at the end.
    items.sort(key=lambda item: item.path.name != "test_specs.py")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
