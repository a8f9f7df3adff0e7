"""How well each film meets the wishes, and which wish gives way if none does."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from moviefinder.recommend.filters import FilmColumns, Mask
from moviefinder.recommend.signals import Signals
from moviefinder.recommend.subjects import Subjects
from moviefinder.recommend.tones import MOODS, Tones
from moviefinder.recommend.wishes import MOOD_OF_GENRE, Wishes
from moviefinder.search.documents import TRAITS, Floats
from moviefinder.search.engine import Engine

# In the order in which they give way. An audience, a limit and a ban never do.
_LOOSE = ("min_rating", "minutes", "moods", "years", "origins", "topic", "genres", "people")


class Fit(NamedTuple):
    meets: Mask
    degree: Floats
    """Higher for a film that meets the wishes more fully; about 1 for each."""
    relaxed: Wishes
    """Those that no film could meet beside the rest."""


class Fitting:
    """Safe to share between threads. Tones are worked out when a wish first needs them."""

    def __init__(self, engine: Engine, signals: Signals) -> None:
        self._engine, self._signals = engine, signals
        self._tuning = engine.settings.advanced.tones
        documents, ratings = engine.index.ranker.documents, None
        if engine.index.manifest.has_ratings:
            ratings = np.round(documents.ratings[:, 0] * 2, 1)
        self._columns = FilmColumns(signals.graph, documents.years, documents.traits, ratings)

    @cached_property
    def tones(self) -> Tones:
        return Tones.of(self._engine.index, self._signals.graph.audiences, self._tuning)

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._engine, self._signals, self.tones)

    def fit(self, wishes: Wishes, among: Mask) -> Fit:
        for relaxed in _concessions(wishes):
            meets, degree = self._meeting(without(wishes, relaxed))
            if (meets := meets & among).any():
                return Fit(meets, degree, relaxed)
        return Fit(meets, degree, {})

    def unknown(self, wishes: Wishes) -> list[str]:
        """What is to be avoided, but is said of no film."""
        return [
            name
            for name in wishes.get("avoided", [])
            if name not in MOODS
            and self._columns.meeting({"avoided": [name]}).all()
            and not self._subjects.named(name).any()
        ]

    def _meeting(self, wishes: Wishes) -> tuple[Mask, Floats]:
        tuning, meets = self._tuning, self._columns.meeting(wishes)
        degree = np.zeros(len(meets), np.float32)
        moods = wishes.get("moods", [])
        for name in moods:
            meets &= self.tones.mood(name) >= tuning.has_mood
        # Of the comedies, the funny ones come first.
        implied = [
            MOOD_OF_GENRE[name] for name in wishes.get("genres", []) if name in MOOD_OF_GENRE
        ]
        if leaning := {*moods, *implied}:
            degree += np.mean([self.tones.mood(name) for name in leaning], 0)
        for name, most in wishes.get("most", {}).items():
            meets &= self.tones.level(name) <= most
            degree -= tuning.per_level * self.tones.level(name)
        for name in wishes.get("avoided", []):
            if name in MOODS:
                meets &= self.tones.mood(name) < tuning.has_mood
            elif name not in TRAITS and name.islower():
                meets &= self._subjects.named(name) == 0
        if "topic" in wishes:
            about = self._subjects.about(wishes["topic"])
            meets, degree = meets & (about > 0), degree + tuning.subject_weight * about
        if wishes.get("family"):
            meets &= self.tones.ages <= wishes.get("age", tuning.family_age)
        return meets, degree


def without(wishes: Wishes, relaxed: Wishes) -> Wishes:
    kept: Any = {key: value for key, value in wishes.items() if key not in relaxed}
    if moods := [name for name in wishes.get("moods", []) if name not in relaxed.get("moods", [])]:
        kept["moods"] = moods
    return cast(Wishes, kept)


def _concessions(wishes: Wishes) -> Iterator[Wishes]:
    """None; then each alone; then more and more."""
    said: Any = wishes
    steps: list[Any] = [{key: said[key]} for key in _LOOSE if key in wishes]
    yield {}
    if len(moods := wishes.get("moods", [])) > 1:
        yield from (Wishes(moods=[name]) for name in moods)
    yield from steps
    for count in range(2, len(steps) + 1):
        joined: Any = {key: value for step in steps[:count] for key, value in step.items()}
        yield joined
