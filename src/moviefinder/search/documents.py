"""Films as arrays: each film's terms in reading order, and its facts."""

import itertools
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import GENRES
from moviefinder.catalog.origins import ORIGINS
from moviefinder.catalog.written import note_on
from moviefinder.language.text import sentences
from moviefinder.search.analysis import Vocabulary

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]

TITLE, PEOPLE, ABOUT, PLOT = range(4)
LANGUAGE_GROUPS = {
    "English": {"English"},
    **{name: {name} for name in ("French", "German", "Italian", "Spanish", "Russian")},
    **{name: {name} for name in ("Japanese", "Korean", "Chinese")},
    "Indian": {"Hindi", "Tamil", "Telugu", "Malayalam", "Kannada", "Bengali", "Marathi", "Punjabi"},
    "Nordic": {"Swedish", "Danish", "Norwegian", "Finnish", "Icelandic"},
}
COUNTRIES = ("United States", "United Kingdom", "Canada", "Australia")
FORMS = ("black-and-white", "silent", "short", "television")
TRAITS = (*GENRES, *LANGUAGE_GROUPS, *COUNTRIES, *FORMS)
TRAIT_GROUPS = (GENRES, tuple(LANGUAGE_GROUPS), COUNTRIES, FORMS)
_HOME_LANGUAGE = {origin.country: origin.language for origin in ORIGINS} | {"India": "Hindi"}
_MAX_PLOT_TERMS = 1500


def main_language(film: Film) -> str | None:
    """The sources list every language heard in a film, so its country breaks the tie."""
    spoken = [language for language in film.languages if language != "Silent"]
    at_home = [language for name in film.countries if (language := _HOME_LANGUAGE.get(name))]
    likely = [language for language in at_home if language in spoken] or spoken or at_home
    return "English" if "English" in likely else next(iter(likely), None)


def traits_of(film: Film) -> list[int]:
    """1 or 0 for each of `TRAITS`, and -1 where the catalogue does not say."""
    language = main_language(film)
    tags = " ".join(film.tags)
    forms = (
        "black-and-white" in tags or (film.year or 9999) < 1950,
        "silent" in tags,
        "short" in tags or (film.runtime or 99) < 45,
        "television" in tags or "direct-to-video" in tags,
    )
    return [
        *(int(genre in film.genres) if film.genres else -1 for genre in GENRES),
        *(int(language in group) if language else -1 for group in LANGUAGE_GROUPS.values()),
        *(int(name in film.countries) if film.countries else -1 for name in COUNTRIES),
        *map(int, forms),
    ]


def _short_fields(film: Film) -> tuple[str, str, str]:
    decade = [f"{film.year // 10}0s"] if film.year else []
    about = {*film.genres, *film.tags, *film.countries[:2], main_language(film) or "", *decade}
    return (
        film.title,
        ", ".join((*film.directors, *film.cast)),
        ", ".join((*sorted(about), *film.other_titles[:3], film.lead)),
    )


def _plot_field(film: Film, vocabulary: Vocabulary, notes: bool) -> tuple[list[int], list[int]]:
    """Its terms, and where the plot's sentences start and end, unless the plot is cut short."""
    terms = vocabulary.terms(note_on(film)) if notes else []
    breaks = [len(terms)]
    for sentence in sentences(film.plot):
        terms += vocabulary.terms(sentence)
        breaks.append(len(terms))
    is_whole = film.plot and len(terms) <= _MAX_PLOT_TERMS
    return (terms + vocabulary.terms(film.synopsis))[:_MAX_PLOT_TERMS], breaks if is_whole else []


class SplitTerms(NamedTuple):
    """The terms of several texts, end to end."""

    terms: Ints
    breaks: Ints
    """Where each text starts, and where the last ends."""


@dataclass(frozen=True)
class Arrays:
    """Arrays with one entry a catalogue row, kept as files that open without being read."""

    def save(self, folder: Path) -> None:
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    @classmethod
    def load(cls, folder: Path, **given: Any) -> Self:
        names = (field.name for field in fields(cls) if field.name not in given)
        return cls(**{name: map_array(folder / f"{name}.npy") for name in names}, **given)

    def followed_by(self, more: Self) -> Self:
        names = [field.name for field in fields(self)]
        return type(self)(*(np.concatenate([getattr(self, n), getattr(more, n)]) for n in names))


@dataclass(frozen=True)
class Documents(Arrays):
    terms: NDArray[np.int32]
    """All films' terms, end to end."""
    bounds: NDArray[np.int64]
    """For each film, where its four fields start in `terms`, and where the last ends."""
    years: NDArray[np.int16]
    traits: NDArray[np.int8]
    ratings: Floats
    """The mean rating and the number of ratings; zeros where there are none."""
    adult: NDArray[np.bool_]
    promoted: NDArray[np.bool_]
    """Whether it is a starter film or the user's own, and so likely to be looked for."""
    breaks: NDArray[np.uint16]
    """All films' sentence breaks, each counted in terms from the start of its last field."""
    break_bounds: NDArray[np.int64]
    """For each film, where its stretch of `breaks` starts and ends."""

    @classmethod
    def of(cls, films: Iterable[Film], vocabulary: Vocabulary, notes: bool = True) -> Self:
        terms, bounds, traits, facts = array("i"), array("q"), array("b"), array("f")
        breaks, break_bounds = array("H"), array("q")
        for film in films:
            for text in _short_fields(film):
                bounds.append(len(terms))
                terms.extend(vocabulary.terms(text)[:_MAX_PLOT_TERMS])
            plot, its_breaks = _plot_field(film, vocabulary, notes)
            bounds.extend((len(terms), len(terms) + len(plot)))
            terms.extend(plot)
            break_bounds.extend((len(breaks), len(breaks) + len(its_breaks)))
            breaks.extend(its_breaks)
            traits.extend(traits_of(film))
            promoted = bool(film.synopsis) or film.plot_source in ("model-written", "user")
            facts.extend(
                (film.year or 0, film.rating or 0, film.rating_count, film.adult, promoted)
            )
        table = np.frombuffer(facts, np.float32).reshape(-1, 5)
        return cls(
            terms=np.frombuffer(terms, np.int32),
            bounds=np.frombuffer(bounds, np.int64).reshape(-1, 5),
            years=table[:, 0].astype(np.int16),
            traits=np.frombuffer(traits, np.int8).reshape(-1, len(TRAITS)),
            ratings=table[:, 1:3].copy(),
            adult=table[:, 3].astype(bool),
            promoted=table[:, 4].astype(bool),
            breaks=np.frombuffer(breaks, np.uint16),
            break_bounds=np.frombuffer(break_bounds, np.int64).reshape(-1, 2),
        )

    @classmethod
    def load(cls, folder: Path, **given: Any) -> Self:
        if not (folder / "breaks.npy").exists():  # An earlier release wrote none.
            count = len(map_array(folder / "years.npy"))
            given = {
                "breaks": np.zeros(0, np.uint16),
                "break_bounds": np.zeros((count, 2), np.int64),
            }
        return super().load(folder, **given)

    def __len__(self) -> int:
        return len(self.years)

    def followed_by(self, more: Self) -> Self:
        bounds, break_bounds = more.bounds + len(self.terms), more.break_bounds + len(self.breaks)
        return super().followed_by(replace(more, bounds=bounds, break_bounds=break_bounds))

    def plot_of(self, row: int) -> SplitTerms:
        """The plot's terms by sentence. It has no breaks if the index does not know them."""
        first, last = self.break_bounds[row]
        breaks = self.breaks[first:last].astype(np.intp)
        if not len(breaks):
            return SplitTerms(self.terms[:0], breaks)
        start = self.bounds[row, PLOT]
        return SplitTerms(self.terms[start + breaks[0] : start + breaks[-1]], breaks - breaks[0])

    def terms_of(self, row: int) -> NDArray[np.int32]:
        return self.terms[self.bounds[row, 0] : self.bounds[row, -1]]

    def gather(self, rows: Ints) -> tuple[NDArray[np.int32], Ints]:
        """The films' terms end to end, and their `bounds` within that."""
        bounds = self.bounds[rows]
        spans = bounds[:, [0, -1]].tolist()
        terms = np.concatenate([self.terms[:0], *(self.terms[a:b] for a, b in spans)])
        starts = np.array([0, *itertools.accumulate(b - a for a, b in spans)][:-1], np.int64)
        return terms, bounds - bounds[:, :1] + starts[:, None]


def map_array(path: Path) -> Any:
    """A read-only array backed by the file, without `np.memmap`'s slow indexing."""
    return np.asarray(np.load(path, mmap_mode="r"))
