"""Read the newest message into commands, and draft what they change."""

from contextlib import suppress
from typing import Any

from langchain_core.messages import AnyMessage, HumanMessage, RemoveMessage
from langgraph.types import Overwrite

from moviefinder.errors import InputError, MovieFinderError
from moviefinder.language.text import checked_text, shorten
from moviefinder.llm.usage import Usage
from moviefinder.search.candidates import Candidate, candidate_of
from moviefinder.search.passages import Evidence
from moviefinder.services import Services
from moviefinder.state import Draft, State, memory_of, spent
from moviefinder.understanding import commands as c
from moviefinder.understanding.applying import apply
from moviefinder.understanding.buttons import is_order_to_erase, read_action
from moviefinder.understanding.memory import Memory, changes, turned_down
from moviefinder.understanding.reader import read
from moviefinder.understanding.scene import Scene
from moviefinder.understanding.tagger import Part


def classify(state: State, services: Services) -> State:
    settings, messages, usage = services.settings, state["messages"], Usage()
    newest = messages[-1] if messages and messages[-1].type == "human" else HumanMessage("")
    state = {**state, "draft": {}}  # One is left if the last turn was stopped.
    update, text = State(commands=[], draft={}, error=None), ""
    try:
        text = _checked(newest, settings.search.max_chars)
        update |= _understand(text, newest.additional_kwargs.get("action"), state, services, usage)
    except MovieFinderError as error:
        update["error"] = str(error)
        usage.notices += [str(error)] * bool(text)

    # One place is left for this turn's reply. Images and oversized text stay out of the state.
    dropped = messages[: -(settings.conversation.max_messages - 1)]
    edits: list[Any] = [RemoveMessage(id=old.id or "") for old in dropped]
    text = text or shorten(_text_of(newest)[:400], 200) or "(no text)"
    if newest.id and text != newest.content:
        edits.append(HumanMessage(text, id=newest.id))
    if edits:
        update["messages"] = edits
    # These two add up, so the last turn's are written over.
    if state["notices"] or state["tokens"]:
        fresh: Any = {"notices": Overwrite(usage.notices), "tokens": Overwrite(usage.tokens)}
        update |= fresh
        return update
    return update | spent(usage)


def _understand(text: str, action: Any, state: State, services: Services, usage: Usage) -> State:
    memory = before = memory_of(state)
    if not (state["commands"] or state["clues"] or state["candidates"]):
        memory = _recalled(state["messages"][:-1], memory, services)
    scene = _scene(memory, state["offer"], services)

    def by_model() -> list[Part]:
        if not (stage := services.stage("classifier", usage)):
            return []
        from moviefinder.understanding.by_model import parts_by_model

        return parts_by_model(stage, text, scene)

    def candidate(film_id: str) -> Candidate:
        known = (each for each in memory["candidates"] if each["film_id"] == film_id)
        return next(known, None) or candidate_of(services.film(film_id), 1, Evidence([], [], 0))

    if is_order_to_erase(text) and not action:
        commands: list[c.Command] = [c.EraseTastes(services.tastes.version(services.user))]
    else:
        commands = read_action(action) or read(text, scene, services, by_model)
    outcome = apply(commands, memory, state["past"], services.settings, candidate)
    draft = Draft(
        changes=changes(before, outcome.memory),
        next=outcome.next,
        effort=outcome.effort,
        paragraphs=[" ".join(dict.fromkeys(outcome.said))] * bool(outcome.said),
    )
    if outcome.did:
        draft["step"] = {"did": outcome.did}
    if outcome.undone:
        draft["undone"] = outcome.undone
    return State(commands=c.stored(*commands), draft=draft)


def _scene(memory: Memory, offer: list[c.Stored], services: Services) -> Scene:
    shown, chosen = [*map(services.film_of, memory["candidates"])], memory["confirmed"]
    confirmed = services.film_of(chosen) if chosen else None
    focus = next((film for film in shown if film.film_id == memory["focus"]), None)
    if memory["focus"]:
        focus = focus or services.find_film(memory["focus"])
    elif len(shown) == 1:
        focus = shown[0]
    return Scene(
        phase=memory["phase"],
        shown=shown,
        focus=focus or confirmed,
        confirmed=confirmed,
        questions=memory["questions"],
        rejected=[*filter(None, map(services.engine.index.catalog.get, turned_down(memory)))],
        clues=memory["clues"],
        denied=memory["denied"],
        request=memory["recommending"].get("request"),
        offer=c.loaded(offer),
    )


def _recalled(messages: list[AnyMessage], memory: Memory, services: Services) -> Memory:
    """The clues, for a caller that keeps the messages but not the rest of the state."""
    clues: list[str] = []
    for message in (each for each in messages if each.type == "human"):
        with suppress(InputError):
            text = _checked(message, services.settings.search.max_chars)
            scene = Scene("refinement" if clues else "discovery", clues=clues)
            for command in read(text, scene, services):
                if isinstance(command, c.NewSearch):
                    clues = []
                elif isinstance(command, c.AddClue) and any(map(str.isalpha, command.text)):
                    clues.append(command.text)
    return {**memory, "phase": "refinement", "clues": clues} if clues else memory


def _checked(message: AnyMessage, limit: int) -> str:
    if not isinstance(message.content, str) and message.content and not message.text.strip():
        raise InputError("I can't look at images or files. Please describe the film in words.")
    return checked_text(_text_of(message), limit)


def _text_of(message: AnyMessage) -> str:
    if isinstance(message.content, str):
        return message.content
    blocks = (each if isinstance(each, str) else each.get("text", "") for each in message.content)
    return "\n".join(block for block in blocks if isinstance(block, str) and block)
