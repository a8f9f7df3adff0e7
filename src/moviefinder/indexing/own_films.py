"""The user's own films, which every index holds beside the catalogue's."""

import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

from moviefinder.catalog.film import Film
from moviefinder.catalog.merge import coverage
from moviefinder.errors import InputError
from moviefinder.files.cells import Problem
from moviefinder.files.opening import Source, open_file
from moviefinder.indexing.film_files import read_films
from moviefinder.indexing.full_build import SetupReport, open_index
from moviefinder.indexing.own_store import OwnFilm, OwnStore
from moviefinder.indexing.twins import OWN, alone, names_of, overlay, own_ids, twin_of
from moviefinder.indexing.writing import build_index, update_index
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.language.text import join_words
from moviefinder.language.title_keys import title_key
from moviefinder.recommend.sources import write_models
from moviefinder.search.generations import build_lock
from moviefinder.search.index import Index
from moviefinder.settings import Settings
from moviefinder.titles.query import parse_query

_STAGE = "Looking for the films in the catalogue"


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
                own, (film for key in keys for film in known.get(key, ())), settings.advanced.twins
            )
            if twin:
                originals[twin.film_id] = twin
                merged[twin.film_id] = overlay(merged[twin.film_id], own, settings.advanced.twins)
            elif whole:
                merged[own.film_id] = alone(own)
        store.keep_originals(originals.values())
        return list(merged.values())


@dataclass(frozen=True, slots=True)
class AddReport:
    file: str
    added: int
    updated: int
    unchanged: int
    in_catalog: int
    """Of all three, those that the catalogue has, whose records were extended."""
    bad: tuple[Problem, ...]
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        names = ("file", "added", "updated", "unchanged", "in_catalog")
        return {name: getattr(self, name) for name in names} | {
            "bad": [p._asdict() for p in self.bad],
            "notes": [*self.notes],
        }


class OwnFilms:
    def __init__(self, settings: Settings, after_adding: Callable[[], None] = lambda: None) -> None:
        self._settings, self._after_adding = settings, after_adding

    def add(
        self, source: Source, progress: Progress = SILENT, *, encoding: str | None = None
    ) -> AddReport:
        """Add from a path, or an upload's name and bytes. Title and year identify a film."""
        file = open_file(source, self._settings.imports, encoding)
        films, bad, notes = read_films(file, self._settings)
        with build_lock(self._settings, progress), closing(OwnStore(self._settings)) as store:
            before = store.films()
            given = {film.film_id: OwnFilm(film, file.name) for film in films}
            twins = self._change(store, before, given, [], progress)
        known = [before[film.film_id].film == film for film in films if film.film_id in before]
        self._after_adding()
        counts = (len(films) - len(known), known.count(False), sum(known), twins)
        return AddReport(file.name, *counts, tuple(bad), tuple(notes))

    def index_alone(self, source: Source, progress: Progress = SILENT) -> SetupReport:
        """Add from the file, and build an index that holds the user's films and no others."""
        file = open_file(source, self._settings.imports)
        read, bad, notes = read_films(file, self._settings)
        for problem in (*bad, *notes):
            progress.warn(str(problem))
        if not read:
            raise InputError(f"{file.name} holds no film with a title and a plot.")
        with build_lock(self._settings, progress), closing(OwnStore(self._settings)) as store:
            given = {film.film_id: OwnFilm(film, file.name) for film in read}
            films = [alone(own.film) for own in (store.films() | given).values()]

            def index(leave_change_in: Callable[[Path], None]) -> None:
                writers = (partial(write_models, films, []), leave_change_in)
                build_index(self._settings, films, progress=progress, also=writers)

            store.change(given.values(), [], index)
        return SetupReport(films=len(films), starter=False, sources=[], coverage=coverage(films))

    def remove(
        self, *names: str, everything: bool = False, progress: Progress = SILENT
    ) -> builtins.list[Film]:
        """Remove by title, id or the name of the file they came from, and return the films."""
        with build_lock(self._settings, progress), closing(OwnStore(self._settings)) as store:
            mine = store.films()
            gone = [*mine] if everything else [i for name in names for i in self._named(name, mine)]
            if gone := [*dict.fromkeys(gone)]:
                self._change(store, mine, {}, gone, progress)
        return [mine[own_id].film for own_id in gone]

    def list(self) -> builtins.list[OwnFilm]:
        with closing(OwnStore(self._settings)) as store:
            return [*store.films().values()]

    def check(self) -> str:
        with closing(OwnStore(self._settings)) as store:
            return store.check()

    def _change(
        self,
        store: OwnStore,
        before: Mapping[str, OwnFilm],
        given: Mapping[str, OwnFilm],
        gone: Sequence[str],
        progress: Progress,
    ) -> int:
        """Returns how many of the given films have a twin in the catalogue."""
        mine = {own_id: own.film for own_id, own in {**before, **given}.items()}
        for own_id in gone:
            del mine[own_id]
        add, remove, twins = [], [], 0
        originals: dict[str, Film] = {}
        layers: dict[str, dict[str, None]] = {}
        with open_index(self._settings) as index:
            tuning = self._settings.advanced.twins
            namesakes = cache(partial(_namesakes, index, store))
            for done, own_id in enumerate([*given, *gone]):
                if done % 500 == 0:
                    progress.update(_STAGE, done, len(given) + len(gone))
                now = index.catalog.get(own_id)
                twin = now if now and own_id in own_ids(now) else None
                if not twin and own_id in mine:
                    own = mine[own_id]
                    named = [film for name in names_of(own) for film in namesakes(name)]
                    twin = twin_of(own, [*named, *_by_ids(own, index, store)], tuning)
                if twin:
                    twin = index.catalog.get(twin.film_id) or twin
                    originals[twin.film_id] = _original(twin, store)
                    layers.setdefault(twin.film_id, dict.fromkeys(own_ids(twin)))[own_id] = None
                    twins += own_id in given
                elif own_id not in mine:
                    remove += [own_id] if now and now.film_id == own_id else []
                elif now != alone(mine[own_id]):
                    add.append(alone(mine[own_id]))
            progress.update(_STAGE, len(given) + len(gone), len(given) + len(gone))
            for film_id, layer in layers.items():
                layered = (mine[own_id] for own_id in layer if own_id in mine)
                film = reduce(partial(overlay, tuning=tuning), layered, originals[film_id])
                if film != index.catalog.get(film_id):
                    add.append(film)
        store.keep_originals(originals.values())
        changed = [own for own_id, own in given.items() if before.get(own_id) != own]
        update = partial(update_index, self._settings, add, remove, progress)
        store.change(changed, gone, update if add or remove else None)
        return twins

    def _named(self, name: str, mine: Mapping[str, OwnFilm]) -> Sequence[str]:
        if name in mine:
            return [name]
        if found := [own_id for own_id, own in mine.items() if own.source == Path(name).name]:
            return found
        for reading in parse_query(name).readings:
            key = title_key(reading.titles[0])
            films = [
                film
                for film, _ in mine.values()
                if reading.year in (None, film.year) and title_key(film.title) == key
            ]
            if len(films) > 1:
                choices = join_words([f"{film.label} is {film.film_id}" for film in films[:10]])
                raise InputError(f"{name!r} fits several of your films: {choices}. Give an id.")
            if films:
                return [films[0].film_id]
        with open_index(self._settings) as index:
            film = index.catalog.get(name)
        if film and (found := [own_id for own_id in own_ids(film) if own_id in mine]):
            return found
        raise InputError(
            f"You have added no film or file called {name!r}. See `moviefinder add --list`."
        )


def _namesakes(index: Index, store: OwnStore, title: str) -> list[Film]:
    films = map(index.catalog.at, index.titles.rows(title))
    return [_original(film, store) for film in films if not film.film_id.startswith(OWN)]


def _by_ids(own: Film, index: Index, store: OwnStore) -> Iterator[Film]:
    catalog = index.catalog
    for film in (
        *map(catalog.get, own.former_ids),
        catalog.by_imdb_id(own.imdb_id) if own.imdb_id else None,
        catalog.by_tmdb_id(own.tmdb_id) if own.tmdb_id else None,
    ):
        if film and not film.film_id.startswith(OWN):
            yield _original(film, store)


def _original(film: Film, store: OwnStore) -> Film:
    return (store.original(film.film_id) if own_ids(film) else None) or film


def _keys(film: Film, names: Iterable[str], ids: Iterable[str]) -> set[object]:
    return {key for key in (*map(title_key, names), *ids, film.imdb_id, film.tmdb_id) if key}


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
