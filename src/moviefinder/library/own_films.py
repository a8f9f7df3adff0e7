"""The user's own films, which every index holds beside the catalogue's."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from moviefinder.catalog.film import Film
from moviefinder.library.own_store import OwnStore
from moviefinder.library.twins import OWN, names_of, overlay, own_ids, twin_of
from moviefinder.settings import Settings
from moviefinder.titles.normalise import title_key


def with_own_films(settings: Settings, films: list[Film], *, whole: bool = True) -> list[Film]:
    """The films of a new index: the user's are laid over their twins, and the rest appended.

    With `whole` off, `films` are changes to an index that has the user's already: none is appended.
    """
    with closing(OwnStore(settings)) as store:
        if not (mine := store.films()):
            return films
        bare = {f.film_id: _stripped(f, store) for f in films if not f.film_id.startswith(OWN)}
        placed = {own_id: film.film_id for film in films for own_id in own_ids(film)}
        known = defaultdict(list)
        for film in bare.values():
            for key in _keys(film, [film.title, *film.other_titles], [film.film_id]):
                known[key].append(film)
        merged, originals = dict(bare), {}
        for own, _ in mine.values():
            keys = _keys(own, names_of(own), own.former_ids)
            twin = bare.get(placed.get(own.film_id, "")) or twin_of(
                own, (film for key in keys for film in known.get(key, ()))
            )
            if twin:
                originals[twin.film_id] = twin
                merged[twin.film_id] = overlay(merged[twin.film_id], own)
            elif whole:
                merged[own.film_id] = _alone(own)
        store.keep_originals(originals.values())
        return list(merged.values())


def _keys(film: Film, names: Iterable[str], ids: Iterable[str]) -> set[object]:
    return {*map(title_key, names), *ids, film.imdb_id, film.tmdb_id} - {None}


def _alone(own: Film) -> Film:
    """A page id in the user's row is a hint for finding a twin, and not this film's to take."""
    return replace(own, former_ids=())


def _stripped(film: Film, store: OwnStore) -> Film:
    """A film that was read from the index and changed, without the user's text."""
    if not own_ids(film) or not (original := store.original(film.film_id)):
        return film
    text = original if film.plot_source == "user" else film
    return replace(
        film,
        plot=text.plot,
        plot_source=text.plot_source,
        synopsis=original.synopsis,
        former_ids=tuple(name for name in film.former_ids if not name.startswith(OWN)),
    )
