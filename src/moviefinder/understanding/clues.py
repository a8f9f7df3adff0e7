"""Turn the parts that tell of the sought film into changes to the clues."""

from collections.abc import Sequence
from dataclasses import replace

from moviefinder.language.clues import made_dates, names_a_trait
from moviefinder.search.engine import Engine
from moviefinder.understanding import commands as c
from moviefinder.understanding import corrections
from moviefinder.understanding.scene import Scene
from moviefinder.understanding.tagger import Part

TELLING = ("describe", "clue", "tv")


def clue_commands(
    parts: Sequence[Part], whole: str, scene: Scene, is_answer: bool, engine: Engine
) -> list[c.Command]:
    """`whole` is the message, if all of it is a clue. An answer has used up its denials."""
    tuning, clues = engine.settings.advanced.reading, scene.clues
    commands, dropped = list[c.Command](), list[str]()
    kept = [part for part in parts if part.act in (*TELLING, "fix")]
    for part, thing in ((each, name) for each in parts for name in each.things or [""]):
        if part.act == "drop" and (thing or part.chance >= tuning.sure or len(clues) != 1):
            dropped += (gone := corrections.withdrawn(thing, clues, engine, tuning))
            if not gone:
                commands.append(c.Chat("no_such_clue", thing))
        elif part.act == "deny":
            dropped += (gone := corrections.same_words(thing, clues))
            if is_answer:
                continue
            if names_a_trait(thing):
                kept.append(replace(part, text=f"not {thing}"))
            elif thing and not (gone and kept) and not made_dates(thing):
                commands.append(c.DenyClue(thing))
            elif not (thing or kept):
                commands.append(c.Chat("unclear"))
    for part in kept:
        if part.act == "fix" and not dropped:
            dropped += corrections.replaced(part.text, clues, engine, tuning)
        elif len(part.text.split()) <= tuning.short_clue_words:
            dropped += corrections.outdated(part.text, clues)
    if any(made_dates(each) for each in dropped):
        commands.append(c.Answer("era", "not sure"))
    commands += map(c.DropClue, dict.fromkeys(dropped))
    if kept:
        commands.append(c.AddClue((whole or " ".join(part.text for part in kept)).strip(" ,;*")))
    return commands
