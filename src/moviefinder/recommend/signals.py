"""The four signals that rank films, each the sum of a few parts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.recommend.collaborative import Collaborative
from moviefinder.recommend.film_graph import FilmGraph
from moviefinder.recommend.profile import Profile
from moviefinder.recommend.variety import Option
from moviefinder.search.documents import LANGUAGE_GROUPS, TRAITS, Floats, Ints
from moviefinder.search.index import Index
from moviefinder.search.profiles import FAME, VECTOR_SCALE
from moviefinder.search.reading import unit

SIGNALS = {
    "collaborative": ("liked_alike", "liked_nearby"),
    "graph": ("people", "themes"),
    "taste": ("plot", "era", "language"),
    "trending": ("fame", "renown", "quality"),
}
PARTS = tuple(part for parts in SIGNALS.values() for part in parts)
_LANGUAGES = [TRAITS.index(name) for name in LANGUAGE_GROUPS if name != "English"]
_YEARS = np.arange(1890, 2051)
_ERA_SPREAD = 8
_USUAL_STARS, _FEW_RATINGS = 3.0, 10
_FAME_RANGE, _KNOWN_ENOUGH = 3000, 0.35
_BLOCK, _REMEMBERED_FILMS = 512, 1000


@dataclass(frozen=True)
class Standing:
    """How well known and how well liked each film is, both from about 0 to 1."""

    fame: Floats
    quality: Floats

    @classmethod
    def of_ratings(cls, stars: Floats, counts: Floats, least_counts: Floats | float = 0) -> Self:
        # Relative to the most rated film, so that weights carry over to another set of ratings.
        share = np.maximum(counts, least_counts) / max(counts.max(), 1)
        fame = np.log1p(share * _FAME_RANGE) / np.log1p(_FAME_RANGE)
        mean = (stars * counts + _USUAL_STARS * _FEW_RATINGS) / (counts + _FEW_RATINGS)
        return cls(fame.astype(np.float32), np.asarray((mean - 2) / 2.5, np.float32))

    @classmethod
    def of_index(cls, index: Index, graph: FilmGraph) -> Self:
        documents, fame = index.ranker.documents, index.ranker.profiles.fame
        if index.manifest.has_ratings:
            assumed = np.expm1(3 * fame[:, FAME.index("rated")])  # Films too new to be counted.
            return cls.of_ratings(documents.ratings[:, 0], documents.ratings[:, 1], assumed)
        asked = fame[:, FAME.index("asked")] / max(fame[:, FAME.index("asked")].max(), 1)
        guess = 0.45 * graph.prominence() + 0.25 * asked + 0.3 * documents.promoted
        # A troupe that films itself again and again has many credits and no wider audience.
        guess[documents.traits[:, TRAITS.index("documentary")] > 0] /= 2
        return cls(np.asarray(guess, np.float32), np.zeros(len(graph), np.float32))


@dataclass(frozen=True)
class Signals:
    index: Index
    graph: FilmGraph
    collaborative: Collaborative | None
    standing: Standing

    def parts(self, profile: Profile) -> Floats:
        """A row for each of `PARTS`, a column for each film. A part with nothing to say is 0."""
        table = np.zeros((len(PARTS), len(self.graph)), np.float32)
        part = dict(zip(PARTS, table, strict=True))
        part["fame"][:], part["quality"][:] = self.standing.fame, self.standing.quality
        # Someone who starts from a cult film gains nothing from a blockbuster's further fame.
        usual = self.standing.fame[profile.rows].mean() if len(profile.rows) else 1
        part["renown"][:] = self.standing.fame.clip(max=max(usual, _KNOWN_ENOUGH))
        if not len(profile.rows):
            return table
        rows, shares = profile.rows, profile.shares()
        if self.collaborative and (scores := self.collaborative.scores(profile, len(self.graph))):
            part["liked_alike"][:], part["liked_nearby"][:] = scores
        people, part["themes"][:] = self.graph.proximity(rows, shares)
        people /= np.linalg.norm(shares)  # Or one film's people would fade in a long history.
        part["people"][:] = np.sign(people) * np.sqrt(abs(people))
        part["plot"][:] = self.plot_cosines(shares @ self.index.ranker.profiles.vectors[rows])
        if profile.signals:
            liking = shares.clip(0)
            eras, closeness = self._eras
            part["era"][:] = (np.bincount(eras[rows], liking, len(closeness)) @ closeness)[eras]
            spoken = np.bincount(self._languages[rows], liking, len(_LANGUAGES) + 1)
            spoken[0] = 0
            part["language"][:] = spoken[self._languages]
        return table

    def parts_of_outsider(self, film: Film, vector: Floats) -> Floats:
        """The same for one film that the catalogue lacks, by its credits and plot."""
        table = self.parts(Profile.of_films([]))
        part = dict(zip(PARTS, table, strict=True))
        people, part["themes"][:] = self.graph.proximity_to(film)
        part["people"][:], part["plot"][:] = np.sqrt(people), self.plot_cosines(vector)
        eras, closeness = self._eras
        part["era"][:] = closeness[np.clip(film.year or 0, *_YEARS[[0, -1]]) - _YEARS[0]][eras]
        return table

    def plot_cosines(self, vector: Floats) -> Floats:
        vectors, query = self.index.ranker.profiles.vectors, unit(vector) / VECTOR_SCALE
        # Blocks stay in the processor's cache, where the whole as floats would take 100 MB.
        blocks = (vectors[at : at + _BLOCK] for at in range(0, len(vectors), _BLOCK))
        return np.concatenate([block.astype(np.float32) @ query for block in blocks])

    @cached_property
    def option_at(self) -> Callable[[int], Option]:
        """Cached, as one user's lists read much the same films."""
        catalog, vectors = self.index.catalog, self.index.ranker.profiles.vectors

        @lru_cache(_REMEMBERED_FILMS)
        def read(row: int) -> Option:
            return Option(catalog.at(row), int(row), unit(vectors[row].astype(np.float32)))

        return read

    @cached_property
    def _eras(self) -> tuple[Ints, Floats]:
        """Each film's place in a table of how close any two years are. Unknown is the earliest."""
        years = self.index.ranker.documents.years.clip(_YEARS[0], _YEARS[-1]) - _YEARS[0]
        closeness = np.exp(-abs(_YEARS[:, None] - _YEARS) / _ERA_SPREAD, dtype=np.float32)
        return years.astype(np.intp), closeness

    @cached_property
    def _languages(self) -> Ints:
        """A number for each film's language; 0 for English, which is too common to be a taste."""
        holds = self.index.ranker.documents.traits[:, _LANGUAGES] > 0
        return np.asarray(holds @ np.arange(1, len(_LANGUAGES) + 1))
