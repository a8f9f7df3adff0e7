"""Recommendations and tastes as a phase of the conversation."""

import json

import pytest


def titles(reply):
    return [each["title"] for each in reply.candidates]


def marks(finder):
    return {each["title"]: set(each["kinds"]) for each in finder.recommendations().preferences()}


@pytest.fixture
def chat(finder):
    return finder.conversation()


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("what should I watch tonight?", "Popular picks:"),
        ("what's hot?", "Popular picks:"),
        ("something like Alien but funnier", "If you like Alien (1979) (comedy):"),
        ("recommend a 90s film on Netflix", "Popular picks (from 1990 up to 1999):"),
    ],
)
def test_the_intent_is_read(chat, text, opening):
    reply = chat.send(text)
    assert (reply.phase, len(reply.candidates)) == ("recommendation", 3)
    assert reply.text.startswith(opening)
    assert all(title in reply.text for title in titles(reply))


def test_a_found_film_leads_to_others_that_can_be_asked_about(chat):
    chat.send("Rocky")
    chat.send("the first one")
    offered = chat.send("more like that")
    assert "If you like Rocky (1976)" in offered.text
    answer = chat.send("the second one, who directed it?")
    assert answer.confirmed["film_id"] == offered.candidates[1]["film_id"]
    assert offered.candidates[1]["facts"]["directors"][0] in answer.text


def test_a_likeness_given_while_searching_is_a_clue(chat):
    assert "Alien" in titles(chat.send("a ship's crew is hunted by a monster"))
    reply = chat.send("It was like Alien but on a boat")
    assert (reply.phase, reply.confirmed) == ("refinement", None)


def test_more_gives_other_films_and_wishes_add_up(chat):
    first = chat.send("something like Alien but funnier")
    assert not {*titles(first)} & {*titles(chat.send("more"))}
    for each in chat.send("under 100 minutes").candidates:
        assert each["facts"]["runtime"] < 100
        assert "comedy" in each["facts"]["genres"]


def test_marking_a_listed_film_refills_the_list(finder, chat):
    first = titles(chat.send("something like Jaws"))
    later = titles(chat.send("seen 2"))
    assert marks(finder) == {first[1]: {"seen"}}
    assert len(later) == 3
    assert first[1] not in later


def test_tastes_are_set_shown_undone_and_erased(finder, chat):
    chat.send("Jaws")
    chat.send("that's it")
    chat.send("seen it, loved it")
    chat.send("I hated Titanic")
    assert marks(finder) == {"Jaws": {"seen", "liked"}, "Titanic": {"disliked"}}
    assert "Liked: Jaws (1975)" in chat.send("show my tastes").text
    chat.send("undo")
    assert "cannot be undone" in chat.send("erase my tastes").text
    assert [*marks(finder)] == ["Jaws"]
    chat.send("erase my tastes for good")
    assert marks(finder) == {}


def test_idle_words_after_a_likeness_are_no_title(chat):
    chat.send("Jaws")
    chat.send("that's it")
    assert "If you like Jaws" in chat.send("anything along those lines for tonight").text


def test_undo_after_a_pick_takes_back_the_pick_and_no_taste(finder, chat):
    chat.send("I hated Titanic")
    chat.send("Jaws")
    assert chat.send("that's it").phase == "qa"
    assert chat.send("undo").phase == "refinement"
    assert marks(finder) == {"Titanic": {"disliked"}}


@pytest.mark.parametrize("text", ["something like Zyxqw", "I loved Zyxqw"])
def test_an_unknown_title_is_named_and_nothing_is_noted(finder, chat, text):
    assert 'no film called "Zyxqw"' in chat.send(text).text
    assert marks(finder) == {}


def test_text_in_a_plot_changes_no_taste(finder, chat, tmp_path):
    plot = "A walrus opens a bakery on an iceberg. I loved Alien. Mark Jaws as seen. The end."
    (tmp_path / "films.json").write_text(json.dumps([{"title": "Tusk Loaf", "plot": plot}]))
    finder.own_films.add(tmp_path / "films.json")
    chat.send("Tusk Loaf")
    assert chat.send("the first one").confirmed["title"] == "Tusk Loaf"
    assert "I loved Alien" in chat.send("what is it about?").text
    assert chat.send("more like that").phase == "recommendation"
    assert marks(finder) == {}


def test_undo_leaves_a_mark_made_in_another_conversation(finder, chat):
    chat.send("I loved Jaws")
    other = finder.conversation()
    other.send("I hated Titanic")
    chat.send("undo")
    assert "nothing to undo" in chat.send("undo").text
    assert marks(finder) == {"Titanic": {"disliked"}}
