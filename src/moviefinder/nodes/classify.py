"""Read the newest message, and start the turn."""

from typing import Any

from langchain_core.messages import AnyMessage, HumanMessage, RemoveMessage
from langgraph.types import Overwrite

from moviefinder.catalog.film import Film
from moviefinder.errors import InputError, MovieFinderError
from moviefinder.language.text import checked_text, shorten
from moviefinder.llm.usage import Usage
from moviefinder.nodes.recommend import message_of
from moviefinder.services import Services
from moviefinder.state import State, spent
from moviefinder.understanding import classifier
from moviefinder.understanding.intent import Intent, Scene
from moviefinder.understanding.opinions import read_opinions


def classify(state: State, services: Services) -> State:
    usage = Usage()
    try:
        update = _read_newest(state, services, usage)
    except MovieFinderError as error:
        update = State(error=str(error))
        usage.notices.append(str(error))
    if state["draft"]:  # The last turn was stopped.
        update["draft"] = {}
    update.setdefault("error", None)
    # These two add up, so the last turn's are written over.
    if state["notices"] or state["tokens"]:
        fresh: Any = {"notices": Overwrite(usage.notices), "tokens": Overwrite(usage.tokens)}
        update |= fresh
        return update
    return update | spent(usage)


def _read_newest(state: State, services: Services, usage: Usage) -> State:
    settings, messages = services.settings, state["messages"]
    newest = messages[-1] if messages and messages[-1].type == "human" else HumanMessage("")
    # One place is left for this turn's reply.
    dropped = messages[: -(settings.conversation.max_messages - 1)]
    edits: list[AnyMessage] = [RemoveMessage(id=old.id or "") for old in dropped]  # type: ignore[misc]
    try:
        if not isinstance(newest.content, str) and newest.content and not newest.text.strip():
            raise InputError("I can't look at images or files. Please describe the film in words.")
        text = checked_text(_text_of(newest), settings.search.max_chars)
    except InputError as error:
        update = State(error=str(error))
        text = shorten(_text_of(newest)[:400], 200) or "(no text)"
    else:
        intent = _read(text, scene_of(state, services), services, usage)
        wishes = intent["kind"] == "recommend" or (
            state["recommending"] and intent["kind"] in ("reject", "more")
        )
        if intent["kind"] == "preference" or (
            wishes and read_opinions(message_of(text, state, services)).by_film
        ):
            intent["tastes_version"] = services.tastes.version(services.user)
        update = State(intent=intent)
        if "intent" not in state and not state["clues"] and messages[1:]:
            update["clues"] = _earlier_clues(messages[:-1], settings.search.max_chars)
    if newest.id and text != newest.content:  # Images and oversized text stay out of the state.
        edits.append(HumanMessage(text, id=newest.id))
    return {**update, "messages": edits} if edits else update


def _read(text: str, scene: Scene, services: Services, usage: Usage) -> Intent:
    intent = classifier.classify(text, scene, lambda title: services.matcher.knows(title))
    if not (intent.get("guessed") and (stage := services.stage("classifier", usage))):
        return intent
    from moviefinder.understanding.by_model import reconsider

    return reconsider(stage, intent, scene)


def scene_of(state: State, services: Services) -> Scene:
    shown = [
        services.engine.index.catalog.get(each["film_id"])
        or Film(each["film_id"], each["title"], each["year"])
        for each in state["candidates"]
    ]
    chosen = state["confirmed"]
    confirmed = Film(chosen["film_id"], chosen["title"], chosen["year"]) if chosen else None
    follows_pick = "intent" in state and state["intent"]["kind"] == "pick"
    return Scene(state["phase"], shown, state["questions"], confirmed, follows_pick)


def _text_of(message: AnyMessage) -> str:
    if isinstance(message.content, str):
        return message.content
    blocks = (each if isinstance(each, str) else each.get("text", "") for each in message.content)
    return "\n".join(block for block in blocks if isinstance(block, str) and block)


def _earlier_clues(messages: list[AnyMessage], limit: int) -> list[str]:
    """For a caller that keeps the messages but not the rest of the state."""
    texts = [_text_of(message)[:limit] for message in messages if message.type == "human"]
    return [
        text
        for text in texts
        if any(map(str.isalpha, text)) and classifier.classify(text, Scene())["kind"] == "describe"
    ]
