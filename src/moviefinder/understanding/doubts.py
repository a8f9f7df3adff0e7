"""Take the cheap reading of what the model is unsure of, before any part becomes a command."""

import re
from dataclasses import replace

from moviefinder.settings.advanced import ReadingTuning
from moviefinder.understanding.scene import Scene
from moviefinder.understanding.tagger import FILLER, Part

_LOOSE = ("confirm", "reject", "none", "undo", "new", "watch")
# "A prison film" could open a search or a request. The finder is there to find.
_BARE_PHRASE = re.compile(
    r"(?i)an? (?!.*\b(?:please|pl[sz]|good|great|nice|decent|for|to|tonight|rec\w*|sugg\w*)\b)[^?]*"
)


def cheapened(parts: list[Part], scene: Scene, tuning: ReadingTuning) -> list[Part]:
    has_sure = any(part.chance >= tuning.sure and part.act != FILLER for part in parts)
    kept = []
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        twins = [each for each in parts if each.act == part.act]
        if max(each.chance for each in twins) < tuning.certain:
            part = replace(part, chance=min(each.chance for each in twins))
        is_aside = has_sure and part.chance < tuning.aside and part.detail < tuning.may_be_detail
        if is_aside or _is_echo(part, twins):
            part = replace(part, act=FILLER)
        elif part.act == "spoil" and part.chance < tuning.sure:
            part = replace(part, act="nospoil")
        elif part.act == "ask.ending":
            part = replace(part, text=" ".join(each.text for each in twins))
        elif part.act in _LOOSE and not part.films and _may_tell(part, following, scene, tuning):
            act = {"refinement": "clue", "discovery": "describe"}.get(scene.phase, part.act)
            part = replace(part, act=act)
        kept.append(part)
    return kept


def _is_echo(part: Part, twins: list[Part]) -> bool:
    """A question or a correction that is said twice counts once."""
    fullest = max(twins, key=lambda each: (bool(each.films or each.things), len(each.text)))
    return (
        part.act.startswith(("ask.", "compare", "drop"))
        and part.text != fullest.text
        and not (part.films or part.things)
        and (part.act != "ask.plot" or len(part.text.split()) < 3)
    )


def _may_tell(part: Part, following: Part | None, scene: Scene, tuning: ReadingTuning) -> bool:
    if part.act == "watch" and scene.phase == "discovery" and _BARE_PHRASE.fullmatch(part.text):
        return not following or following.act == FILLER
    # As in "none of them survive", the sentence runs on.
    runs_on = bool(following and following.act == "clue" and part.text[-1:].isalpha())
    if part.act == "none" and runs_on and part.chance < tuning.certain:
        return True
    return part.chance < tuning.sure and part.detail >= tuning.may_be_detail
