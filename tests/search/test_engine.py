import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moviefinder import MovieFinder, Settings
from moviefinder.errors import InputError
from moviefinder.language.text import sentences
from moviefinder.search.engine import Query
from moviefinder.search.passages import TextScorer

SPHERES = "a boy and flying metal balls with blades"


def titles(found):
    return [each["title"] for each in found]


def place(search, text, title):
    return titles(search(text, 1000, threshold=0)).index(title)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("weatherman relives the same day", "Groundhog Day"),
        ("guy relives the same day", "Groundhog Day"),
        ("cartoon, a kid hides a huge robot in a junkyard", "The Iron Giant"),
        ("dinosuars escape on an ilsand theme park", "Jurassic Park"),
        ("something with Sigourney Weaver and marines", "Aliens"),
        ("I think it had navigator in the title", "Flight of the Navigator"),
    ],
)
def test_a_half_memory_finds_the_film(search, text, title):
    assert title in titles(search(text))[:3]


@pytest.mark.parametrize("typed", ["Up", "matrix, the", "amelie", "Alien 1979", "1917", "Jumanjii"])
def test_typing_a_title_finds_that_film(search, typed):
    wanted = {
        "matrix, the": "The Matrix",
        "amelie": "Amélie",
        "Alien 1979": "Alien",
        "Jumanjii": "Jumanji",
    }
    assert search(typed)[0]["title"] == wanted.get(typed, typed)


def test_a_date_shifts_the_order_but_rules_nothing_out(search):
    early, late = (search(f"{SPHERES}, {date}", threshold=0) for date in ("1979", "late 80s"))
    odds = [{each["title"]: each["confidence"] for each in found} for found in (early, late)]
    assert (
        odds[0]["Phantasm"] / odds[0]["Phantasm II"] > odds[1]["Phantasm"] / odds[1]["Phantasm II"]
    )
    assert place(search, f"{SPHERES}, from 2015", "Phantasm") < 10


def test_the_year_of_watching_is_an_upper_bound(search):
    text = "animated film about a robot"
    seen = f"{text}, saw it as a kid around 2001"
    assert place(search, seen, "The Wild Robot") > place(search, text, "The Wild Robot")


@pytest.mark.parametrize(
    "denial", ["It's not Jumanji.", "not jumanji", "Not Alien, Up or Jumanji!"]
)
def test_a_denied_title_is_left_out_and_its_kind_comes_first(search, denial):
    found = titles(
        search(f"kids play a board game that comes to life. {denial}", 1000, threshold=0)
    )
    assert "Jumanji" not in found
    assert found[0].startswith("Zathura")


def test_a_denied_word_is_no_title(search):
    assert "Alien" in titles(search("a creature on a spaceship, the android is not alien"))


def test_an_own_film_with_no_year_is_found_as_readily_as_one_with(finder):
    rows = b"Title,Year,Plot\nTusks,,A walrus keeps a lighthouse.\nHorns,1995,A yak keeps a mill."
    finder.own_films.add(("mine.csv", rows))
    found = [finder.search(text)[0] for text in ("a walrus in a lighthouse", "a yak in a mill")]
    assert [(each["title"], each["confidence"] > 0.5) for each in found] == [
        ("Tusks", True),
        ("Horns", True),
    ]


def test_explicit_filters_are_hard(search):
    found = search(
        "a girl in a strange world", 50, threshold=0, language="japanese", year_from=1995
    )
    assert "Spirited Away" in titles(found)
    assert all(each["year"] >= 1995 for each in found)
    assert "Jumanji" not in titles(search("Jumanji", threshold=0, genre="sci-fi", year_to=1980))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"genre": "noodle"}, "The genres are"),
        ({"language": "Elvish"}, "Unknown language"),
        ({"year_from": 1999, "year_to": 1990}, "after the last"),
        ({"limit": 1001}, "1,000"),
        ({"threshold": 5}, "0 to 1"),
    ],
)
def test_a_bad_option_is_refused(search, options, said):
    with pytest.raises(InputError, match=said):
        search(SPHERES, **options)


@pytest.mark.parametrize(
    "text", ["asdf qwer zxcv", "how do I fix a python import error", "what is the capital of Peru?"]
)
def test_gibberish_and_off_topic_text_give_nothing(search, text):
    assert search(text) == []


@pytest.mark.parametrize(
    "text", ["una película de un niño que tiene un robot", "男の子とロボットの映画"]
)
def test_another_language_earns_a_notice(search, text):
    assert "in English" in search(text).notices[0]


def test_evidence_matches_and_holds_the_ending_back(search):
    text = "giant robot flies up to meet a nuclear missile, parts crawling on a glacier"
    careful, told = search(text)[0], search(text, spoilers=True)[0]
    assert careful["held_back"] > 0
    assert "glacier" not in str(careful)
    assert "glacier" in " ".join(told["evidence"])
    assert "glacier" in told["matched"]


def test_evidence_from_the_index_is_that_of_the_plot_read_afresh(engine):
    ranking, index = engine.search(Query("a boy and his dog get lost at sea")), engine.index
    scorer = TextScorer(ranking.reading, index.ranker.weights, engine.settings.advanced.passages)
    for row in ranking.rows[:40]:
        film, indexed = index.catalog.at(row), index.ranker.documents.plot_of(row)
        assert len(indexed.breaks) == len(sentences(film.plot)) + 1
        assert scorer.evidence(film, 2, False, indexed) == scorer.evidence(film, 2, False)


def test_the_top_of_the_list_is_the_same_at_any_limit(search):
    assert search(SPHERES, 5, threshold=0) == search(SPHERES, 1000, threshold=0)[:5]


def test_a_rejection_passes_its_probability_on(engine):
    before = engine.search(Query(SPHERES))
    after = engine.search(Query(SPHERES, rejected=engine.index.catalog.ids_at(before.rows[:2])))
    assert not set(before.rows[:2]) & set(after.rows)
    assert after.confidences[0] > before.confidences[2]


@given(
    st.text()
    | st.lists(st.sampled_from(["not", "like", "Up", "80s", "-", "dog", "\n"])).map(" ".join)
)
def test_any_text_gives_falling_probabilities(engine, text):
    chances = engine.search(Query(text)).confidences
    assert np.all(np.diff(chances) <= 0)
    assert np.all(chances >= 0)
    assert chances.sum() <= 1.0001


@pytest.mark.parametrize("metric", ["cosine", "euclid"])
def test_every_metric_fetches_nearly_the_same_films(starter_home, metric):
    options = {"search": {"depth": 20}}
    with (
        MovieFinder(Settings(home=starter_home, **options)) as usual,
        MovieFinder(Settings(qdrant={"metric": metric}, **options)) as other,
    ):
        found = [set(titles(each.search(SPHERES, 20, threshold=0))) for each in (usual, other)]
    assert len(found[0] & found[1]) >= 17
