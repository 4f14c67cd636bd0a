import os
import threading

import pytest

from tests.pages.conftest import gateway, page

__all__ = ["gateway", "page"]


@pytest.fixture
def hung_folder(monkeypatch):
    """Listing any folder named `Stuck…` blocks, as on a dead mount, between `clear` and `set`."""
    answers, scandir = threading.Event(), os.scandir

    def listing(path):
        if os.path.basename(str(path)).startswith("Stuck"):
            answers.wait()
        return scandir(path)

    answers.set()
    monkeypatch.setattr(os, "scandir", listing)
    yield answers
    answers.set()
