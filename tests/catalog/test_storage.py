import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moviefinder.catalog.film import Film
from moviefinder.catalog.storage import Catalog, append_films, remove_films, write_catalog
from moviefinder.errors import CatalogError

FIRST, SECOND = Film("enwiki:1", "First", former_ids=("starter:first",)), Film("enwiki:2", "Second")


@pytest.fixture
def path(tmp_path):
    write_catalog(tmp_path / "films.sqlite", [FIRST, SECOND])
    return tmp_path / "films.sqlite"


@given(st.text(st.characters(codec="utf-8"), min_size=1), st.text(), st.lists(st.text()))
def test_any_text_comes_back_as_it_went_in(tmp_path_factory, title, plot, cast):
    path = tmp_path_factory.getbasetemp() / "any.sqlite"
    film = Film("own:1", title, plot=plot, cast=tuple(cast))
    write_catalog(path, [film])
    with Catalog(path) as catalog:
        assert catalog.get("own:1") == film


def test_a_replaced_film_keeps_all_its_ids(path):
    newer = Film("enwiki:1", "Newer", former_ids=("starter:first",))
    append_films(path, [newer])
    with Catalog(path) as catalog:
        assert catalog.get("starter:first") == catalog.get("enwiki:1") == newer
        assert list(catalog) == [SECOND, newer]


def test_a_removed_film_is_gone_but_no_row_moves(path):
    assert remove_films(path, ["starter:first", "unknown"]) == [0]
    with Catalog(path) as catalog:
        assert (catalog.get("enwiki:1"), catalog.row_of("enwiki:2"), len(catalog)) == (None, 1, 1)


def test_a_newer_format_is_refused(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(CatalogError, match="Upgrade moviefinder"):
        Catalog(path)
