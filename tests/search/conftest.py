import pytest

from moviefinder import MovieFinder, Settings
from moviefinder.search.engine import Engine
from moviefinder.setup import open_index


@pytest.fixture(scope="module")
def engine(starter_home):
    settings = Settings(home=starter_home)
    with open_index(settings) as index:
        yield Engine(index, settings)


@pytest.fixture(scope="module")
def search(starter_home):
    with MovieFinder(Settings(home=starter_home)) as finder:
        yield finder.search
