"""The shipped reader, from a message in its scene to commands."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moviefinder.catalog.starter import starter_films
from moviefinder.search.questions import question_of
from moviefinder.testing import fake_services
from moviefinder.understanding import commands as c
from moviefinder.understanding.reader import read
from moviefinder.understanding.references import among_namesakes
from moviefinder.understanding.scene import Scene

TITLES = ("Phantasm", "The Iron Giant", "Jaws", "Titanic", "Groundhog Day")
SERVICES = fake_services([*TITLES, "Alien", "Jumanji", "Raiders of the Lost Ark"])
*FILMS, ALIEN = (SERVICES.matcher.exact(title).film for title in (*TITLES, "Alien"))
IDS = [film.film_id for film in FILMS]
LIST = Scene(
    "refinement",
    FILMS,
    questions=[question_of("trait:animation"), question_of("plot:hospital")],
    clues=["90s, a boy befriends a dolphin, and there is a submarine"],
)
LEAD = replace(LIST, focus=FILMS[0])
FOUND = replace(LEAD, phase="qa", confirmed=FILMS[0], questions=[])


def commands(text, scene=LIST):
    return read(text, scene, SERVICES)


def kinds(text, scene=LIST):
    return [type(each) for each in commands(text, scene)]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("2", 1),
        ("the 80s one", None),
        ("the Bill Murray one", 4),
        ("iron giant", 1),
        ("that's it", 0),
        ("yes, Phantasm", 0),
        ("the oldest one", 2),
        ("the second to last one", 3),
        ("Titanic (1997)", 3),
        ("number 9", None),
        ("the 90s one", None),
    ],
)
def test_a_film_is_confirmed_only_if_one_is_meant(text, place):
    confirmed = [each.film for each in commands(text) if isinstance(each, c.Confirm)]
    assert confirmed == ([] if place is None else [IDS[place]])


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("not 1, 2 or 3", [0, 1, 2]),
        ("not the first two", [0, 1]),
        ("none of these", [0, 1, 2, 3, 4]),
        ("no", [0, 1, 2, 3, 4]),
        ("definitely not Jaws", [2]),
        ("no it wasn't", []),
    ],
)
def test_only_the_films_meant_are_rejected(text, places):
    rejected = [
        film for each in commands(text) if isinstance(each, c.Reject) for film in each.films
    ]
    assert rejected == [IDS[place] for place in places]


def test_a_bare_yes_or_no_answers_is_that_it():
    assert commands("yep", LEAD) == [c.Confirm(IDS[0])]
    assert commands("no", LEAD) == [c.Reject(IDS[:1])]
    assert commands("yes") == [c.Chat("which_one")]


def test_one_message_can_do_two_things():
    assert kinds("not 1, it had songs") == [c.Reject, c.AddClue]
    assert kinds("the second one, who directed it?") == [c.Confirm, c.Ask]
    assert kinds("is there a deer in number 2?") == [c.Ask]


@pytest.mark.parametrize(
    "text",
    [
        "there were 2 dogs",
        "none of them survive the night",
        "the first one who dies is the cook",
        "It was like Phantasm but on a boat",
        "they start over in a new town",
        "she opens the second door and finds a lion",
        "he says goodbye to his mother at the station",
    ],
)
def test_numbers_and_verdict_words_in_a_clue_are_the_clue(text):
    assert commands(text, LEAD) == [c.AddClue(text)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("yes, no", ["yes", "no"]),
        ("A. no B. not sure", ["no", "not sure"]),
        ("no to both", ["no", "no"]),
        ("no it wasn't", ["no", None]),
        ("not animated", ["no", None]),
        ("no, there was no hospital", [None, "no"]),
    ],
)
def test_answers_in_words(text, options):
    said = {each.question: each.option for each in commands(text) if isinstance(each, c.Answer)}
    assert [said.get(question["id"]) for question in LIST.questions] == options


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("A. 80s B. not sure", ["1980s", "not sure"]),
        ("sci-fi, early nineties I think", ["1990s", "science fiction"]),
        ("None of these. A. before 1970. B. horror.", ["before 1970", "horror"]),
    ],
)
def test_answers_to_questions_with_several_options(text, options):
    scene = replace(LIST, questions=[question_of("era"), question_of("genre")], clues=["a dog"])
    assert [each.option for each in commands(text, scene) if isinstance(each, c.Answer)] == options


def test_a_hedged_answer_counts_for_less():
    [plain], [hedged] = commands("A. no"), commands("probably not")
    assert plain.weight > hedged.weight


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("not a dolphin, a whale", "dolphin"),
        ("it was the seventies after all", "90s"),
        ("forget the submarine part", "submarine"),
    ],
)
def test_a_correction_drops_the_clue(text, dropped):
    [drop] = [each for each in commands(text) if isinstance(each, c.DropClue)]
    assert dropped in drop.text


def test_what_was_not_there_is_denied_and_not_searched_for():
    assert commands("there were no vampires") == [c.DenyClue("vampires")]


def test_after_confirming():
    assert commands("I loved the ending", FOUND) == [c.Chat("remark")]
    assert commands("oops, I meant number 2", FOUND) == [c.Confirm(IDS[1])]
    assert kinds("a weatherman relives the same day", FOUND) == [c.NewSearch, c.AddClue]
    assert kinds("I want a comedy for tonight", FOUND) == [c.Wish]


def test_a_rejected_film_can_be_restored_or_confirmed_by_name():
    scene = replace(LIST, rejected=[ALIEN])
    assert commands("bring back Alien", scene) == [c.Restore([ALIEN.film_id])]
    assert commands("it was Alien after all", scene) == [c.Confirm(ALIEN.film_id)]


@pytest.mark.parametrize("scene", [Scene(), FOUND])
def test_a_title_in_a_request_is_not_taken_for_plot(scene):
    assert kinds("more like Raiders of the Lost Ark but funnier", scene) == [c.Wish]
    assert kinds("I loved Raiders of the Lost Ark", scene) == [c.Mark]


def test_a_long_post_after_a_confirmed_film_is_a_new_search():
    post = "A girl finds a door behind the wardrobe and meets a talking fox. " * 4 + "Any ideas?"
    assert commands(post, FOUND) == [c.NewSearch(), c.AddClue(post)]


WORDS = "no yes not the one 2 9 first and , . ? A. - Jaws new search thanks or it's who".split()


@given(
    st.text().filter(lambda text: any(map(str.isalnum, text)))
    | st.lists(st.sampled_from(WORDS)).map(lambda words: " ".join(["ok", *words])),
    st.sampled_from(
        [Scene(), LIST, LEAD, FOUND, replace(LIST, shown=[]), replace(LIST, phase="ended")]
    ),
)
def test_any_message_gives_commands_that_can_be_stored(text, scene):
    read = commands(text, scene)
    assert c.loaded(c.stored(*read)) == read != []


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("yes the newer nosferatu, thats mine", 2024),
        ("it's the 2024 nosferatu", 2024),
        ("yes the Eggers nosferatu", 2024),
        ("it's the original nosferatu", 1922),
        ("yes, the 1922 Nosferatu", 1922),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_words_beside_a_title_tell_namesakes_apart(text, year, order):
    twins = [film for film in starter_films() if film.title == "Nosferatu"][::order]
    scene = replace(LIST, shown=[*twins, *FILMS[:3]])
    assert commands(text, scene) == [c.Confirm(f.film_id) for f in twins if f.year == year]


def test_another_title_does_not_tell_namesakes_apart():
    twins = [film for film in starter_films() if film.title == "Nosferatu"]
    mentions = ["Nosferatu", "No Country for Old Men"]
    assert among_namesakes(mentions, " or ".join(mentions), twins) == mentions
    mentions = ["the new Nosferatu", "Old Yeller"]
    assert among_namesakes(mentions, " or ".join(mentions), twins) == [
        "Nosferatu (2024)",
        "Old Yeller",
    ]


@pytest.mark.parametrize(
    ("mentions", "years"),
    [(["Nosferatu", "the newer one"], [2024]), (["old Nosferatu", "new Nosferatu"], [1922, 2024])],
)
def test_each_mention_of_a_namesake_has_its_own_words(mentions, years):
    twins = [film for film in starter_films() if film.title == "Nosferatu"]
    found = among_namesakes(mentions, ", ".join(mentions), twins)
    assert found == [f"Nosferatu ({year})" for year in years]
