"""Ask a small model what a message means, where no rule could tell."""

from typing import Any, cast

from moviefinder.llm import shapes
from moviefinder.llm.prompts import clip, clip_all
from moviefinder.llm.replies import BadReply, as_list, as_whole
from moviefinder.llm.stage import Stage
from moviefinder.understanding.intent import Intent, Kind, Scene

_MEANINGS = {
    "clue": "tells more of the film that they are looking for",
    "reject": "says that listed films are not it",
    "pick": "says that one listed film is it",
    "ask": "asks about a listed film, or about the film that was found",
    "more": "wants further films, or to keep trying",
    "correct": "says that the film that was found is wrong after all",
    "new_search": "describes or wants to look for a different film",
    "recommend": "wants suggestions of what to watch",
    "greeting": "is only a greeting, thanks or small talk",
}
_KINDS = {
    "refinement": ("clue", "reject", "pick", "ask", "more", "greeting"),
    "qa": ("ask", "correct", "new_search", "recommend", "greeting"),
    "recommendation": ("recommend", "pick", "ask", "more", "new_search", "greeting"),
    "ended": ("new_search", "more", "recommend", "greeting"),
}
# Messages of known meaning go with the real one. A model that misreads them overrules no rule.
_CONTROLS = {
    "refinement": {
        "la première, c'est bien celle-là": "pick",
        "she turns down the second one and says it is over": "clue",
        "every one of them is wide of the mark": "reject",
    },
    "qa": {
        "a nun who asks everyone who robbed the bank": "new_search",
        "me equivoqué, no es esa": "correct",
        "the brother, I never understood his motive": "ask",
    },
    "recommendation": {
        "la première me tente bien": "pick",
        "saw it on TV once, a nun robs a bank, title escapes me": "new_search",
        "in the mood for a good cry tonight": "recommend",
    },
    "ended": {
        "sigue intentando": "more",
        "a nun says hello to a bank robber and they keep going": "new_search",
        "ah well, you did your best": "greeting",
    },
}
_TASK = """A person is talking to a film finder. Say what each of their separate "messages" does:
%s
Reply with JSON only: {"kinds": [one for each message], "films": [the numbers of the listed films \
that the last message points at], "describes": whether the last message also tells something of \
the story, look or date of the film sought}."""
_LONGEST_COMMAND_WORDS = 40


def reconsider(stage: Stage, guess: Intent, scene: Scene) -> Intent:
    """The model's reading of the message, or else the rules' guess."""
    text = guess["text"]
    if scene.phase not in _KINDS or len(text.split()) > _LONGEST_COMMAND_WORDS:
        return guess
    kinds, controls = _KINDS[scene.phase], _CONTROLS[scene.phase]
    task = _TASK % "\n".join(f"- {kind}: {_MEANINGS[kind]}" for kind in kinds)
    room = stage.room(task)
    listed = [f"{number}. {film.label}" for number, film in enumerate(scene.shown, 1)]
    data: dict[str, Any] = (
        {"found": clip(scene.confirmed.label, 200)}
        if scene.phase == "qa" and scene.confirmed
        else {"listed": clip_all(listed, room // 3)}
    )
    data["messages"] = [*controls, clip(text, room // 3)]
    count = len(data["messages"])
    shape = shapes.record(
        kinds=shapes.several(shapes.choice(kinds), count, count),
        films=shapes.several(shapes.whole(1, max(len(listed), 1)), max(len(listed), 1)),
        describes=shapes.FLAG,
    )
    with stage.or_keyless():
        reply = stage.json(task, data, shape)
        read = as_list(reply.get("kinds"))
        if len(read) != count or read[-1] not in kinds:
            raise BadReply
        if read[:-1] == list(controls.values()) and read[-1] != guess["kind"]:
            return _intent(cast(Kind, read[-1]), reply, text, scene) or guess
    return guess


def _intent(kind: Kind, reply: dict[str, Any], text: str, scene: Scene) -> Intent | None:
    numbers = [as_whole(each, 1, len(scene.shown)) for each in as_list(reply.get("films"))]
    places = sorted({number - 1 for number in numbers if number})
    intent = Intent(kind=kind, text=text)
    if kind in ("reject", "more", "correct", "new_search"):
        intent["clue"] = text if reply.get("describes") is True else ""
    if kind == "reject":
        intent["rejected"] = places or list(range(len(scene.shown)))
    if kind == "ask":
        intent["question"] = text
    if kind == "pick" or (kind == "ask" and scene.phase != "qa"):
        if len(places) != 1:
            return None
        intent["pick"] = places[0]
    return intent
