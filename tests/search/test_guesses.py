"""A caller's own guesses, on the real starter."""

import pytest

from moviefinder import MovieFinderError

VAGUE = "some people go out to sea on a boat and are in danger"
SHARK = "a police chief hunts a huge shark that eats swimmers at a beach town"


def test_a_guess_that_the_plot_allows_comes_first(finder):
    assert finder.search(VAGUE)[0]["title"] != "Jaws"
    found = finder.search(VAGUE, guesses=[{"title": "jaws", "year": 1975, "chance": 0.8}])
    assert found[0]["title"] == "Jaws"
    assert sum(each["confidence"] for each in found) < 1


def test_a_confident_guess_that_the_plot_denies_does_not(finder):
    assert finder.search(SHARK, guesses=[{"title": "Amelie", "chance": 0.95}])[0]["title"] == "Jaws"


def test_a_stray_guess_does_not_ride_on_one_that_fits(finder):
    guesses = [{"title": "Amelie", "chance": 0.7}, {"title": "Jaws", "chance": 0.2}]
    assert finder.search(SHARK, guesses=guesses)[0]["title"] == "Jaws"


def test_filters_hold_for_guesses(finder):
    found = finder.search(VAGUE, year_from=1990, guesses=[{"title": "Jaws"}])
    assert "Jaws" not in [each["title"] for each in found]


def test_a_likely_guess_outside_the_catalogue_is_named_and_is_no_candidate(finder):
    found = finder.search(
        VAGUE, guesses=[{"title": "Sea Hunt Nights", "year": 1961, "chance": 0.7}]
    )
    assert 'suggests "Sea Hunt Nights (1961)"' in found.notices[0]
    assert list(found) == list(finder.search(VAGUE))


@pytest.mark.parametrize(
    ("guesses", "message"),
    [([{"title": "Jaws", "chance": 60}], "Guess 1 chance"), ([{}], "title"), ("Jaws", "a list")],
)
def test_a_bad_guess_is_named(finder, guesses, message):
    with pytest.raises(MovieFinderError, match=message):
        finder.search(VAGUE, guesses=guesses)
