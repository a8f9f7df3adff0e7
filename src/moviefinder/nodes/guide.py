"""Reply to a message that calls for no film: talk, a doubt, or a step taken back."""

from moviefinder.infra.model_endpoints import STAGES
from moviefinder.replies import finding, talk
from moviefinder.search.candidates import label_of
from moviefinder.services import Services
from moviefinder.state import State, drafted, memory_of
from moviefinder.understanding import commands as c
from moviefinder.understanding.memory import turned_down, understood


def guide(state: State, services: Services) -> State:
    memory, commands = memory_of(state), state["commands"]
    catalog, phase = services.engine.index.catalog, memory["phase"]

    has_model = any(services.models.stage(name) for name in STAGES)

    def labels(film_ids: list[str]) -> list[str]:
        return [film.label for film in map(services.find_film, film_ids) if film]

    if doubts := c.only(c.Clarify, commands):
        draft = drafted(state, talk.doubt(doubts[0].step, labels(doubts[0].films)))
        return State(draft={**draft, "offer": c.stored(*doubts[0].taken())})
    said = []
    # "Hi, thanks" gets one reply.
    for kind in [each.kind for each in c.only(c.Chat, commands)][::-1]:
        if kind == "recap":
            entries = [each["text"] for each in understood(memory)]
            said.append(talk.recap(entries, labels(turned_down(memory))))
        elif kind in talk.KINDS and (not said or kind.startswith("about.")):
            said.append(talk.talk(kind, phase, len(catalog), has_model))
    if c.only(c.Spoilers, commands):
        said.append(talk.NO_SPOILERS if memory["no_spoilers"] else talk.SPOILERS)
    if phase == "discovery" and (c.only(c.NewSearch, commands) or state["clues"]):
        said = [finding.AFRESH]
    elif c.only(c.Focus, commands):
        leaning = [each for each in memory["candidates"] if each["film_id"] == memory["focus"]]
        said += [finding.closer_look(each) for each in leaning]
    elif memory["confirmed"] and state["draft"].get("next") == "show again":
        said.append(f"The film is {label_of(memory['confirmed'])}.")
    if not said and not state["draft"].get("paragraphs"):
        said = [finding.HELP[phase]]
    return State(draft=drafted(state, *said))
