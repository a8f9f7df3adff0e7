"""Reply to a greeting, or to a message that cannot be used, and say what can be done next."""

from moviefinder.replies import finding
from moviefinder.services import Services
from moviefinder.state import State, View, drafted
from moviefinder.understanding import phrases
from moviefinder.understanding.clauses import Clause


def guide(state: State, services: Services) -> State:
    intent, advice = state["intent"], finding.HELP[state["phase"]]
    words = set(Clause.of(intent.get("text", "")).words)
    if problem := intent.get("problem"):
        text = problem
    elif intent["kind"] != "greeting":
        text = f"Let's start afresh. {finding.INVITATION}"
        return State(draft=drafted(state, text, view=View(phase="discovery")))
    elif words & phrases.FAREWELLS:
        text = "Goodbye, and enjoy the film."
    elif words & phrases.THANKS:
        text = f"You're welcome. {advice}"
    else:
        text = f"Hello. {advice}" if "hello" in words else advice
    return State(draft=drafted(state, text))
