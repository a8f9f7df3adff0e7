"""Word the candidates, and count the cycle."""

from moviefinder.candidates import label_of
from moviefinder.dialogue import wording
from moviefinder.llm.ledger import accounting
from moviefinder.nodes.speech import emit, say
from moviefinder.search.passages import plot_sentences
from moviefinder.services import Services
from moviefinder.state import State
from moviefinder.text import printable

_MAX_TRIED = 100


def present(state: State, services: Services) -> State:
    candidates, starter = state["candidates"], services.starter_notices()
    if not state["clues"]:
        return say(wording.NOT_A_DESCRIPTION, state["notices"] + starter)
    listing = wording.paragraphs(
        wording.lead_in(candidates) if candidates else wording.NOTHING_LIKELY,
        wording.film_list(candidates),
    )
    with accounting(state["tokens"], state["notices"]) as ledger:
        comparison = _comparison(listing, state, services)
    text = wording.paragraphs(
        listing,
        comparison,
        wording.follow_up(candidates, state["questions"]),
        wording.credits_of(candidates),
    )
    # Every reply's notices name the starter, but its text need not say so each time.
    reply = say(text, ledger.notices + starter * (not state["cycles"] or not candidates))
    return {
        **reply,
        "notices": list(dict.fromkeys(ledger.notices + starter)),
        "tokens": ledger.tokens,
        "phase": "refinement",
        "cycles": state["cycles"] + 1,
        "tried": list(dict.fromkeys([*state["tried"], *map(label_of, candidates)]))[-_MAX_TRIED:],
    }


def _comparison(listing: str, state: State, services: Services) -> str:
    """The list goes out first, so that the user can read it while the model writes."""
    stage, plan = services.models.stage("synthesiser"), state["plan"]
    if not stage or not state["candidates"] or plan.get("is_title"):
        return ""
    from moviefinder.llm.planner import in_english
    from moviefinder.llm.synthesiser import COMPARED, compare

    def send(text: str) -> None:
        emit({"type": "text", "text": text})

    def plot_of(film_id: str) -> str:
        film = services.find_film(film_id)
        lines, ending = plot_sentences(film) if film else ([], 0)
        return " ".join(lines[:ending])

    best = state["candidates"][:COMPARED]
    send(printable(listing) + "\n\n")
    clues = in_english(state["clues"], plan.get("translations", {}))
    return compare(stage, clues, best, [plot_of(each["film_id"]) for each in best], send)
