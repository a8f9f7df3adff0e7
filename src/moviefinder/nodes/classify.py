"""Read the newest message, and start the turn."""

from langchain_core.messages import AnyMessage, HumanMessage, RemoveMessage

from moviefinder.catalog.film import Film
from moviefinder.dialogue import classifier
from moviefinder.dialogue.intent import Intent, Scene
from moviefinder.errors import InputError
from moviefinder.llm.ledger import accounting
from moviefinder.services import Services
from moviefinder.state import State, new_turn
from moviefinder.text import checked_text, shorten


def classify(state: State, services: Services) -> State:
    settings, messages = services.settings, state["messages"]
    newest = messages[-1] if messages and messages[-1].type == "human" else HumanMessage("")
    # One place is left for this turn's reply.
    dropped = messages[: -(settings.conversation.max_messages - 1)]
    edits: list[AnyMessage] = [RemoveMessage(id=old.id or "") for old in dropped]  # type: ignore[misc]
    # The last plan stays for the next to build on, as it holds the clues' translations.
    update: State = {**state, **new_turn(), "plan": state["plan"], "messages": edits}
    try:
        if not isinstance(newest.content, str) and newest.content and not newest.text.strip():
            raise InputError("I can't look at images or files. Please describe the film in words.")
        text = checked_text(_text_of(newest), settings.search.max_chars)
    except InputError as error:
        update["intent"] = Intent(kind="invalid", problem=str(error))
        text = shorten(_text_of(newest)[:400], 200) or "(no text)"
    else:
        update |= _read(text, scene_of(state, services), services)
        if "intent" not in state:
            update["clues"] = state["clues"] or _earlier_clues(
                messages[:-1], settings.search.max_chars
            )
    if newest.id and text != newest.content:  # Images and oversized text stay out of the state.
        edits.append(HumanMessage(text, id=newest.id))
    return update


def _read(text: str, scene: Scene, services: Services) -> State:
    intent = classifier.classify(text, scene, lambda title: services.matcher.knows(title))
    if not (intent.get("guessed") and (stage := services.models.stage("classifier"))):
        return State(intent=intent)
    from moviefinder.llm.classifier import reconsider

    with accounting({}, []) as ledger:
        intent = reconsider(stage, intent, scene)
    return State(intent=intent, tokens=ledger.tokens, notices=ledger.notices)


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
