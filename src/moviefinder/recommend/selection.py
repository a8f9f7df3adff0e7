"""The making of one list: signals, wishes, candidates, variety and reasons."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.metadata.service import Metadata
from moviefinder.recommend.audience import CHILDREN, FAMILY, HORROR, audience_of
from moviefinder.recommend.blend import Aim, Blend, best
from moviefinder.recommend.filters import FilmColumns, Mask, meets_live, needs_live_facts
from moviefinder.recommend.fitting import Fitting, without
from moviefinder.recommend.profile import LIKED, Profile
from moviefinder.recommend.reasons import reasons_for
from moviefinder.recommend.request import Answer, Basis, Request
from moviefinder.recommend.signals import PARTS, Signals
from moviefinder.recommend.trending import Hot
from moviefinder.recommend.variety import Option, varied
from moviefinder.recommend.wishes import Wishes, describe
from moviefinder.replies.watching import cannot_honour
from moviefinder.search.candidates import Candidate, candidate_of
from moviefinder.search.documents import Floats
from moviefinder.search.engine import Engine
from moviefinder.search.passages import Evidence

_FAME = PARTS.index("fame")
_COLLABORATIVE, _CONTENT = (
    slice(PARTS.index("people")),
    slice(PARTS.index("people"), PARTS.index("era")),
)
_ESTIMATED_AGE = "Ages are estimates where there is no official rating, so check before you watch."
_NO_RATINGS = "This catalogue has no ratings, so none was asked of these films."
_NO_SERVICES = "Where a film streams was not checked. That needs TMDB_API_KEY."
_GUESSED_FAME = "Without ratings, what is popular is a guess from credits and forum questions."


class Selection:
    """Used once. `is_whole` turns false if an outside call fails, so that no cache keeps it."""

    def __init__(
        self,
        engine: Engine,
        signals: Signals,
        fitting: Fitting,
        metadata: Metadata,
        request: Request,
    ) -> None:
        self._fitting = fitting
        self._engine, self._signals, self._metadata = engine, signals, metadata
        self._request, self._wishes = request, Wishes(**request["wishes"])
        self._index, self._settings = engine.index, engine.settings
        self._tuning = engine.settings.advanced.selection
        self._notices: list[str] = []
        self._degraded: list[str] = []
        self._at = signals.option_at
        self.is_whole = True

    def make(self, history: Profile, seeds: Sequence[Film], trending: Sequence[int]) -> Answer:
        request, asked, advanced = self._request, self._request["aim"], self._settings.advanced
        starts = [self._option(film, self._index.catalog.row_of(film.film_id)) for film in seeds]
        rows = [start.row for start in starts if start.row is not None]
        profile = Profile.of_films(rows) if seeds else history
        if seeds and not rows:
            parts = self._signals.parts_of_outsider(seeds[0], starts[0].vector)
        else:
            parts = self._signals.parts(profile)
        aim = self._fall_back(parts, len(seeds) or profile.signals)
        metadata = self._metadata if aim == "trending" else None
        hot = Hot.of(trending, self._index, metadata, self._tuning.trending_lookups)
        self.is_whole = hot.is_whole
        _heat(parts, hot, len(trending), self._tuning.trending_standing, leads=aim == "trending")

        allowed, degree = self._wanted(profile, seeds)
        passed = map(self._index.catalog.row_of, request["passed"])
        allowed[[*history.rows, *rows, *(row for row in passed if row is not None)]] = False
        blend = self._blend(aim, parts)
        bonus = degree * advanced.tones.weight * blend.matrix.clip(0).sum()
        ranked = self._ranked(blend, parts, allowed, bonus, hot, len(trending))
        options = self._checked_live(ranked)
        if not starts and aim == "similar":
            starts = [self._at(row) for row in profile.rows[profile.values > 0]]
        # TMDB's list is varied as it is, and its order is what was asked for.
        is_live = aim == "trending" and bool(hot.rows or hot.outsiders)
        same_genres = 0 if is_live else advanced.variety.same_genres[aim]
        chosen = varied(options, request["limit"], starts, same_genres, advanced.variety)

        candidates: list[Candidate] = []
        confidence, most = 1.0, max(blend.matrix.clip(0).sum(), options[0].score if options else 0)
        for option in chosen:
            place = (
                hot.outsiders.get(option.film) if option.row is None else hot.rows.get(option.row)
            )
            anchors = starts or self._anchors(option, profile)
            reasons = reasons_for(
                option, anchors, self._signals, place, self._wishes, advanced.reasons
            )
            confidence = min(confidence, max(option.score / (most or 1), 0))
            candidates.append(candidate_of(option.film, confidence, Evidence(reasons, [], 0)))
        basis: Basis = asked
        if aim == "trending":
            is_hot = any(option.row is None or option.row in hot.rows for option in chosen)
            basis = "trending" if is_hot else "popular"
        self._note_shortfalls(basis, len(chosen), bool(trending))
        return Answer(
            candidates=candidates,
            basis=basis,
            honoured=self._wishes,
            notices=self._notices,
            degraded=self._degraded,
        )

    def _fall_back(self, parts: Floats, signals: int) -> Aim:
        if self._request["aim"] == "trending" or not signals:
            return "trending"
        if not parts[_COLLABORATIVE].any():
            lack = "Nobody in the MovieLens sample rated the films that this list starts from"
            if not self._signals.collaborative:
                lack = "This catalogue has no viewers' ratings"
            self._degrade("collaborative", f"{lack}, so it goes by credits, genres and plots.")
            if not (parts[_CONTENT] > 0).any():
                self._degrade("graph", "Too little is known of them for that, too.")
                return "trending"
        return "similar" if signals <= self._tuning.few_signals else self._request["aim"]

    def _blend(self, aim: Aim, parts: Floats) -> Blend:
        overrides = self._settings.recommend.weights
        blend = Blend.load(aim, overrides.get(aim, {}))
        if aim == "similar" != self._request["aim"] and parts[_COLLABORATIVE].any():
            # The trending weights were learned from newcomers, and know what they go on to like.
            popular = Blend.load("trending", overrides.get("trending", {}))
            return Blend(blend.matrix + popular.matrix)
        return blend

    def _wanted(self, profile: Profile, seeds: Sequence[Film]) -> tuple[Mask, Floats]:
        wishes, audiences, fits = self._wishes, self._signals.graph.audiences, self._index.showable
        if not self._metadata.has_tmdb:
            if not self._index.manifest.has_ratings and wishes.pop("min_rating", None) is not None:
                self._notices.append(_NO_RATINGS)
            if wishes.pop("services", []):
                self._notices.append(_NO_SERVICES)
        liked = [*map(audience_of, seeds)] or audiences[profile.rows[profile.values > 0]].tolist()
        wants_horror = not seeds and "horror" in wishes.get("genres", [])
        if liked and min(liked) <= FAMILY and not wants_horror and HORROR not in liked:
            fits = fits & (audiences != HORROR)
        # Someone who names an adult kind of film, and no film, is not choosing for a child.
        if liked and max(liked) == CHILDREN and (seeds or not wishes) and wishes.get("family", 1):
            fits = fits & (audiences <= FAMILY)
        for name in self._fitting.unknown(wishes):
            wishes["avoided"] = [each for each in wishes["avoided"] if each != name]
            self._notices.append(cannot_honour(f"not {name}"))
        fits, degree, relaxed = self._fitting.fit(wishes, fits)
        if relaxed:
            self._wishes = without(wishes, relaxed)
            self._notices.append(
                f'No film meets all of that, so I let go of "{describe(relaxed)}".'
            )
        return fits, degree

    def _ranked(
        self, blend: Blend, parts: Floats, allowed: Mask, bonus: Floats, hot: Hot, size: int
    ) -> list[Option]:
        limit, live = self._request["limit"], self._metadata.has_tmdb
        per_source = max(self._settings.recommend.candidates_per_source, limit)
        rows, scores = blend.rank(parts, allowed, per_source, bonus)
        is_checked = live and needs_live_facts(self._wishes)
        kept = limit + (self._tuning.live_spare if is_checked else self._tuning.spare)
        options = [
            replace(self._at(row), score=score)
            for row, score in zip(rows[:kept].tolist(), scores.tolist(), strict=False)
        ]
        films = [film for film in hot.outsiders if film.film_id not in self._request["passed"]]
        if films and self._wishes.keys().isdisjoint(("topic", "moods", "most")):
            # Nothing says how an outsider suits the user, so it is taken to do so as the rest do.
            weights = blend.matrix.sum(0)
            personal = np.median(weights[:_FAME] @ parts[:_FAME, rows[:kept]]) if len(rows) else 0
            for film, fits in zip(films, FilmColumns.of(films).meeting(self._wishes), strict=True):
                score = float(personal + weights[_FAME] * _fame_at(hot.outsiders[film], size))
                options += [replace(self._option(film, None), score=score)] * bool(fits)
        return sorted(options, key=lambda option: -option.score)

    def _checked_live(self, options: list[Option]) -> list[Option]:
        wishes, passed, unrated = self._wishes, [], False
        if not self._metadata.has_tmdb or not needs_live_facts(wishes):
            if wishes.get("family"):
                self._notices.append(_ESTIMATED_AGE)
            return options
        for start in range(0, len(options), self._tuning.live_batch):
            batch = options[start : start + self._tuning.live_batch]
            facts, problems = self._metadata.facts([option.film for option in batch])
            for option, known in zip(batch, facts, strict=True):
                region, is_listed = self._settings.tmdb.region, option.row is not None
                if meets_live(wishes, option.film, known, region, is_listed):
                    passed.append(option)
                    unrated |= not known["age_rating"]
            self._notices += problems
            self.is_whole &= not problems
            if problems or len(passed) >= self._tuning.live_surplus * self._request["limit"]:
                break
        if unrated and wishes.get("family"):
            self._notices.append(_ESTIMATED_AGE)
        return passed

    def _anchors(self, option: Option, profile: Profile) -> list[Option]:
        """Of the films that the user liked, the latest and those nearest to this one."""
        kept = profile.values == LIKED if (profile.values == LIKED).any() else profile.values > 0
        rows = profile.rows[kept]
        nearness = self._index.ranker.profiles.similarity(rows, option.vector)
        count = self._tuning.anchors
        places = np.union1d(np.arange(len(rows))[:count], best(nearness, count))
        return [self._at(row) for row in rows[places].tolist()]

    def _note_shortfalls(self, basis: Basis, count: int, has_list: bool) -> None:
        if basis == "popular" and self._metadata.has_tmdb and not has_list:
            self._degrade("trending", "TMDB's list did not arrive, so these are popular films.")
        elif basis == "popular" and not self._index.manifest.has_ratings:
            self._notices.append(_GUESSED_FAME)
        if count < self._request["limit"]:
            wished = f" that fit your wishes ({said})" if (said := describe(self._wishes)) else ""
            self._notices.append(
                f"I found {f'only {count}' if count else 'no'} film{'s' * (count != 1)}{wished}."
            )

    def _degrade(self, source: str, notice: str) -> None:
        self._degraded.append(source)
        self._notices.append(notice)

    def _option(self, film: Film, row: int | None) -> Option:
        if row is None:
            return Option(film, None, self._engine.encode([f"{film.lead} {film.plot}"])[0])
        return self._at(row)


def _heat(parts: Floats, hot: Hot, size: int, standing: float, leads: bool) -> None:
    """A trending film counts as famous and good, and in a trending list outranks all others."""
    for row, place in hot.rows.items():
        if leads:
            parts[_FAME:, row] = 0
            parts[_FAME, row] = _fame_at(place, size)
        else:
            parts[_FAME:, row] = parts[_FAME:, row].clip(standing)


def _fame_at(place: int, size: int) -> float:
    """Far above the catalogue's fame, which ends at 1, so that only TMDB's order counts."""
    return 10 - float(np.log1p(place) / np.log1p(size))
