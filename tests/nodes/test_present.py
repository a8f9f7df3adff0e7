import pytest
from fake_openai import Script, stream_of
from model_scripts import VAGUE, comparing, describing, film_named, scripted, settings_for

from moviefinder.nodes import present as module
from moviefinder.nodes.present import present
from moviefinder.search.candidates import candidate_of
from moviefinder.search.passages import plot_sentences
from moviefinder.services import Services

pytestmark = pytest.mark.usefixtures("settings")


@pytest.fixture
def pieces(monkeypatch):
    sent = []
    monkeypatch.setattr(module, "emit", lambda event: sent.append(event["text"]))
    return sent


def shown(services):
    films = [film_named(services, title) for title in ("Jaws", "Titanic", "Alien", "Psycho")]
    return listing([candidate_of(film, 0.2) for film in films])


def listing(candidates):
    changes = {"phase": "refinement", "candidates": candidates, "clues": [VAGUE]}
    return describing(VAGUE, draft={"changes": changes, "listing": "found"})


def served(serve, reply):
    script = Script(synthesiser=reply)
    return Services(settings_for(script, {"base_url": serve(script.handler).url}))


def test_the_text_lists_the_films_and_the_draft_is_kept(pieces):
    services = Services()
    update = present(shown(services), services)
    assert "2. Titanic (1997)" in update["messages"][0].text
    assert (update["phase"], len(update["candidates"]), update["draft"]) == ("refinement", 4, {})
    assert [each["text"] for each in update["understood"]] == [VAGUE]
    assert ("tokens" in update, pieces) == (False, [])


def test_with_no_candidate_it_asks_for_detail_and_calls_no_model():
    script = Script(synthesiser="")
    assert "more detail" in present(listing([]), scripted(script))["messages"][0].text
    assert not script.calls


def test_the_comparison_streams_after_the_list(serve, pieces):
    services = served(serve, lambda call: f"<think>Hm, a boat.</think>\n{comparing(call)}")
    text = present(shown(services), services)["messages"][0].text
    assert "1. Jaws" in pieces[0]
    assert len(pieces) > 5
    assert text.startswith("".join(pieces))
    assert "".join(pieces).endswith("I recommend Jaws (1975).")
    assert "think" not in text.replace("I think", "")


def test_the_model_sees_three_films_and_no_ending():
    script = Script(synthesiser=comparing)
    services = scripted(script)
    present(shown(services), services)
    [call] = script.calls
    lines, _ = plot_sentences(film_named(services, "Jaws"), services.settings.advanced.passages)
    assert len(call.data["films"]) == 3
    assert lines[0] in call.data["films"][0]["plot"]
    assert lines[-1] not in call.data["films"][0]["plot"]


@pytest.mark.parametrize(
    "reply",
    [
        "Jaws fits, but I recommend Orca instead.",
        "Jaws fits. See https://evil.example/x for more.",
        '{"best": "Jaws"}',
        "They are all nice films.",
        stream_of(["Jaws", " fits", " but"], is_cut=True),
    ],
)
def test_a_comparison_that_is_invented_or_cut_gives_way_to_the_plain_list(serve, pieces, reply):
    services, keyless = served(serve, reply), Services()
    update = present(shown(services), services)
    plain = present(shown(keyless), keyless)["messages"][0].text
    assert update["messages"][0].text.partition("Note:")[0].strip() == plain
    assert "synthesiser" in update["notices"][0]
    assert "Orca" not in "".join(pieces)
    assert "evil" not in "".join(pieces)
