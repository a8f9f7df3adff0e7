"""The tuning values reach the code that uses them."""

import pytest

from moviefinder import MovieFinder, Settings
from moviefinder.errors import ConfigError

VAGUE = "a boy makes a strange friend"


def title_confidence(finder):
    return finder.search("Jaws")[0]["confidence"]


def story_length(finder):
    return len(finder.film(finder.search("Jaws")[0]["film_id"])["plot"])


def questions(finder):
    return len(finder.ask(VAGUE).questions)


def passage_relevance(finder):
    found = finder.retrieval_tool.invoke({"query": "a shark attacks swimmers at a beach town"})
    return found["retrieved_content"][0]["relevance_score"]


def typo_confidence(finder):
    return finder.match("The Shinning")[0]["confidence"]


def reasons(finder):
    return sum(len(each["evidence"]) for each in finder.recommendations().similar("Jaws", 10))


def short_films(finder):
    return finder._services.recommender.read_wishes("something short")["minutes"][1]


def likes(finder):
    finder.history().erase()
    finder.history().import_file(("a.csv", b"Title,Rating\nJaws,4"))
    return len(finder.history().list()[0]["kinds"])


@pytest.mark.parametrize(
    ("group", "change", "measure"),
    [
        ("ranking", {"title_odds": 0}, title_confidence),
        ("passages", {"ending_share": 0.7}, story_length),
        ("questions", {"min_gain": 10}, questions),
        ("retrieval", {"film_weight": 0}, passage_relevance),
        ("titles", {"min_confidence": 1}, typo_confidence),
        ("titles", {"likeness": {"spelling": [0.9, 0.86, 0.86, 0]}}, typo_confidence),
        ("reasons", {"shown": 1}, reasons),
        ("wishes", {"short": 80}, short_films),
        ("marks", {"liked_from": 4.5}, likes),
    ],
)
def test_a_changed_value_takes_effect(finder, group, change, measure):
    with MovieFinder(Settings(advanced={group: change})) as tuned:
        assert measure(tuned) < measure(finder)


def test_a_shared_cache_keeps_differently_tuned_lists_apart(finder, monkeypatch):
    with MovieFinder(Settings(advanced={"reasons": {"shown": 1}})) as tuned:
        shared = finder._services.cache
        for name in ("get", "set"):
            monkeypatch.setattr(tuned._services.cache, name, getattr(shared, name))
        assert reasons(finder) > reasons(tuned)


def test_a_value_out_of_bounds_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("MOVIEFINDER_ADVANCED__QUESTIONS__MISTAKES", "0")
    with pytest.raises(ConfigError, match=r"Bad value for advanced\.questions\.mistakes"):
        Settings()
