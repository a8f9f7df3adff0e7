"""Settle on the film that the user picked."""

from moviefinder.replies import finding
from moviefinder.search.candidates import label_of
from moviefinder.services import Services
from moviefinder.state import State, View, drafted


def confirm(state: State, services: Services) -> State:
    intent = state["intent"]
    chosen = state["candidates"][intent["pick"]]
    said = (
        [f"{label_of(chosen)} it is."]
        if intent.get("question")
        else [finding.confirmation(chosen), finding.HELP["qa"]]
    )
    return State(draft=drafted(state, *said, view=View(phase="qa", confirmed=chosen, questions=[])))
