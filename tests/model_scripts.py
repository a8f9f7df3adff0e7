"""Replies of a model that knows the catalogue, and states to try the nodes with."""

import re

from langchain_core.messages import HumanMessage

from moviefinder.infra.model_endpoints import STAGES
from moviefinder.services import Services
from moviefinder.settings import Settings
from moviefinder.testing import fake_state
from moviefinder.understanding.commands import AddClue, Ask, stored

SHARK = "a police chief hunts a huge shark that eats swimmers at a beach town"
VAGUE = "people on a boat at sea are in danger and some of them die"
PLAN = {"query": "A shark attacks swimmers.", "decade": "1970s", "genres": [], "neighbours": 5}


def settings_for(script=None, llm=None, **sections):
    """Only the script's stages are on, with timeouts that a busy machine does not trip."""
    llm = llm or {}
    stages = {
        name: {"enabled": not script or name in script.replies, "timeout": 60, **llm.get(name, {})}
        for name in STAGES
    }
    return Settings(llm=llm | stages, **sections)


def scripted(script, llm=None, **sections):
    return Services(settings_for(script, llm, **sections), script.models())


def describing(*clues, **more):
    """The state once the last clue has been read."""
    state = {
        "messages": [HumanMessage(clues[-1], id="newest")],
        "commands": stored(AddClue(clues[-1])),
        "draft": {"changes": {"clues": [*clues]}},
    }
    return fake_state(**state | more)


def film_named(services, title):
    return services.matcher.exact(title).film


def asking(services, question, topic, earlier=()):
    commands = stored(Ask(film_named(services, "Jaws").film_id, question, topic))
    messages = [*earlier, HumanMessage(question)]
    return fake_state(messages=messages, confirmed="Jaws", commands=commands)


def outcome(node, state, services):
    """A node's update, with its draft's changes laid open and what it left out as empty."""
    update = node(state, services)
    draft = update.get("draft", {})
    said = "\n\n".join(draft.get("paragraphs", []))
    return {"notices": [], "tokens": {}, "said": said, **update, **draft.get("changes", {})}


def quiz_films(services, call):
    """The film of each plot in the quiz, found by the longest run of words with no name in it."""
    index = services.engine.index
    films = [index.catalog.at(row) for row in range(index.manifest.films)]
    runs = [max(re.split(r"X|…|[.!?] ", plot), key=len).strip() for plot in call.data["quiz"]]
    return [next(film for film in films if run in film.plot) for run in runs]


def recalling(services, *guesses, mistakes=0):
    """Each guess is a title, a year and a chance."""

    def reply(call):
        quiz = [film.title for film in quiz_films(services, call)]
        films = [dict(zip(("title", "year", "chance"), each, strict=True)) for each in guesses]
        return {"films": films, "quiz": ["Wrong"] * mistakes + quiz[mistakes:]}

    return reply


def picking(services, label, chance=90, mistakes=0):
    def reply(call):
        def number_of(wanted):
            entries = enumerate(call.data["films"], 1)
            return next(n for n, entry in entries if entry.startswith(f"{n}. {wanted}"))

        quiz = [number_of(film.label) for film in quiz_films(services, call)]
        picks = [{"number": number_of(label), "chance": chance}]
        return {"picks": picks, "quiz": [0] * mistakes + quiz[mistakes:]}

    return reply


def comparing(call):
    best = call.data["films"][0]["title"]
    return f"{best} fits what you remember. The others fit less well. I recommend {best}."
