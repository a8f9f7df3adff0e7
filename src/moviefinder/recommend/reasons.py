"""Why a film is offered. Each reason is checked against the films, not read off the score."""

from collections.abc import Iterator, Sequence

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.language.text import join_words
from moviefinder.recommend.audience import FAMILY, HORROR, audience_of
from moviefinder.recommend.film_graph import GENRE, THEME, FilmGraph, themes_of
from moviefinder.recommend.signals import Signals
from moviefinder.recommend.variety import Option

_SHOWN = 2
_FEWEST_FANS, _ABOVE_CHANCE = 4, 1.5
_LIKE_PLOT, _SAME_SERIES_PLOT = 0.5, 0.5
_BILLED = 6
_POPULAR_FROM = 2000


def reasons_for(
    option: Option, anchors: Sequence[Option], signals: Signals, trending_place: int | None
) -> list[str]:
    """`anchors` are the films that the list starts from, the weightiest first."""
    film = option.film
    if audience_of(film) == HORROR:
        anchors = [anchor for anchor in anchors if audience_of(anchor.film) > FAMILY]
    fans = chance = np.zeros(len(anchors), np.float32)
    if anchors and signals.collaborative and option.row is not None:
        rows = np.array([len(signals.graph) if a.row is None else a.row for a in anchors])
        fans, chance = signals.collaborative.liked_both(option.row, rows)
    found: dict[str, tuple[float, str]] = {}
    for place, anchor in enumerate(anchors):
        links = [*_links(option, anchor, signals.graph)]
        if fans[place] >= max(_FEWEST_FANS, _ABOVE_CHANCE * chance[place]):
            surprise = float((fans[place] - chance[place]) / np.sqrt(fans[place] + chance[place]))
            text = f"People who liked {anchor.film.label} often liked this too"
            links.append(("fans", 2 + min(surprise / 4, 1.4), text))
        for kind, strength, text in links:
            found[kind] = max(found.get(kind, (0, "")), (strength - place / 200, text))
    if "series" in found:
        found.pop("plot", None)
    reasons = [text for _, text in sorted(found.values(), reverse=True)]
    if trending_place is not None:
        reasons.insert(0, f"Trending on TMDB, at number {trending_place + 1}")
    return reasons[:_SHOWN] or [_standing(film)]


def _links(option: Option, anchor: Option, graph: FilmGraph) -> Iterator[tuple[str, float, str]]:
    film, other, label = option.film, anchor.film, anchor.film.label
    likeness = float(option.vector @ anchor.vector)
    directors = [name for name in film.directors if name in other.directors]
    cast = [name for name in film.cast[:_BILLED] if name in other.cast[:_BILLED]]
    is_named_alike = option.stem == anchor.stem and len(option.people & anchor.people) > 1
    if (film.series and film.series == other.series) or (
        is_named_alike and likeness >= _SAME_SERIES_PLOT
    ):
        yield "series", 5, f"Same series as {label}"
    if directors:
        yield "director", 4, f"Same director as {label}: {join_words(directors[:2])}"
    if cast:
        yield "cast", 2.2 + 0.6 * len(cast[:2]), f"With {join_words(cast[:2])}, as in {label}"
    if likeness >= _LIKE_PLOT:
        yield "plot", 4.5 * likeness, f"Its plot is close to that of {label}"
    theirs = {*other.genres, *themes_of(other)}
    genres = sorted((graph.count(GENRE, name), name) for name in film.genres if name in theirs)
    themes = sorted((graph.count(THEME, name), name) for name in themes_of(film) if name in theirs)
    # A theme such as "crime thriller" would only repeat the genres.
    fresh = [name for _, name in themes if not any(genre in name for _, genre in genres)]
    if shared := [*(name for _, name in genres[:2]), *fresh[:1]]:
        yield "themes", 0.5 + 0.5 * len(shared), f"Like {label}: {', '.join(shared)}"


def _standing(film: Film) -> str:
    if film.rating:
        opening = "Popular: rated" if film.rating_count >= _POPULAR_FROM else "Rated"
        return f"{opening} {film.rating * 2:.1f}/10 from {film.rating_count:,} MovieLens ratings"
    if people := [*film.directors[:1], *film.cast[:2]]:
        return f"The work of {join_words(list(dict.fromkeys(people)))}"
    return "The nearest that the catalogue has"
