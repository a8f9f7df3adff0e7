from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.messages import verdicts
from moviefinder.catalog.film import Film
from moviefinder.search.questions import question_of
from moviefinder.understanding.classifier import classify
from training.messages import scenes

SCENES = scenes()
LIST = SCENES["refinement"]
ALL = [0, 1, 2, 3, 4]


def test_the_tuning_messages_are_read_as_labelled():
    results = verdicts("tuning")
    assert sum(results) >= 0.98 * len(results) > 200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("not 1, 2 or 3", {"kind": "reject", "rejected": [0, 1, 2], "clue": ""}),
        ("not 2-4", {"rejected": [1, 2, 3]}),
        ("none of those it had a dog", {"rejected": ALL, "clue": "it had a dog"}),
        ("No, it was about a submarine", {"rejected": ALL, "clue": "it was about a submarine"}),
        ("no", {"kind": "reject", "rejected": ALL}),
        ("not 1, it's 3", {"kind": "pick", "pick": 2}),
        ("yes, Phantasm", {"kind": "pick", "pick": 0}),
        ("that's it!", {"kind": "pick", "pick": 0}),
        ("the second one who directed it", {"pick": 1, "question": "who directed it"}),
        ("the oldest one", {"pick": 0}),
        ("the 90s one", {"kind": "unclear"}),
        ("number 9", {"kind": "unclear", "problem": "The list only goes up to 5."}),
        ("who directed it?", {"kind": "unclear"}),
        ("oh I remember, it's called Jumanji", {"kind": "clue", "title": "Jumanji"}),
        ("show spoilers", {"kind": "spoilers"}),
        ("none of them survive the night", {"kind": "clue"}),
        ("there were 2 kids and a giant", {"kind": "clue"}),
        ("the first one who dies is the cook", {"kind": "clue"}),
        ("It was like Phantasm but on a boat", {"kind": "clue"}),
        ("Phantasm but on a boat", {"kind": "clue"}),
        ("sounds like Phantasm", {"kind": "pick", "pick": 0}),
        ("they start over in a new town", {"kind": "clue"}),
        ("I loved it as a kid, it had a dragon", {"kind": "clue"}),
        ("two sisters", {"kind": "clue"}),
        ("she opens the second door and finds a lion", {"kind": "clue"}),
        ("the second to last one", {"kind": "pick", "pick": 3}),
        ("anything but 2", {"kind": "reject", "rejected": [1]}),
        ("number 4? no way", {"kind": "reject", "rejected": [3]}),
        ("ditch the middle one", {"kind": "reject", "rejected": [2]}),
        ("that's it, the cartoon", {"kind": "pick", "pick": 1}),
        ("yep thats my film", {"kind": "pick", "pick": 0}),
        ("more recent", {"kind": "clue"}),
        ("from the top", {"kind": "new_search"}),
    ],
)
def test_messages_about_a_list(text, expected):
    intent = classify(text, LIST)
    assert {key: intent.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "options", "clue"),
    [
        ("yes, no", ["yes", "no"], ""),
        ("no no", ["no", "no"], ""),
        ("A. no B. not sure", ["no", "not sure"], ""),
        ("1. yes 2. no", ["yes", "no"], ""),
        ("no to both", ["no", "no"], ""),
        ("Was there a hospital? no", [None, "no"], ""),
        ("no, there was no hospital", [None, "no"], ""),
        ("not animated and no hospital", ["no", "no"], ""),
        ("live action. A nurse poisons people", ["no", "yes"], "A nurse poisons people"),
        ("I don't remember a hospital", [None, "not sure"], ""),
    ],
)
def test_free_text_answers(text, options, clue):
    intent = classify(text, LIST)
    given = {answer["question"]: answer["option"] for answer in intent["answers"]}
    assert [given.get(question["id"]) for question in LIST.questions] == options
    assert (intent["kind"], intent["clue"]) == ("clue", clue)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("A. 1980s. B. horror.", ["1980s", "horror"]),
        ("sci-fi, early nineties I think", ["1990s", "science fiction"]),
        ("None of these. A. before 1970. B. not sure.", ["before 1970", "not sure"]),
        ("not sure, comedy", ["not sure", "comedy"]),
    ],
)
def test_answers_to_questions_with_several_options(text, options):
    scene = replace(LIST, questions=[question_of("era"), question_of("genre")])
    assert [answer["option"] for answer in classify(text, scene)["answers"]] == options


def test_a_hedged_answer_and_a_lone_no_count_for_less():
    plain, hedged, lone = (
        classify(text, LIST)["answers"][0] for text in ("A. no", "probably not", "no")
    )
    assert plain["weight"] > hedged["weight"] > lone["weight"]


def test_a_common_word_is_no_slip_for_a_title():
    scene = replace(LIST, shown=[Film("mine:1", "Star Kid", 1997)])
    assert classify("start from scratch", scene)["kind"] == "new_search"
    assert classify("star kid", scene)["kind"] == "pick"


def test_a_title_with_a_not_in_it_can_be_rejected():
    scene = replace(LIST, shown=[Film("mine:1", "This Film Is Not Yet Rated", 2006)])
    assert classify("not this film is not yet rated", scene)["kind"] == "reject"
    assert classify("this film is not yet rated", scene)["kind"] == "pick"


def test_a_second_thought_can_pick_another_film():
    intent = classify("oops, I meant number 2", SCENES["qa"])
    assert (intent["kind"], intent["pick"]) == ("pick", 1)


WORDS = "no yes not the one 2 9 first and , . ? A. - Amélie new search thanks or it's who".split()


@given(
    st.text().filter(lambda text: any(map(str.isalnum, text)))
    | st.lists(st.sampled_from(WORDS)).map(lambda words: " ".join(["ok", *words])),
    st.sampled_from(
        [*SCENES.values(), replace(LIST, shown=[]), replace(LIST, phase="recommendation")]
    ),
)
def test_any_message_points_only_at_films_on_show(text, scene):
    intent = classify(text, scene)
    places = [*intent.get("rejected", []), *([intent["pick"]] if "pick" in intent else [])]
    assert all(0 <= place < len(scene.shown) for place in places)


@pytest.mark.parametrize("phase", ["discovery", "qa", "ended"])
@pytest.mark.parametrize("title", ["Raiders of the Lost Ark", "The Man Who Wasn't There"])
def test_a_title_in_a_request_is_not_taken_for_plot(title, phase):
    assert classify(f"more like {title} but funnier", SCENES[phase])["kind"] == "recommend"
    assert classify(f"I loved {title}", SCENES[phase])["kind"] == "preference"


def test_a_long_post_after_a_confirmed_film_is_a_new_search():
    post = "A girl finds a door behind the wardrobe and meets a talking fox. " * 4 + "Any ideas?"
    intent = classify(post, SCENES["qa"])
    assert (intent["kind"], intent["clue"]) == ("new_search", post)


@pytest.mark.parametrize("title", ["In the Mood for Love", "I Love You, Man"])
def test_a_title_that_reads_as_a_request_is_searched_for(title):
    assert classify(title, SCENES["discovery"])["kind"] != "describe"
    assert classify(title, SCENES["discovery"], title.__eq__)["kind"] == "describe"
