"""Which films are about something: by their labelled subjects, their tags, or else their plots."""

import re
from collections import defaultdict
from functools import cached_property

import numpy as np

from moviefinder.recommend.blend import best
from moviefinder.recommend.film_graph import THEME
from moviefinder.recommend.signals import Signals
from moviefinder.recommend.tones import Tones
from moviefinder.search.analysis import stems
from moviefinder.search.documents import Floats
from moviefinder.search.engine import Engine


class Subjects:
    def __init__(self, engine: Engine, signals: Signals, tones: Tones) -> None:
        self._engine, self._signals = engine, signals
        self._tuning = engine.settings.advanced.tones
        self._films: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for row, label in tones.labelled.items():
            for place, subject in enumerate(label.subjects):
                self._films[subject].append((row, self._tuning.later_subject**place))
        self._stems = [frozenset(stems(subject)) for subject in self._films]

    def about(self, topic: str) -> Floats:
        """From 0 to 1 for each film. Of "space and astronauts" either will do; both are better."""
        found = [*map(self._about_one, re.split(r" and | or |, ?", topic))]
        fits = (np.max(found, 0) + np.mean(found, 0)) / 2
        # Among those with the label, a plot that dwells on it comes first.
        cosines = self._signals.plot_cosines(self._engine.encode([topic])[0]).clip(0)
        share = self._tuning.plot_share
        return np.asarray(fits * (1 - share + share * cosines / (cosines.max() or 1)))

    def named(self, topic: str) -> Floats:
        """The same by labels and tags alone."""
        graph, tuning, wanted = self._signals.graph, self._tuning, frozenset(stems(topic))
        is_tagged = graph.having(THEME, topic) | graph.having(THEME, topic.removesuffix("s"))
        fits = np.where(is_tagged, tuning.tagged, 0).astype(np.float32)
        cosines = self._vectors @ self._engine.encode([topic])[0]
        for films, words, cosine in zip(self._films.values(), self._stems, cosines, strict=True):
            is_named = bool(wanted) and wanted <= words
            if is_named or cosine >= tuning.like_subject:
                for row, share in films:
                    fits[row] = max(
                        fits[row], share * (1 + cosine) / 2 if is_named else share * cosine
                    )
        return fits

    def _about_one(self, topic: str) -> Floats:
        fits, tuning = self.named(topic), self._engine.settings.advanced.selection
        if np.count_nonzero(fits) < tuning.topic_tagged:
            cosines = self._signals.plot_cosines(self._engine.encode([topic])[0])
            nearest = best(cosines, tuning.topic_films)
            nearest = nearest[cosines[nearest] > tuning.topic_closeness * cosines.max()]
            by_plot = self._tuning.tagged * cosines[nearest] / cosines.max()
            fits[nearest] = np.maximum(fits[nearest], by_plot)
        return fits

    @cached_property
    def _vectors(self) -> Floats:
        return self._engine.encode([*self._films])
