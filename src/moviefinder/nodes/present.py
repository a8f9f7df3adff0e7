"""End the turn: say the draft, and keep its changes. No other node does either."""

from typing import cast

from langchain_core.messages import AIMessage

from moviefinder.language.text import printable
from moviefinder.llm.usage import Usage
from moviefinder.nodes.binding import emit
from moviefinder.replies import finding
from moviefinder.search.candidates import Candidate, label_of
from moviefinder.search.passages import plot_sentences
from moviefinder.services import Services
from moviefinder.state import Draft, State, memory_of, spent
from moviefinder.understanding.memory import Memory, Named, changes, turned_down, understood


def present(state: State, services: Services) -> State:
    draft, usage = Draft() if state["error"] else state["draft"], Usage()
    before, memory = memory_of({**state, "draft": {}}), memory_of({**state, "draft": draft})
    said = [state["error"]] if state["error"] else [*draft.get("paragraphs", [])]
    candidates = memory["candidates"]
    is_again = draft.get("next") == "show again" and candidates and memory["phase"] != "qa"
    if draft.get("listing") == "recommended" or (is_again and memory["recommending"]):
        said += [finding.film_list(candidates, confidences=False), draft.get("closing", "")]
        said.append(finding.credits_of(candidates))
    elif "listing" in draft or is_again:
        lead = "".join(label_of(each) for each in candidates if each["film_id"] == memory["focus"])
        said.append(finding.lead_in(candidates, bool(lead), services.settings.advanced.questions))
        said.append(finding.film_list(candidates))
        if not is_again:
            said.append(_comparison(finding.paragraphs(*said), memory, state, services, usage))
        said.append(
            draft.get("closing") or finding.follow_up(candidates, memory["questions"], lead)
        )
        said.append(finding.credits_of(candidates))
    unspoken = {*draft.get("unspoken", []), state["error"]}
    notices = dict.fromkeys(state["notices"] + usage.notices)
    said.append(finding.notes([each for each in notices if each not in unspoken]))

    # At the first turn every public key gets its value.
    update = cast(State, changes(before, memory) if state["past"] else {**memory})
    update |= spent(usage)
    update |= State(messages=[AIMessage(printable(finding.paragraphs(*said)))], draft={})
    update |= State(understood=understood(memory), turned_down=_named(memory, state, services))
    if state["error"]:
        return update
    past = state["past"][:-1] if "undone" in draft else state["past"]
    if "step" in draft:
        past = [*past, {**draft["step"], "before": changes(memory, before)}]
    if past is not state["past"]:
        update["past"] = past[-services.settings.advanced.reading.undo_steps :]
    return {**update, "offer": draft.get("offer", [])}


def _named(memory: Memory, state: State, services: Services) -> list[Named]:
    known: dict[str, Named | Candidate] = {each["film_id"]: each for each in state["turned_down"]}
    known |= {each["film_id"]: each for each in state["candidates"]}
    named = []
    for film_id in turned_down(memory):
        if each := known.get(film_id):
            named.append(Named(film_id=film_id, title=each["title"], year=each["year"]))
        elif not state["error"] and (film := services.find_film(film_id)):
            named.append(Named(film_id=film_id, title=film.title, year=film.year))
    return named


def _comparison(
    listing: str, memory: Memory, state: State, services: Services, usage: Usage
) -> str:
    """The list goes out first, so that the user can read it while the model writes."""
    plan, candidates = state["plan"], memory["candidates"]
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
    clues = in_english(memory["clues"], plan.get("translations", {}))
    return compare(stage, clues, best, list(map(plot_of, best)), send)
