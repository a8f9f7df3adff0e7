"""Choose and offer films to watch."""

from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State


def recommend(state: State, services: Services) -> State:
    return say("Recommendations are not available yet.", [])


def offer(state: State, services: Services) -> State:
    return say("Recommendations are not available yet.", [])
