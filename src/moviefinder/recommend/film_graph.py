"""Films joined through their directors, cast, series, genres and themes."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.catalog.film import Film
from moviefinder.language.text import fold
from moviefinder.recommend.audience import audience_of
from moviefinder.search.documents import Floats, Ints, main_language

FILE = "film-graph-1.npz"
DIRECTOR, ACTOR, SERIES, GENRE, THEME, SURNAME, ORIGIN = range(7)
_BILLED = 8
_SMALL_WORDS = frozenset("the a an of and in to my mr dr la le i".split())
_FILLER = re.compile(r" (?:films?|movies?|story|fiction|picture)$")
# Sources' labels that say nothing of what a film is like.
_NO_THEME = re.compile(
    r"adaptation|based on|world cinema|flashback|imax|3d|ensemble|new hollywood|interest|/|\["
    r"|^(?:sci fi|science|animated|children|childrens|sports|biographical|suspense|speculative)$"
)


@dataclass(frozen=True)
class FilmGraph:
    """Each film's links, end to end, and the two facts that wishes need and the index lacks."""

    keys: NDArray[np.uint32]
    """Every link's kind and name, hashed, in order."""
    links: NDArray[np.int32]
    """Places in `keys`."""
    kinds: NDArray[np.uint8]
    strengths: Floats
    bounds: Ints
    runtimes: Ints
    audiences: NDArray[np.uint8]

    @classmethod
    def of(cls, films: Iterable[Film], earlier: "FilmGraph | None" = None) -> Self:
        """The graph of these films, in the rows that follow those of `earlier`."""
        keys: list[int] = []
        kinds, strengths, sizes, runtimes, audiences = [], [], [], [], []
        for film in films:
            links = {_key(kind, name): (kind, strength) for kind, name, strength in _links(film)}
            keys += links
            kinds += [kind for kind, _ in links.values()]
            strengths += [strength for _, strength in links.values()]
            sizes.append(len(links))
            runtimes.append(min(film.runtime or 0, 10_000))
            audiences.append(audience_of(film))
        lists = (keys, kinds, strengths, sizes, runtimes, audiences)
        types = (np.uint32, np.uint8, np.float32, np.int32, np.int16, np.uint8)
        columns = [np.array(values, kind) for values, kind in zip(lists, types, strict=True)]
        if old := earlier:
            before: list[NDArray[Any]] = [old.keys[old.links], old.kinds, old.strengths]
            before += [np.diff(old.bounds), old.runtimes, old.audiences]
            columns = [np.concatenate(pair) for pair in zip(before, columns, strict=True)]
        distinct, places = np.unique(columns[0], return_inverse=True)
        bounds = np.concatenate([[0], np.cumsum(columns[3])])
        return cls(distinct, places.astype(np.int32), columns[1], columns[2], bounds, *columns[4:])

    def save(self, folder: Path) -> None:
        np.savez(folder / FILE, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / FILE) as arrays:
            return cls(**arrays)

    def __len__(self) -> int:
        return len(self.runtimes)

    def proximity(self, rows: Ints, shares: Floats) -> tuple[Floats, Floats]:
        """Every film's nearness to these, two steps away: through people, and through themes."""
        by_row = np.zeros(len(self), np.float32)
        by_row[rows] = shares
        people, themes = (side.cosines(by_row) for side in self._sides)
        return people, themes

    def proximity_to(self, film: Film) -> tuple[Floats, Floats]:
        """The same for a film that is not in the graph."""
        reached = np.zeros(len(self.keys), np.float32)
        for kind, name, strength in _links(film):
            if (place := self._place(kind, name)) is not None:
                reached[place] = strength * self._rarities[place]
        people, themes = (side.spread(side.scaled(reached), len(self)) for side in self._sides)
        return people, themes

    def count(self, kind: int, name: str) -> int:
        """How many films have this link."""
        place = self._place(kind, name)
        return 0 if place is None else int(self._counts[place])

    def having(self, kind: int, name: str) -> NDArray[np.bool_]:
        found = np.zeros(len(self), bool)
        if (place := self._place(kind, name)) is not None:
            edges = np.flatnonzero(self.links == place)
            found[np.searchsorted(self.bounds, edges, "right") - 1] = True
        return found

    def prominence(self) -> Floats:
        """How much work each film's director and cast have had, from 0 to 1."""
        people = self._sides[0]
        work = np.log(len(self)) - self._rarities[people.links]
        total = np.bincount(people.rows, work, len(self))
        return np.asarray(total / max(total.max(), 1), np.float32)

    def _place(self, kind: int, name: str) -> int | None:
        key = np.uint32(_key(kind, name))
        place = int(np.searchsorted(self.keys, key))
        return place if place < len(self.keys) and self.keys[place] == key else None

    @cached_property
    def _counts(self) -> Ints:
        return np.bincount(self.links)

    @cached_property
    def _rarities(self) -> Floats:
        return np.log(len(self) / self._counts, dtype=np.float32)

    @cached_property
    def _sides(self) -> "tuple[_Side, _Side]":
        rows = np.repeat(np.arange(len(self)), np.diff(self.bounds))
        weights = self.strengths * self._rarities[self.links]
        # A link that one film has joins nothing, and a very rare theme is more a quirk of labels.
        joins = (self._counts[self.links] > 1) & (weights > 0)
        is_theme = self.kinds >= GENRE
        weights[is_theme] = weights[is_theme].clip(max=5.5)

        def side(kept: NDArray[np.bool_], damping: float) -> _Side:
            norms = np.sqrt(np.bincount(rows[kept], weights[kept] ** 2, len(self)) + damping)
            scaled = (weights[kept] / norms[rows[kept]]).astype(np.float32)
            return _Side(rows[kept], self.links[kept].astype(np.intp), scaled, damping)

        return side(joins & ~is_theme, 200), side(joins & is_theme, 15)


@dataclass(frozen=True)
class _Side:
    """The edges of some kinds. Damped lengths keep a film with one link from matching fully."""

    rows: Ints
    links: Ints
    weights: Floats
    damping: float

    def cosines(self, by_row: Floats) -> Floats:
        own = np.flatnonzero((by_row != 0)[self.rows])
        size = int(self.links.max(initial=0)) + 1
        reached = np.bincount(self.links[own], self.weights[own] * by_row[self.rows[own]], size)
        return self.spread(reached.astype(np.float32), len(by_row))

    def scaled(self, reached: Floats) -> Floats:
        length = np.sqrt((reached[np.unique(self.links)] ** 2).sum() + self.damping)
        return np.asarray(reached / length, np.float32)

    def spread(self, reached: Floats, size: int) -> Floats:
        return np.bincount(self.rows, self.weights * reached[self.links], size).astype(np.float32)


@lru_cache(maxsize=4096)
def _key(kind: int, name: str) -> int:
    return zlib.crc32(f"{kind} {_plain(name)}".encode(errors="replace"))


def themes_of(film: Film) -> list[str]:
    themes = (theme for tag in film.tags if (theme := _theme_named(tag)))
    return [theme for theme in dict.fromkeys(themes) if theme not in film.genres]


@lru_cache(maxsize=4096)
def _theme_named(tag: str) -> str:
    theme = _FILLER.sub("", _plain(tag)).removeprefix("film ")
    return "" if _NO_THEME.search(theme) or _NO_THEME.search(tag) else theme


def title_stem(film: Film) -> str:
    """The first telling word of the title, which the films of a series tend to share."""
    words = [
        word for word in re.findall(r"[^\W\d_]+", fold(film.title)) if word not in _SMALL_WORDS
    ]
    return words[0].removesuffix("s") if words else film.title


def _plain(name: str) -> str:
    return fold(name).replace("-", " ").replace("'", "").replace(".", "")


def _links(film: Film) -> Iterator[tuple[int, str, float]]:
    for name in film.directors[:3]:
        yield DIRECTOR, name, 1.5
    for place, name in enumerate(film.cast[:_BILLED]):
        yield ACTOR, name, 1 - place / (_BILLED + 3)
    if film.series:
        yield SERIES, film.series, 1.5
    # The sources name few series, but a like title and a person in common make one.
    stem = title_stem(film)
    for name in (*film.directors[:1], *film.cast[:3]):
        yield SERIES, f"{stem} {name}", 0.5
    yield from ((GENRE, genre, 1) for genre in film.genres)
    yield from ((THEME, theme, 0.7) for theme in themes_of(film))
    # These join nothing. They are there so that a wish can name them.
    yield from ((SURNAME, name.rsplit(" ", 1)[-1], 0) for name in film.directors[:3])
    yield from ((ORIGIN, name, 0) for name in (*film.countries, main_language(film)) if name)
