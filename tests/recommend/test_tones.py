"""Moods, subjects, limits and audiences, in the chat on the real starter."""

import pytest

from moviefinder.recommend.senses import sensed
from moviefinder.recommend.tones import INTENSITIES, MOODS, labels
from moviefinder.recommend.wishes import Sense


def tones(reply):
    assert reply.phase == "recommendation"
    assert reply.candidates
    return [labels()[each["film_id"]] for each in reply.candidates]


@pytest.fixture
def chat(finder):
    return finder.conversation()


def test_every_label_is_well_formed():
    for label in labels().values():
        assert 3 <= label.age <= 18
        assert len(label.levels) == len(INTENSITIES)
        assert {*label.moods} <= MOODS.keys()


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("something cosy for tonight", "cosy"),
        ("recommend something mind-bending", "mindbending"),
        ("date night, nothing heavy", "romantic"),
        ("I want to watch something really bleak", "bleak"),
    ],
)
def test_a_mood_or_an_occasion_counts(chat, text, mood):
    assert all(mood in label.moods for label in tones(chat.send(text)))


def test_a_subject_is_a_wish_and_the_reason(chat):
    reply = chat.send("I want to watch a movie about time travel")
    assert all("time travel" in label.subjects for label in tones(reply))
    assert all("time travel" in each["evidence"][0] for each in reply.candidates)


def test_a_degree_is_no_ban(chat):
    reply = chat.send("recommend horror, not too gory")
    assert all("horror" in each["facts"]["genres"] for each in reply.candidates)
    assert all(label.levels[1] <= 1 for label in tones(reply))


def test_an_audience_holds_until_it_is_lifted(chat):
    for text in ("what can I watch with my six year old?", "more", "something like Jurassic Park"):
        reply = chat.send(text)
        assert all(label.age <= 6 for label in tones(reply))
        assert "estimates" in " ".join(reply.notices)
    later = chat.send("the kids are in bed now, suggest a horror film")
    assert all(label.age > 10 for label in tones(later))


def test_the_wish_that_gives_way_is_named_and_never_the_audience(chat):
    reply = chat.send("suggest a 1950s war film for my 4 year old")
    assert all(label.age <= 4 for label in tones(reply))
    assert "I let go of" in reply.text


@pytest.mark.parametrize(
    ("words", "age"),
    [
        ("my daughter is 4", 4),
        ("a seven year old", 7),
        ("my 9yo and her 5 year old brother", 5),
        ("two kids, aged 10 and 12", 10),
        ("they're both under seven", 5),
        ("my little one", 6),
        ("our 18 month old", 3),
        ("my 2nd graders", 7),
        ("the whole family", None),
    ],
)
def test_the_youngest_viewers_age_is_parsed(words, age):
    assert sensed({}, [Sense("child", words)], {}).get("age") == age


def test_a_mood_displaces_its_opposite_and_lifts_its_limit():
    earlier = {"moods": ["cosy", "slow"], "most": {"heavy": 1, "gore": 0}}
    now = sensed(earlier, [Sense("bleak", "darker")], earlier)
    assert now == {"moods": ["slow", "bleak"], "most": {"gore": 0}}
