"""Settle on the film that the user picked."""

from moviefinder.dialogue import wording
from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State


def confirm(state: State, services: Services) -> State:
    intent = state["intent"]
    chosen = state["candidates"][intent["pick"]]
    update = State(phase="qa", confirmed=chosen, questions=[])
    if intent.get("question"):  # The answer is the reply.
        return update
    text = wording.paragraphs(wording.confirmation(chosen), wording.HELP["qa"])
    return {**update, **say(text, state["notices"])}
