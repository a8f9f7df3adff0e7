"""Mend the edges of a part's mentions. The model knows where titles stand, but not the titles."""

import re
from dataclasses import replace

from moviefinder.language.text import fold
from moviefinder.understanding.references import among_namesakes
from moviefinder.understanding.scene import Lookups, Scene
from moviefinder.understanding.tagger import Part

_WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*")
_PLACE = re.compile(r"(?i)\b(?:second|third|fourth|fifth|last|bottom) one\b")
_REACH, _LONGEST_TITLE = 4, 8


def with_titles(part: Part, scene: Scene, lookups: Lookups) -> Part:
    is_question = part.act.startswith("ask.")
    if part.act == "confirm" and not part.films and len(scene.shown) > 1:
        place = _PLACE.search(part.text)  # Or "that's it" would settle on the first.
        return replace(part, films=(place[0],)) if place else part
    if len(part.text) > 300 or not (part.films or is_question):
        return part
    films = [_snapped(each, part, lookups) for each in part.films if each.lower() != "they"]
    if is_question and scene.focus:
        # In "how old is alice" the name is a character's, whatever film may bear it.
        story = f" {' '.join(_WORD.findall(fold(scene.focus.plot)))} "
        films = [
            each
            for each in films
            if each[:1].isdigit()
            or (f" {fold(each)} " not in story and part.act != "ask.plot")
            or _names_a_film(each, story, scene, lookups)
        ]
    if is_question and not part.films and not (scene.focus and part.act == "ask.plot"):
        films = [] if part.things and scene.focus else _closing_title(part.text, scene, lookups)
    return replace(part, films=tuple(among_namesakes(films, part.text, scene.shown)))


def _names_a_film(mention: str, story: str, scene: Scene, lookups: Lookups) -> bool:
    if f" {fold(mention)} " in story:
        return any(fold(film.title) == fold(mention) for film in scene.shown)
    return scene.phase != "qa" or " " in mention or lookups.matcher.knows(mention)


def _snapped(mention: str, part: Part, lookups: Lookups) -> str:
    """A famous title that holds the mention, or the mention without a stray last word."""
    text, start = part.text, part.text.find(mention)
    if start < 0 or not mention[-1:].isalpha():
        return mention
    end = start + len(mention)
    starts = [start, *[word.start() for word in _WORD.finditer(text, 0, start)][:-3:-1]]
    ends = [end, *[word.end() for word in _WORD.finditer(text, end)][:_REACH]]
    # Reaching back alone would only add an article or a verb.
    spans = [text[first:last] for first in starts for last in ends[1:]]
    if longer := [each for each in spans if lookups.engine.is_famous_title(each)]:
        return max(longer, key=len)
    shorter = re.sub(r" (?:or|and|nor|but)$", "", mention)
    return shorter or mention


def _closing_title(question: str, scene: Scene, lookups: Lookups) -> list[str]:
    words = list(_WORD.finditer(question))
    story = fold(scene.focus.plot) if scene.focus else ""
    for first in words[1:][-_LONGEST_TITLE:]:
        ending = question[first.start() : words[-1].end()]
        if first is words[-1] and (
            fold(ending) in story or not lookups.recommender.is_name(fold(ending))
        ):
            break
        if not ending.lower().startswith(("the ", "a ")) and lookups.engine.is_famous_title(ending):
            return [ending]
    return []
