"""End the turn: say the draft, and put its view on show. No other node does either."""

from typing import cast

from langchain_core.messages import AIMessage

from moviefinder.language.text import printable
from moviefinder.llm.usage import Usage
from moviefinder.nodes.binding import emit
from moviefinder.replies import finding
from moviefinder.search.candidates import Candidate, label_of
from moviefinder.search.passages import plot_sentences
from moviefinder.services import Services
from moviefinder.state import State, View, spent, view_of

_MAX_TRIED = 100  # Bounds the stored state.


def present(state: State, services: Services) -> State:
    draft, usage = {} if state["error"] else state["draft"], Usage()
    view = view_of({**state, "draft": draft})
    said = [state["error"]] if state["error"] else [*draft.get("paragraphs", [])]
    # At the first turn every public key gets its value.
    update = cast(State, {**(draft.get("view", View()) if state["candidates"] else view)})
    if draft.get("listing") == "found":
        candidates = view["candidates"]
        said += [finding.lead_in(candidates), finding.film_list(candidates)]
        said += [
            _comparison(finding.paragraphs(*said), candidates, state, services, usage),
            finding.follow_up(candidates, view["questions"]),
            finding.credits_of(candidates),
        ]
        tried = dict.fromkeys([*state["tried"], *map(label_of, candidates)])
        update |= State(cycles=state["cycles"] + 1, tried=list(tried)[-_MAX_TRIED:])
    unspoken = {*draft.get("unspoken", []), state["error"]}
    notices = dict.fromkeys(state["notices"] + usage.notices)
    said.append(finding.notes([each for each in notices if each not in unspoken]))
    message = AIMessage(printable(finding.paragraphs(*said)))
    return {**update, **spent(usage), "messages": [message], "draft": {}}


def _comparison(
    listing: str, candidates: list[Candidate], state: State, services: Services, usage: Usage
) -> str:
    """The list goes out first, so that the user can read it while the model writes."""
    plan = state["plan"]
    if (
        not candidates
        or plan.get("is_title")
        or not (stage := services.stage("synthesiser", usage))
    ):
        return ""
    from moviefinder.llm.planner import in_english
    from moviefinder.llm.synthesiser import COMPARED, compare

    def send(text: str) -> None:
        emit({"type": "text", "text": text})

    def plot_of(candidate: Candidate) -> str:
        film = services.film_of(candidate)
        lines, ending = plot_sentences(film, services.settings.advanced.passages)
        return " ".join(lines[:ending])

    best = candidates[:COMPARED]
    send(printable(listing) + "\n\n")
    clues = in_english(state["clues"], plan.get("translations", {}))
    return compare(stage, clues, best, list(map(plot_of, best)), send)
