import pytest

from moviefinder import MovieFinder, Settings
from moviefinder.indexing.full_build import open_index
from moviefinder.search.engine import Engine


@pytest.fixture(scope="module")
def engine(starter_home):
    settings = Settings(home=starter_home)
    with open_index(settings) as index:
        yield Engine(index, settings)


@pytest.fixture(scope="module")
def search(starter_home):
    with MovieFinder(Settings(home=starter_home)) as finder:
        yield finder.search
