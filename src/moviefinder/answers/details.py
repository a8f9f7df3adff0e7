"""All that is known of one film, as JSON."""

from typing import Any

from moviefinder.catalog.film import Film
from moviefinder.metadata.service import Metadata
from moviefinder.search.passages import plot_sentences
from moviefinder.settings.advanced import PassageTuning


def film_details(
    film: Film, metadata: Metadata, spoilers: bool, tuning: PassageTuning
) -> dict[str, Any]:
    [facts], notices = metadata.facts([film])
    lines, ending = plot_sentences(film, tuning)
    return {
        "film_id": film.film_id,
        "title": film.title,
        "year": film.year,
        "url": film.url,
        "imdb_id": film.imdb_id,
        "tmdb_id": film.tmdb_id,
        "facts": facts,
        "plot": " ".join(lines[:ending]),
        "ending": " ".join(lines[ending:]) if spoilers else None,
        "plot_source": film.plot_source,
        "notices": notices,
    }
