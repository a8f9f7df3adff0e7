"""What needs no model: a button's action, a bare number, a title with its year."""

import re

from pydantic import TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from moviefinder.errors import InputError
from moviefinder.language.text import join_words, shorten
from moviefinder.search.questions import question_of, topics
from moviefinder.understanding import commands as c
from moviefinder.understanding.scene import Lookups, Scene
from moviefinder.understanding.tagger import Part

_PLACE = re.compile(r"(not )?#?(\d\d?)[.!)]*")
_DATED_TITLE = re.compile(r".{1,150} \(\d{4}\)")
_ERASE = re.compile(r"(?:(?:yes|please)\W+)*erase my tastes for good\W*")


@with_config(extra="forbid")
class Action(TypedDict, total=False):
    """What a button does. It names films and questions by id, so a stale page does no harm."""

    confirm: str
    reject: list[str]
    restore: list[str]
    forget: list[str]
    """Ids from a reply's `understood`."""
    answers: dict[str, str]
    """An option for each question's id."""


def read_action(given: object) -> list[c.Command]:
    if not given:
        return []
    try:
        action = TypeAdapter(Action).validate_python(given)
    except ValidationError as error:
        keys = join_words([*Action.__annotations__], "or")
        raise InputError(f"An action has {keys}, with ids as text.") from error
    commands: list[c.Command] = []
    for question, option in action.get("answers", {}).items():
        if question not in topics() or option not in question_of(question)["options"]:
            raise InputError(f"No question {shorten(question, 60)!r} has that option.")
        commands.append(c.Answer(question, option))
    commands += map(c.Forget, action.get("forget", []))
    commands += [c.Restore(action["restore"])] if action.get("restore") else []
    commands += [c.Reject(action["reject"])] if action.get("reject") else []
    return commands + ([c.Confirm(action["confirm"])] if action.get("confirm") else [])


def is_order_to_erase(text: str) -> bool:
    """It cannot be undone, so no model decides it."""
    return bool(_ERASE.fullmatch(text.lower()))


def exact_parts(text: str, scene: Scene, lookups: Lookups) -> list[Part]:
    if scene.shown and (found := _PLACE.fullmatch(text.lower())):
        return [Part("reject" if found[1] else "confirm", text, (found[2],))]
    if _DATED_TITLE.fullmatch(text) and (match := lookups.matcher.exact(text)) and match.film:
        return [Part("title", text, (text,))]
    return []
