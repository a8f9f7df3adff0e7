import pytest
from fake_tmdb import FakeTmdb, movie

from moviefinder import MovieFinder, Settings


def confirmed(finder, title="The Iron Giant"):
    conversation = finder.conversation()
    conversation.send(title)
    assert conversation.send("1").confirmed["title"] == title
    return conversation


def test_facts_and_plot_are_answered_with_their_source_and_without_spoilers(finder):
    conversation = confirmed(finder)
    for question, expected in {
        "who directed it?": "Brad Bird",
        "cast": "Vin Diesel",
        "when did it come out and how long is it?": "1999.\n\nThe Iron Giant runs 86 minutes",
        "what is it about?": "metal-eating robot",
        "where does the boy hide it?": "scrapyard",
    }.items():
        text = conversation.send(question).text
        assert expected in text
        assert "Source: " in text
        assert "glacier" not in text


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("is Vin Diesel in it", "Yes, Vin Diesel"),
        ("is Bill Murray in it", "Not that I know of"),
        ("is it under two hours?", "Yes."),
        ("is it from the 80s?", "No."),
        ("is there a saxophone?", "My sources don't say"),
        ("did it win any oscars?", "My sources don't say"),
        ("where can I watch it?", "My sources don't say where to watch it. TMDB"),
    ],
)
def test_the_answer_or_the_admission_comes_first(finder, question, opening):
    assert confirmed(finder).send(question).text.startswith(opening)


def test_an_answer_in_the_ending_is_offered_and_not_shown(finder):
    conversation = confirmed(finder)
    offered = conversation.send("is there a glacier?").text
    assert ("Shall I tell you?" in offered, "glacier" in offered) == (True, False)
    assert "glacier" in conversation.send("yes").text
    assert "glacier" in confirmed(finder).send("how does it end?").text


def test_a_wish_for_no_spoilers_outlasts_the_search(finder):
    conversation = confirmed(finder, "Jaws")
    assert "No spoilers" in conversation.send("I don't want to know the ending").text
    conversation.send("new search")
    conversation.send("The Iron Giant")
    conversation.send("1")
    assert "glacier" not in conversation.send("how does it end?").text


def test_a_question_about_another_film_changes_nothing_that_is_confirmed(finder):
    reply = confirmed(finder).send("who directed Blade Runner?")
    assert ("Ridley Scott" in reply.text, reply.confirmed["title"]) == (True, "The Iron Giant")


def test_a_persons_other_films_are_listed(finder):
    text = confirmed(finder, "Jaws").send("what else did the director make?").text
    assert text.startswith("Steven Spielberg also directed")
    assert "Jaws" not in text


def test_listed_films_are_told_apart(finder):
    conversation = finder.conversation()
    first, second, *_ = conversation.send("men on a boat hunt a huge animal").candidates
    assert conversation.send("which of these has Roy Scheider?").text.startswith("Jaws (1975) has")
    reply = conversation.send("how are 1 and 2 different?")
    assert all(each["facts"]["directors"][0] in reply.text for each in (first, second))
    assert reply.confirmed is None


def test_a_part_is_found_where_the_plot_names_its_actor(finder, tmp_path):
    plot = "Olaf (Ned Brisk), a walrus, opens a bakery. Inspector Vane (Ida Moll) closes it. Ends."
    (tmp_path / "films.csv").write_text(f'title,plot\nTusk Loaf,"{plot}"')
    finder.own_films.add(tmp_path / "films.csv")
    text = confirmed(finder, "Tusk Loaf").send("who played Olaf?").text
    assert text.startswith("Ned Brisk plays Olaf.")


@pytest.mark.usefixtures("settings")
def test_with_tmdb_it_says_where_to_watch_with_the_credits(serve):
    server = serve(FakeTmdb([movie(7, "The Iron Giant", 1999)]))
    with MovieFinder(Settings(tmdb=FakeTmdb.settings(server))) as finder:
        text = confirmed(finder).send("where can I watch it?").text
    assert "stream it on Streamly" in text
    assert "JustWatch" in text
