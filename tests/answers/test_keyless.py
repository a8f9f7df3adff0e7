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
        "when did it come out and how long is it?": "1999. The Iron Giant runs 86 minutes",
        "what is it about?": "metal-eating robot",
        "where does the boy hide it?": "scrapyard",
    }.items():
        text = conversation.send(question).text
        assert expected in text
        assert "Source: " in text
        assert "glacier" not in text


def test_the_ending_is_told_only_when_asked_for(finder):
    conversation = confirmed(finder)
    assert "near the end" in conversation.send("is there a glacier?").text
    assert "glacier" in conversation.send("how does it end?").text


def test_what_is_not_known_is_admitted(finder):
    conversation = confirmed(finder)
    assert "can't find" in conversation.send("is there a saxophone?").text
    assert "can't find" in conversation.send("did it win any oscars?").text
    assert "TMDB_API_KEY" in conversation.send("where can I watch it?").text


@pytest.mark.usefixtures("settings")
def test_with_tmdb_it_says_where_to_watch_with_the_credits(serve):
    server = serve(FakeTmdb([movie(7, "The Iron Giant", 1999)]))
    with MovieFinder(Settings(tmdb=FakeTmdb.settings(server))) as finder:
        text = confirmed(finder).send("where can I watch it?").text
    assert "stream it on Streamly" in text
    assert "JustWatch" in text
