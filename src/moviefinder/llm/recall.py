"""Ask a model which films it knows that fit the clues."""

from collections.abc import Sequence
from typing import NamedTuple

from moviefinder.catalog.film import Film
from moviefinder.language.title_keys import spelling
from moviefinder.llm import shapes
from moviefinder.llm.prompts import clip_all, size
from moviefinder.llm.quiz import set_quiz
from moviefinder.llm.replies import as_chance, as_list, as_text, as_whole
from moviefinder.llm.stage import Stage
from moviefinder.settings.advanced import AdvancedSettings

_TASK = """Someone half remembers a film, and some of their "clues" may be wrong. Name up to %d \
real films that it could be, the likeliest first, and none of "ruled_out". Then name the film of \
each plot in "quiz", where X stands for a name. The quiz is unrelated to the clues.
Reply with JSON only: {"films": [{"title": the English title, "year": a number, "chance": how \
likely it is to be their film, 0 to 100}], "quiz": [one title for each plot]}."""
_MOST_RULED_OUT = 25
_YEARS = (1880, 2099)


class Guess(NamedTuple):
    title: str
    year: int | None
    chance: float


def recall(
    stage: Stage,
    clues: Sequence[str],
    ruled_out: Sequence[str],
    quiz_films: Sequence[Film],
    advanced: AdvancedSettings,
) -> tuple[list[Guess], float]:
    """The model's guesses, which may be invented, and how far to trust them."""
    most = stage.llm.max_proposals
    task = _TASK % most
    room = stage.room(task) - 50
    quiz = set_quiz(quiz_films, room // 4, advanced)
    gone = clip_all(ruled_out[-_MOST_RULED_OUT:], room // 4)
    data = {
        "clues": clip_all(clues, room - size(gone) - size(quiz.questions)),
        "ruled_out": gone,
        "quiz": quiz.questions,
    }
    title, count = shapes.text(80), len(quiz.films)
    film = shapes.record(title=title, year=shapes.whole(*_YEARS), chance=shapes.whole(0, 100))
    shape = shapes.record(
        films=shapes.several(film, most), quiz=shapes.several(title, count, count)
    )
    with stage.or_keyless():
        reply = stage.json(task, data, shape)
        guesses = [
            Guess(name, as_whole(each.get("year"), *_YEARS), as_chance(each.get("chance")))
            for each in as_list(reply.get("films"))[:most]
            if isinstance(each, dict) and (name := as_text(each.get("title"), 200))
        ]
        answers = [as_text(each, 200) for each in as_list(reply.get("quiz"))]
        return guesses, quiz.trust(map(_names, answers, quiz.films))
    return [], 0.0


def _names(answer: str, film: Film) -> bool:
    titles = (film.title, film.label, film.title.partition(":")[0], *film.other_titles)
    return bool(answer) and spelling(answer) in map(spelling, titles)
