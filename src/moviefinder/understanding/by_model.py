"""Have the classifier model cut a message into the same parts that the keyless reader gives."""

from typing import Any

from moviefinder.llm import shapes
from moviefinder.llm.prompts import clip_all
from moviefinder.llm.replies import BadReply, as_list, as_text
from moviefinder.llm.stage import Stage
from moviefinder.understanding.scene import Scene
from moviefinder.understanding.tagger import Part

_ACTS = {
    "describe": "a film sought, from scratch",
    "clue": "a further detail of it",
    "tv": "says it is a series",
    "deny": "thing was not in it",
    "drop": "withdraws the clue thing",
    "fix": "corrects a clue",
    "title": "a title to look up",
    "confirm maybe reject restore": "a film is it; may be; is not; is wanted back",
    "none": "no listed film is it",
    "more new undo recap": "more results; start over; take back; what was understood",
    "yes no": "bare; thing is a question's letter",
    "agree disagree unsure option": "other short answers to a question",
    "watch": "asks afresh for something to watch",
    "wish unwish": "changes the wishes; withdraws thing",
    "like maker avoid": "films like these; by their director; not these",
    "trending mine why": "what is popular; by my tastes; why that film",
    "liked disliked seen unseen want": "their own verdict on a whole film; want saves it",
    "rate unmark tastes erase": "thing is the score or list; shows marks; erases them",
    "ask.director ask.cast ask.year ask.length ask.genre ask.language ask.country ask.age "
    "ask.rating ask.stream ask.trailer ask.poster ask.money ask.series ask.basis ask.setting "
    "ask.making ask.summary ask.opening ask.ending ask.plot": "asks that of a film",
    "ask.has ask.role ask.career": "is thing in it; who played thing; what else thing made",
    "which compare": "which listed film has thing; how films differ",
    "spoil nospoil": "allows spoilers; wants none",
    "hello thanks bye remark offtopic": "talk",
    "help": "wants to find a film, and tells nothing yet",
    "about.use about.data about.self about.privacy about.score": "asks about the finder",
}
_NAMES = [name for names in _ACTS for name in names.split()]
_TASK = (
    'A person is talking to a film finder. Cut their "message" into parts, each with its act:\n'
    + "\n".join(f"{names}: {meaning}" for names, meaning in _ACTS.items())
    + '\nReply with JSON only: {"check": the act of the separate message "check", "parts": '
    '[{"act", "text": its words, "films": [the words that mention each film, but not "it"], '
    '"things": [the words for thing]}]}. Copy words exactly.'
)
# A model that misreads a message of known meaning does not get to overrule the keyless reader.
_CHECK, _CHECK_ACTS = "she turns down the second one and says it is over", ("clue", "describe")
_LONGEST_WORDS, _MOST_PARTS = 60, 6


def parts_by_model(stage: Stage, text: str, scene: Scene) -> list[Part]:
    """Empty if the model fails. A long message is a description, and needs no call."""
    room = stage.room(_TASK) - 200
    if len(text.split()) > _LONGEST_WORDS or len(text.encode()) > room // 2:
        return []
    listed = [f"{number}. {film.label}" for number, film in enumerate(scene.shown, 1)]
    data = {
        "phase": scene.phase,
        "listed": clip_all(listed, room // 3),
        "questions": [question["text"] for question in scene.questions],
        "check": _CHECK,
        "message": text,
    }
    act, spans = shapes.choice(_NAMES), shapes.several(shapes.text(100), 5)
    part = shapes.record(act=act, text=shapes.text(500), films=spans, things=spans)
    shape = shapes.record(check=act, parts=shapes.several(part, _MOST_PARTS, 1))
    with stage.or_keyless():
        reply = stage.json(_TASK, data, shape)
        parts = [_part(each, text) for each in as_list(reply.get("parts"))[:_MOST_PARTS]]
        if not parts:
            raise BadReply
        return parts if reply.get("check") in _CHECK_ACTS else []
    return []


def _part(given: Any, message: str) -> Part:
    """Only words that the user wrote are taken."""
    if not isinstance(given, dict) or given.get("act") not in _NAMES:
        raise BadReply
    text = as_text(given.get("text"), 1000) or message
    films, things = (
        [as_text(s, 200) for s in as_list(given.get(key))] for key in ("films", "things")
    )
    if not all(
        each.lower() in " ".join(message.lower().split()) for each in (text, *films, *things)
    ):
        raise BadReply
    fresh = float(given["act"] == "describe")
    return Part(given["act"], text, (*filter(None, films),), (*filter(None, things),), 1, fresh)
