from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest
from postgres_server import postgres, postgres_url  # noqa: F401

from moviefinder.catalog.film import Film
from moviefinder.errors import InputError
from moviefinder.settings import Settings
from moviefinder.tastes.store import Tastes

JAWS, ALIEN = Film("enwiki:1", "Jaws", 1975), Film("enwiki:2", "Alien", 1979)


@pytest.fixture(params=["sqlite", "postgres"])
def stored(request):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    return Settings(storage={"postgres_url": url})


@pytest.fixture
def tastes(stored):
    with closing(Tastes(stored)) as opened:
        yield opened


def marks(tastes, user="local"):
    return {(taste.title, taste.kind) for taste in tastes.list(user)}


def test_kinds_and_users_are_separate_but_opinions_replace_each_other(tastes):
    tastes.set(JAWS, "seen", "liked", rating=4.5, date=date(2024, 5, 1))
    tastes.set(ALIEN, "want_to_see", user="ada")
    tastes.set(JAWS, "disliked")
    assert marks(tastes) == {("Jaws", "seen"), ("Jaws", "disliked")}
    assert [(t.rating, t.date) for t in tastes.list(kind="seen")] == [(4.5, "2024-05-01")]
    assert tastes.unset(JAWS, "seen")
    assert not tastes.unset("enwiki:2")
    assert (marks(tastes), marks(tastes, "ada")) == (
        {("Jaws", "disliked")},
        {("Alien", "want_to_see")},
    )


def test_undo_steps_back_and_every_change_raises_the_version(tastes, stored):
    with closing(Tastes(stored)) as elsewhere:
        tastes.set(JAWS, "seen", "liked")
        before = tastes.list()
        assert not tastes.set(JAWS, "liked")
        tastes.set(JAWS, "disliked")
        assert elsewhere.version() == 2
        assert elsewhere.undo() == "marking Jaws (1975) as disliked"
        assert tastes.list() == before
        assert [tastes.undo() is None for _ in range(2)] == [False, True]
        assert (tastes.list(), elsewhere.version(), elsewhere.version("ada")) == ([], 4, 0)


def test_a_former_id_follows_its_film(tastes):
    tastes.set(JAWS, "seen", "liked")
    tastes.set(replace(JAWS, film_id="enwiki:9", former_ids=("enwiki:1",)), "disliked")
    assert {(t.film_id, t.kind) for t in tastes.list()} == {
        ("enwiki:9", "seen"),
        ("enwiki:9", "disliked"),
    }


def test_erasing_leaves_no_trace_and_spares_others(tastes, home):
    tastes.set(JAWS, "liked")
    tastes.set(ALIEN, "liked", user="ada")
    tastes.erase()
    assert not any(b"Jaws" in path.read_bytes() for path in home.glob("tastes*"))
    assert (tastes.list(), tastes.undo(), tastes.version()) == ([], None, 2)
    assert marks(tastes, "ada") == {("Alien", "liked")}


def test_changes_made_at_once_are_all_kept(tastes):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: tastes.set(Film(f"user:{n}", str(n)), "seen"), range(30)))
    assert (len(tastes.list()), tastes.version()) == (30, 30)


@pytest.mark.parametrize(
    ("kinds", "options"),
    [
        ((), {}),
        (("loved",), {}),
        (("liked", "disliked"), {}),
        (("seen",), {"rating": 8}),
        (("seen",), {"user": ""}),
    ],
)
def test_bad_input_is_refused(kinds, options, home):
    with pytest.raises(InputError):
        Tastes(Settings()).set(JAWS, *kinds, **options)
    assert not home.exists()
