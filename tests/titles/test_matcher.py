# ruff: noqa: F811
import json
import unicodedata

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from title_catalog import FILMS, ScriptedJudge, open_matcher  # noqa: F401

from moviefinder.errors import InputError
from moviefinder.infra.cache import MemoryCache


def label(match):
    return match.film.label if match.film else None


EXACT = {
    "Blade Runner 2049 (2017)": "Blade Runner 2049 (2017)",
    "blade runner 2049": "Blade Runner 2049 (2017)",
    "Blade Runner 1982": "Blade Runner (1982)",
    "Blade Runner (Director's Cut)": "Blade Runner (1982)",
    "Blade Runner: The Final Cut [Blu-ray]": "Blade Runner (1982)",
    "1917 2019": "1917 (2019)",
    "1917.2019.2160p.WEB-DL.mkv": "1917 (2019)",
    "2012": "2012 (2009)",
    "Casablanca (1943)": "Casablanca (1942)",
    "The Thing": "The Thing (1982)",
    "thing, 2011": "The Thing (2011)",
    "1984 - Dune": "Dune (1984)",
    "Dune (1984 film)": "Dune (1984)",
    "Heat": "Heat (1995)",
    "The Heat": "The Heat (2013)",
    "Matrix, The": "The Matrix (1999)",
    "Haine, La (1995)": "La Haine (1995)",
    "WALL-E": "WALL·E (2008)",
    "walle": "WALL·E (2008)",
    unicodedata.normalize("NFD", "AMÉLIE"): "Amélie (2001)",
    "Rocky 2": "Rocky II (1979)",
    "godfather 2": "The Godfather Part II (1974)",
    "Twelve Monkeys": "12 Monkeys (1995)",
    "Kill Bill Vol. II": "Kill Bill: Volume 2 (2004)",
    "fast and furious": "Fast & Furious (2009)",
    "8 1/2": "8½ (1963)",
    "$": "$ (1971)",
    "500 days of summer": "(500) Days of Summer (2009)",
    "Face/Off": "Face/Off (1997)",
    "Chihiro (Sen to Chihiro no kamikakushi) (2001)": "Spirited Away (2001)",
    "The.Matrix.1999.1080p.BluRay.x264-GROUP.mkv": "The Matrix (1999)",
    "The.Matrix.1999.REMASTERED.720p": "The Matrix (1999)",
    "Blade.Runner.2049.1080p.BluRay.mkv": "Blade Runner 2049 (2017)",
    "D:\\Films\\[group] Dune (1984) [1080p].mp4": "Dune (1984)",
    "tt0133093": "The Matrix (1999)",
    "https://m.imdb.com/title/tt0133093/?ref_=x": "The Matrix (1999)",
    "https://www.themoviedb.org/movie/603-the-matrix": "The Matrix (1999)",
    "Anything {tmdb-603}": "The Matrix (1999)",
    "https://en.wikipedia.org/?curid=30007": "The Matrix (1999)",
    "https://en.wikipedia.org/wiki/The_Thing_(2011_film)#Plot": "The Thing (2011)",
    "https://letterboxd.com/film/dune-1984/": "Dune (1984)",
    "starter:matrix": "The Matrix (1999)",
    "Velvet Nights": "Velvet Nights (1978)",
}
ALIKE = {
    "Terminator 2": "Terminator 2: Judgment Day (1991)",
    "Terminator: Judgment Day": "Terminator 2: Judgment Day (1991)",
    "Dr Strangelove": "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb (1964)",
    "master and comander": "Master and Commander: The Far Side of the World (2003)",
    "Fury Road": "Mad Max: Fury Road (2015)",
    "Mad Max (2015)": "Mad Max: Fury Road (2015)",
    "Pirates of the Caribbean": "Pirates of the Caribbean: The Curse of the Black Pearl (2003)",
    "Star Wars: Episode V - The Empire Strikes Back": "The Empire Strikes Back (1980)",
    "harry potter chamber of secrets": "Harry Potter and the Chamber of Secrets (2002)",
    "Kill Bill": "Kill Bill: Volume 1 (2003)",
    "shawshenk redemtion": "The Shawshank Redemption (1994)",
    "teh matrix": "The Matrix (1999)",
    "Matirx": "The Matrix (1999)",
    "Forest Gump": "Forrest Gump (1994)",
    "The Colour Purple": "The Color Purple (1985)",
    "Oceans Elevn": "Ocean's Eleven (2001)",
}
UNKNOWN = [
    *("Rocky 3", "Rocky Balboa", "Toy Story", "Toy Story 2", "Alien 3", "Predators", "Jaws 2"),
    *("Tremors: Shrieker Island", "The Dark Knight Rises", "Dune: Part Two", "Dune (Part Two)"),
    *("Wonder Woman 1984", "The Matrix Reloaded", "Kill Bill 3", "Terminator", "The Godmother"),
    *("The Thing (1951)", "Zorblax the Unready", "tt9999999", "The Matrix tt0000001", "", "?!"),
    *("Velvet Nihgts", "https://example.com/heat", "Return of the Blade Runner"),
]


def test_exact_matches(open_matcher):
    found = open_matcher().match_many(EXACT)
    assert {match.query: label(match) for match in found} == EXACT
    assert {(match.match_type, match.confidence) for match in found} == {("exact", 1.0)}


def test_second_pass_matches(open_matcher):
    found = open_matcher().match_many(ALIKE)
    assert {match.query: label(match) for match in found} == ALIKE
    assert all(m.match_type == "semantic" and 0.85 <= m.confidence < 1 for m in found)


def test_sequels_and_unknown_titles_match_nothing(open_matcher):
    assert {m.query: label(m) for m in open_matcher().match_many(UNKNOWN) if m.film} == {}


def test_namesakes_go_by_year_then_fame_and_return_the_others(open_matcher):
    matcher = open_matcher()
    found = matcher.match("Dune").to_json()
    assert list(found) == ["query", "film", "match_type", "confidence", "alternatives"]
    assert [film["year"] for film in (found["film"], *found["alternatives"])] == [2021, 1984]
    assert matcher.match("Dune", 1985).film.year == 1984
    assert {film.year for film in matcher.match("Dune", 2000).alternatives} == {2021, 1984}


def test_adult_films_are_guessed_only_when_allowed(open_matcher):
    assert open_matcher().match("Velvet Nihgts").alternatives == ()
    assert open_matcher(catalog={"include_adult": True}).match("Velvet Nihgts").film.adult


def test_strategy_and_threshold_are_settings(open_matcher):
    def types(**titles):
        return [m.match_type for m in open_matcher(titles=titles).match_many(["Jaws", "Matirx"])]

    assert types(strategy="exact") == types(match_threshold=0.99) == ["exact", "none"]
    assert types(strategy="semantic") == ["semantic", "semantic"]


def test_the_judge_decides_close_cases_only_and_once(open_matcher):
    judge, cache = ScriptedJudge(), MemoryCache()
    matcher = open_matcher(judge=judge, cache=cache)
    names = ["Jaws", "Matirx", "Jaws 2", "Qwxz", "Shawshank Prison Redemption"]
    found = matcher.match_many([*names, "SHAWSHANK PRISON: REDEMPTION"])
    assert judge.asked == [(names[-1], "The Shawshank Redemption (1994)", None)]
    assert (found[-1].confidence, found[-1].reasoning) == (0.9, "the model says so")
    other = ScriptedJudge(match=False)
    other.name = "another model"
    assert open_matcher(judge=other, cache=cache).match(names[-1]).film is None


@pytest.mark.parametrize(("verdict", "calls"), [(False, 2), (None, 1)])
def test_judgements_are_rationed_and_stop_at_a_failure(open_matcher, verdict, calls):
    judge = ScriptedJudge(verdict)
    matcher = open_matcher(judge=judge, titles={"max_judgements": 2})
    found = matcher.match_many(["Predators", "The Godmother", "Jaws (1977)"])
    assert len(judge.asked) == calls
    assert [match.film for match in found] == [None] * 3


def test_like_meanings_are_candidates_for_the_judge(open_matcher):
    def encode(texts):
        sharks = np.array([text in ("Jaws", "Big Shark") for text in texts])
        return np.stack([sharks, ~sharks], axis=1).astype(np.float32)

    unjudged = open_matcher(encode=encode).match("Big Shark")
    assert (unjudged.film, unjudged.alternatives[0].title) == (None, "Jaws")
    assert (
        open_matcher(encode=encode, judge=ScriptedJudge()).match("Big Shark").film.title == "Jaws"
    )


def test_an_empty_catalogue_and_an_overlong_title(open_matcher):
    assert open_matcher([]).match("Jaws").film is None
    with pytest.raises(InputError, match="500 characters"):
        open_matcher().match("x" * 501)


def test_any_text_gets_an_answer(open_matcher):
    matcher = open_matcher()
    pieces = [*"():,.-/[]²٣ \0\ud800", "the", " aka ", "1999", "tt0133093", ".mkv", "Rocky", " or "]

    @settings(max_examples=400, suppress_health_check=list(HealthCheck))
    @given(st.text(max_size=30) | st.lists(st.sampled_from(pieces), max_size=9).map("".join))
    def check(text):
        found = matcher.match(text)
        assert json.loads(json.dumps(found.to_json()))["query"] == text
        assert found.film in (None, *FILMS)

    check()
