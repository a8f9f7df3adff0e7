"""The text around recommendations and tastes."""

from collections.abc import Mapping, Sequence

from moviefinder.catalog.film import Film
from moviefinder.language.text import join_words, shorten
from moviefinder.tastes.store import KINDS, Kind, Taste

INVITATION = (
    'If you like, name a few favourites in the chat ("I love Alien and Heat") or import your '
    "history, and the picks will be your own."
)
POPULAR_NOT_TRENDING = (
    "These are popular films of all years, not this week's. Those come from TMDB."
)
NEXT_STEPS = (
    'Pick one to ask about it, or say "more", "seen 2", '
    'or a wish such as "funnier" or "under 2 hours".'
)
NOTHING_MORE = "I have nothing more to offer there. Drop a wish, or ask for something else."
ERASED = "Your tastes and imports are erased."
NAMES: dict[Kind, str] = {kind: kind.replace("_", " ") for kind in KINDS}
_LISTED = 10


def lead_in(basis: str, like: Sequence[str], wishes: str) -> str:
    opening = {
        "similar": f"If you like {join_words(like)}",
        "for_me": "For you",
        "trending": "Trending now",
        "popular": "Popular picks",
    }[basis]
    return f"{opening} ({wishes}):" if wishes else f"{opening}:"


def cannot_honour(words: str) -> str:
    return f'I have no way to choose by "{shorten(words, 80)}", so that played no part.'


def unknown_film(name: str, nearest: Sequence[Film] = ()) -> str:
    labels = join_words([film.label for film in nearest[:3]], "or")
    advice = f"Did you mean {labels}?" if nearest else "Check the spelling, or add the year."
    return f'I know no film called "{shorten(name, 80)}". {advice}'


def marking(film: Film, marks: Mapping[Kind, bool], rating: float | None) -> str:
    names = [f"{'' if holds else 'not '}{NAMES[kind]}" for kind, holds in marks.items()]
    stars = [f"{rating:g} stars"] if rating else []
    return f"{film.label} as {join_words(names + stars)}"


def noted(summary: str, is_new: bool) -> str:
    if not is_new:
        return f"I already had {summary}."
    return f'Noted {summary}. Say "undo" to take that back.'


def tastes_list(tastes: Sequence[Taste], kinds: Sequence[Kind]) -> str:
    lines = []
    for kind in kinds:
        labels = [Film(t.film_id, t.title, t.year).label for t in tastes if t.kind == kind]
        more = f"; and {len(labels) - _LISTED:,} more" * (len(labels) > _LISTED)
        lines += [f"{NAMES[kind].capitalize()}: {'; '.join(labels[:_LISTED])}{more}"] * bool(labels)
    return "\n".join(lines) or 'Nothing is marked so yet. Say, for one, "I loved Alien".'
