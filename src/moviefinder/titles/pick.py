"""Which of a few films on show a typed title names."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from moviefinder.catalog.film import Film
from moviefinder.language.title_keys import spelling
from moviefinder.settings.advanced import TitleTuning
from moviefinder.titles.likeness import Name, allowed_slips, likeness
from moviefinder.titles.query import parse_query

# Words of a reply or a clue, which name no film by themselves even when a title holds them.
_VAGUE = frozenset(
    """i im it its is was be been are you your he she we they me my him his her us them that this
    there here no not yes yeah ok okay but or so if to in on at for from with by about up down out
    what who why how when where do dont did can more other another again all none some any maybe
    like know think sure good great bad wrong right new old older newer next last back film movie
    story part never thanks please help stop go 1st 2nd 3rd 4th 5th""".split()
)


def best_title(text: str, films: Sequence[Film], tuning: TitleTuning) -> int | None:
    """The position of the one film that the text names; None if it names none, or several.

    Among namesakes the year decides, or else the first shown.
    """
    query = parse_query(text)
    scores = [0.0] * len(films)
    for position, film in enumerate(films):
        if text.strip() == film.film_id or (query.imdb_id and query.imdb_id == film.imdb_id):
            return position
        scores[position] = max(
            (
                _score(Name(typed), Name(known), (reading.year, film.year), tuning)
                for reading in query.readings
                for typed in reading.titles
                for known in (film.title, *film.other_titles)
            ),
            default=0.0,
        )
    if (top := max(scores, default=0.0)) < tuning.on_show:
        return None
    best = [position for position, score in enumerate(scores) if score == top]
    return best[0] if len({Name(films[position].title).key for position in best}) == 1 else None


def _score(
    typed: Name, known: Name, years: tuple[int | None, int | None], tuning: TitleTuning
) -> float:
    gap = abs(years[0] - years[1]) if years[0] and years[1] else 0
    alike = likeness(typed, known, tuning, years, _VAGUE.__contains__)
    if alike.confidence >= tuning.on_show:
        return alike.confidence + 0.001 * (spelling(typed.text) == spelling(known.text)) - gap / 100
    if gap > 1 or all(word in _VAGUE or word.isdecimal() or len(word) < 3 for word in typed.core):
        return 0.0
    # "Alien" is not a part of "Alien 3", and "Aliens" is no slip for it.
    if typed.core == [word for word in known.core if not word.isdecimal() or len(word) > 2]:
        return tuning.on_show if not alike.ruled_out else 0.0
    has_all = all(any(_same_word(word, other) for other in known.core) for word in typed.core)
    return tuning.on_show if has_all else 0.0


def _same_word(typed: str, known: str) -> bool:
    if not typed.isalpha() or len(typed) < 5 or known in (f"{typed}s", typed.removesuffix("s")):
        return typed == known
    return OSA.distance(typed, known) <= allowed_slips(len(known))
