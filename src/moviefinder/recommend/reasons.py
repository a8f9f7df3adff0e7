"""Why a film is offered. Each reason is checked against the films, not read off the score."""

from collections.abc import Iterator, Sequence

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.language.text import join_words
from moviefinder.recommend.audience import FAMILY, HORROR, audience_of
from moviefinder.recommend.film_graph import GENRE, THEME, FilmGraph, themes_of
from moviefinder.recommend.signals import Signals
from moviefinder.recommend.tones import INTENSITIES, MOODS, Label, label_of
from moviefinder.recommend.variety import Option
from moviefinder.recommend.wishes import Wishes, describe
from moviefinder.search.analysis import stems
from moviefinder.settings.advanced import ReasonTuning


def reasons_for(
    option: Option,
    anchors: Sequence[Option],
    signals: Signals,
    trending_place: int | None,
    wishes: Wishes,
    tuning: ReasonTuning,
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
        links = [*_links(option, anchor, signals.graph, tuning)]
        if fans[place] >= max(tuning.min_fans, tuning.fans_over_chance * chance[place]):
            surprise = float((fans[place] - chance[place]) / np.sqrt(fans[place] + chance[place]))
            text = f"People who liked {anchor.film.label} often liked this too"
            bonus = min(surprise * tuning.per_surprise, tuning.max_surprise)
            links.append(("fans", tuning.fans + bonus, text))
        for kind, strength, text in links:
            link = (strength - place * tuning.per_anchor, text)
            found[kind] = max(found.get(kind, link), link)
    if "series" in found:
        found.pop("plot", None)
    reasons = [text for _, text in sorted(found.values(), reverse=True)]
    label = label_of([film.film_id, *film.former_ids])
    if label and (not reasons or wishes.keys() & {"moods", "most", "topic", "family"}):
        reasons.insert(0, _tone(label, wishes))
    if trending_place is not None:
        reasons.insert(0, f"Trending on TMDB, at number {trending_place + 1}")
    reasons += [_standing(film, tuning.popular_from)] * (not found and trending_place is None)
    return reasons[: tuning.shown]


def _tone(label: Label, wishes: Wishes) -> str:
    """What was wished for comes first."""
    topic = {*stems(wishes.get("topic", ""))}
    moods = sorted(label.moods, key=lambda name: name not in wishes.get("moods", []))
    subjects = sorted(label.subjects, key=lambda name: topic.isdisjoint(stems(name)))
    levels = dict(zip(INTENSITIES, label.levels, strict=True))
    said = [
        join_words([MOODS[name] for name in moods[:2]]).capitalize(),
        ", ".join(subjects[:3]),
        *(describe({"most": {name: levels[name]}}) for name in wishes.get("most", {})),
        *[f"for about {label.age} and up"] * wishes.get("family", False),
    ]
    return f"{'; '.join(said)} (model-labelled)"


def _links(
    option: Option, anchor: Option, graph: FilmGraph, tuning: ReasonTuning
) -> Iterator[tuple[str, float, str]]:
    film, other, label = option.film, anchor.film, anchor.film.label
    likeness = float(option.vector @ anchor.vector)
    directors = [name for name in film.directors if name in other.directors]
    cast = [name for name in film.cast[: tuning.billed] if name in other.cast[: tuning.billed]]
    is_named_alike = (
        option.stem == anchor.stem and len(option.people & anchor.people) >= tuning.series_people
    )
    if (film.series and film.series == other.series) or (
        is_named_alike and likeness >= tuning.series_plot
    ):
        yield "series", tuning.series, f"Same series as {label}"
    if directors:
        yield "director", tuning.director, f"Same director as {label}: {join_words(directors[:2])}"
    if cast:
        strength = tuning.cast + tuning.per_actor * len(cast[:2])
        yield "cast", strength, f"With {join_words(cast[:2])}, as in {label}"
    if likeness >= tuning.like_plot:
        yield "plot", tuning.plot * likeness, f"Its plot is close to that of {label}"
    theirs = {*other.genres, *themes_of(other)}
    genres = sorted((graph.count(GENRE, name), name) for name in film.genres if name in theirs)
    themes = sorted((graph.count(THEME, name), name) for name in themes_of(film) if name in theirs)
    # A theme such as "crime thriller" would only repeat the genres.
    fresh = [name for _, name in themes if not any(genre in name for _, genre in genres)]
    if shared := [*(name for _, name in genres[:2]), *fresh[:1]]:
        strength = tuning.themes + tuning.per_theme * len(shared)
        yield "themes", strength, f"Like {label}: {', '.join(shared)}"


def _standing(film: Film, popular_from: int) -> str:
    if film.rating:
        opening = "Popular: rated" if film.rating_count >= popular_from else "Rated"
        return f"{opening} {film.rating * 2:.1f}/10 from {film.rating_count:,} MovieLens ratings"
    if people := [*film.directors[:1], *film.cast[:2]]:
        return f"The work of {join_words(list(dict.fromkeys(people)))}"
    return "The nearest that the catalogue has"
