"""Reply to a greeting, or to a message that cannot be used, and say what can be done next."""

from moviefinder.dialogue import phrases, wording
from moviefinder.dialogue.clauses import Clause
from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State


def guide(state: State, services: Services) -> State:
    intent, advice = state["intent"], wording.HELP[state["phase"]]
    words = set(Clause.of(intent.get("text", "")).words)
    if problem := intent.get("problem"):
        text = problem
    elif intent["kind"] != "greeting":
        return {
            **say(f"Let's start afresh. {wording.INVITATION}", state["notices"]),
            "phase": "discovery",
        }
    elif words & phrases.FAREWELLS:
        text = "Goodbye, and enjoy the film."
    elif words & phrases.THANKS:
        text = f"You're welcome. {advice}"
    else:
        text = f"Hello. {advice}" if "hello" in words else advice
    return {
        **say(text, state["notices"]),
        "error": problem if intent["kind"] == "invalid" else None,
    }
