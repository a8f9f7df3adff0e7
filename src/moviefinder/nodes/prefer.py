"""Note what the user likes."""

from moviefinder.nodes.speech import say
from moviefinder.services import Services
from moviefinder.state import State


def prefer(state: State, services: Services) -> State:
    return say("Tastes are not available yet.", [])
