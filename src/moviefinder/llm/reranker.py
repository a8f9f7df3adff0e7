"""Ask a model which of a list of films fit the clues."""

import random
from collections.abc import Callable, Sequence

from moviefinder.catalog.film import Film
from moviefinder.llm import shapes
from moviefinder.llm.opinion import Opinion, opinion_of
from moviefinder.llm.prompts import clip, clip_all, size
from moviefinder.llm.quiz import set_quiz
from moviefinder.llm.replies import BadReply, as_chance, as_list, as_whole
from moviefinder.llm.stage import Stage
from moviefinder.settings.advanced import AdvancedSettings

_TASK = """Someone half remembers a film, and some of their "clues" may be wrong. "films" is a \
numbered list in random order, with extracts of the plots. From these and what you know of the \
films, pick up to %d that it could be, the likeliest first. It may be none of them. Then give the \
number of the film that each plot in "quiz" is from; there X stands for a name.
Reply with JSON only: {"picks": [{"number": the film's number, "chance": how likely it is to be \
their film, 0 to 100}], "quiz": [one number for each plot]}."""
_LONGEST_LABEL = 70


def rerank(
    stage: Stage,
    clues: Sequence[str],
    films: Sequence[Film],
    extracts: Callable[[Film], list[str]],
    advanced: AdvancedSettings,
) -> Opinion | None:
    """`films` come in the order in which they deserve a place, should not all fit."""
    most, (shortest, longest) = advanced.opinion.picks, advanced.opinion.entry_chars
    task = _TASK % most
    room = stage.room(task) - 50
    said = clip_all(clues, room // 3)
    quiz_room = room // 5
    room -= size(said) + quiz_room
    listed = list(films[: room // shortest])
    # The model is to give an opinion of its own, not the ranker's order back.
    random.Random(" ".join(said)).shuffle(listed)
    shown = {film.film_id: extracts(film) for film in listed}
    quiz = set_quiz(listed, quiz_room, advanced, shown)
    length = min(longest, room // len(listed) - 4)
    entries = [
        clip(f"{n}. {clip(film.label, _LONGEST_LABEL)}: {' '.join(shown[film.film_id])}", length)
        for n, film in enumerate(listed, 1)
    ]
    number, count = shapes.whole(1, len(listed)), len(quiz.films)
    shape = shapes.record(
        picks=shapes.several(shapes.record(number=number, chance=shapes.whole(0, 100)), most),
        quiz=shapes.several(number, count, count),
    )

    def id_at(value: object) -> str | None:
        place = as_whole(value, 1, len(listed))
        return listed[place - 1].film_id if place else None

    with stage.or_keyless():
        reply = stage.json(task, {"films": entries, "clues": said, "quiz": quiz.questions}, shape)
        named = reply.get("picks")
        picks = [
            (film_id, as_chance(each.get("chance")))
            for each in as_list(named)[:most]
            if isinstance(each, dict) and (film_id := id_at(each.get("number")))
        ]
        if not picks and named != []:
            raise BadReply
        answers = zip(as_list(reply.get("quiz")), quiz.films, strict=False)
        right = [id_at(each) == film.film_id for each, film in answers]
        return opinion_of(picks, quiz.trust(right, from_list=True), advanced.opinion)
    return None
