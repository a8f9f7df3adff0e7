import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from moviefinder import Settings
from moviefinder.catalog.film import Film
from moviefinder.llm.grounding import invents, strays
from moviefinder.llm.opinion import blended, opinion_of
from moviefinder.llm.prompts import clip_all, history, size
from moviefinder.llm.quiz import Quiz, set_quiz
from moviefinder.llm.replies import as_chance, first_object, spoken
from moviefinder.settings.advanced import AdvancedSettings
from moviefinder.settings.layers import defaults

ADVANCED = AdvancedSettings(**defaults()["advanced"])


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"a": 1}\n```',
        '<think>Is it {"a": 2}?</think>{"a": 1}',
        'Is it {"a": 2}?</think>\n{"a": 1}',
        'Sure {really}: {"a": 1} Hope that helps {"a": 3}',
    ],
)
def test_json_is_found_in_whatever_surrounds_it(text):
    assert first_object(spoken(text)) == {"a": 1}


@pytest.mark.parametrize("text", ["", "None", "[1]", '{"a": ', '<think>{"a": 1}', '{"a":' * 5000])
def test_no_json_is_none(text):
    assert first_object(spoken(text)) is None


def test_chances_as_models_write_them():
    written = [80, "80%", 0.8, 1, 250, -3, None, "high", float("nan"), True]
    assert list(map(as_chance, written)) == [0.8, 0.8, 0.8, 0.01, 1, 0, 0, 0, 0, 0]


@given(st.lists(st.text(max_size=300), max_size=8), st.integers(40, 600))
def test_clipped_texts_fit_their_room(texts, room):
    assert size(clip_all(texts, room)) <= room


def test_a_long_clue_does_not_crowd_out_a_short_one():
    assert clip_all(["word " * 500, "it was French"], 200)[1] == "it was French"


def test_history_is_bounded_and_holds_no_tool_calls():
    call = AIMessage("", tool_calls=[{"name": "film_facts", "args": {}, "id": "1"}])
    messages = [
        HumanMessage("old"),
        AIMessage("long " * 900),
        call,
        ToolMessage("x", tool_call_id="1"),
    ]
    kept = history([*messages, HumanMessage("new")], 2, 300)
    assert [list(each) for each in kept] == [["you"], ["user"]]
    assert size(kept) <= 300
    assert history(messages, 0, 300) == []


@given(
    st.lists(st.floats(0, 1), min_size=3, max_size=6),
    st.lists(st.tuples(st.sampled_from("0129"), st.floats(0, 1))),
    st.floats(0, 1),
)
def test_a_blend_is_still_a_probability(weights, picks, share):
    ranked = {str(n): weight / max(sum(weights), 1) for n, weight in enumerate(weights)}
    chances = blended(ranked, opinion_of(picks, 1, ADVANCED.opinion)["chances"], share)
    assert min(chances.values()) >= 0
    assert sum(chances.values()) <= 1 + 1e-6


def test_one_right_answer_earns_no_trust():
    film = Film("a", "A")
    quiz = Quiz([film] * 3, ["?"] * 3, ADVANCED.quiz)
    assert [quiz.trust([True] * right) for right in range(4)] == [0, 0, 0.75, 1]
    assert [quiz.trust([True] * right, from_list=True) for right in (2, 3)] == [0.1, 1]
    assert Quiz([film], ["?"], ADVANCED.quiz).trust([True]) == 0
    assert Quiz([], [], ADVANCED.quiz).trust([]) == 0


def test_a_quiz_gives_away_no_name_shown_sentence_or_private_film():
    plot = (
        "A seen line. Eva Ångström (Ann Lee) sails to Oslo with a goat. " + "The goat sings. " * 12
    )
    films = [Film("own", "Own", plot=plot, plot_source="user"), Film("a", "A", plot=plot)]
    quiz = set_quiz(films, 3000, ADVANCED, {"a": ["A seen line."]})
    assert quiz.films == films[1:]
    assert quiz.questions[0].startswith("X sails to X with a goat. The goat sings.")


def test_what_counts_as_invented():
    evidence = "directors: Steven Spielberg; budget: 9000000; Brody's town; https://a.example/x"
    assert not invents(
        "It was Spielberg, for $9,000,000. Ask Brody: https://a.example/x.", evidence
    )
    for text in ("It was by Lucas.", "It ran 124 minutes.", "See https://b.example/?q=1"):
        assert invents(text, evidence)
    dream = "Everyone wakes up and learns the whole voyage was a feverish dream"
    assert strays(dream, evidence, Settings().advanced.answers)
