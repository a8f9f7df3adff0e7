from contextlib import ExitStack

import pytest
from served import served

from moviefinder import Settings


@pytest.fixture
def start(settings):
    """Starts a server on the starter catalogue with these settings, and gives its client."""
    with ExitStack() as running:
        yield lambda **sections: running.enter_context(served(Settings(**sections)))


@pytest.fixture
def api(start):
    return start()
