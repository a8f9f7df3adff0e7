"""Match typed names to the catalogue: exactly where possible, and by likeness for the rest."""

import copy
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache as cache_call
from typing import Any, Literal, NamedTuple, Self

from moviefinder.catalog.film import Film, enwiki_id
from moviefinder.catalog.storage import Catalog
from moviefinder.errors import InputError
from moviefinder.infra.cache import Cache
from moviefinder.infra.metrics import TITLE_MATCHES
from moviefinder.language.title_keys import spelling, title_key
from moviefinder.settings import Settings
from moviefinder.settings.advanced import TitleTuning
from moviefinder.titles.candidates import Candidates, Encode
from moviefinder.titles.judge import Hearing, Judge
from moviefinder.titles.likeness import NO_SUBTITLE, Name, likeness
from moviefinder.titles.query import MAX_TITLE_CHARS, Query, Reading, parse_query
from moviefinder.titles.table import TitleTable

DISAGREE = "title and id disagree: "
MatchType = Literal["exact", "semantic", "none"]


def film_json(film: Film) -> dict[str, Any]:
    return {"film_id": film.film_id, "title": film.title, "year": film.year, "url": film.url}


@dataclass(frozen=True, slots=True)
class TitleMatch:
    query: str
    film: Film | None
    match_type: MatchType
    confidence: float
    alternatives: tuple[Film, ...] = ()
    """Namesakes of the film, or the nearest misses."""
    reasoning: str = field(default="", compare=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "query": self.query,
            "film": film_json(self.film) if self.film else None,
            "match_type": self.match_type,
            "confidence": self.confidence,
            "alternatives": [film_json(film) for film in self.alternatives],
        } | ({"problem": self.reasoning} if self.reasoning.startswith(DISAGREE) else {})


class _Known(NamedTuple):
    """Every title of every film, the best known first."""

    candidates: Candidates
    rows: list[int]
    years: list[int | None]
    famous: int
    """How many of the first titles are of famous films."""


class _Option(NamedTuple):
    """Sorts with the best first."""

    doubt: float
    rank: int
    row: int
    reason: str
    typed: str


class TitleMatcher:
    def __init__(
        self,
        catalog: Catalog,
        table: TitleTable,
        settings: Settings,
        cache: Cache,
        judge: Judge | None = None,
        encode: Encode | None = None,
    ) -> None:
        self.catalog = catalog
        self.settings = settings
        self.tuning = settings.advanced.titles
        self.encode = encode
        self._table = table
        self._cache = cache
        self._judge = judge
        self._known = cache_call(self._read_names)
        self._lock = threading.Lock()

    def judged_by(self, judge: Judge | None) -> Self:
        """The same matcher, which shares all that it has loaded, with another judge."""
        matcher = copy.copy(self)
        matcher._judge = judge
        return matcher

    def match(self, query: str, year: int | None = None) -> TitleMatch:
        return self.match_many([(query, year)])[0]

    def match_many(self, queries: Iterable[str | tuple[str, int | None]]) -> list[TitleMatch]:
        """A match for each name, or name and year, in order."""
        asked = [(query, None) if isinstance(query, str) else query for query in queries]
        hearing, rules = self.hearing(), self.settings.titles
        found: dict[tuple[str, int | None], TitleMatch] = {}
        misses = 0
        for text, year in dict.fromkeys(asked):
            if len(text) > MAX_TITLE_CHARS:
                raise InputError(f"A title can have at most {MAX_TITLE_CHARS} characters.")
            query = parse_query(text, year if year and 0 < year < 10_000 else None)
            match = self._by_id(text, query)
            if not match and rules.strategy != "semantic":
                match = self._first_pass(text, query)
            if not match and rules.strategy != "exact" and query.readings:
                match = self._second_pass(text, query, hearing, misses < rules.max_judgements)
            found[text, year] = match = match or TitleMatch(text, None, "none", 0.0)
            misses += match.film is None
        for key in asked:
            TITLE_MATCHES.labels(found[key].match_type).inc()
        return [found[key] for key in asked]

    def exact(self, text: str, year: int | None = None) -> TitleMatch | None:
        """The first pass alone, which loads nothing and asks no model."""
        query = parse_query(text, year)
        return self._by_id(text, query) or self._first_pass(text, query)

    def knows(self, title: str) -> bool:
        return bool(self._table.rows(title))

    def hearing(self) -> Hearing:
        return Hearing(self._judge, self._cache, self.settings.titles)

    def is_word(self, word: str) -> bool:
        """Whether the catalogue's titles use this word, so that it is unlikely to be a slip."""
        return self._load().candidates.is_word(word)

    def _by_id(self, text: str, query: Query) -> TitleMatch | None:
        film = (
            (query.imdb_id and self.catalog.by_imdb_id(query.imdb_id))
            or (query.tmdb_id and self.catalog.by_tmdb_id(query.tmdb_id))
            or (query.page_id and self.catalog.get(enwiki_id(query.page_id)))
            or (":" in text and self.catalog.get(text.strip()))
        )
        if not film and query.article and query.readings:
            namesakes = map(self.catalog.at, self._table.rows(query.readings[0].titles[0]))
            film = next((film for film in namesakes if film.article == query.article), None)
        if not film:
            return None
        # A title that no film has may be a translation, but another film's is a disagreement.
        said = {title_key(title) for reading in query.readings for title in reading.titles}
        if not query.article and said.isdisjoint(map(title_key, (film.title, *film.other_titles))):
            dated = tuple(reading for reading in query.readings if reading.year) or query.readings
            named = self._first_pass(text, Query(dated))
            if named and named.film and named.film.year != film.year:
                both = f"the title is {named.film.label}, but the id is of {film.label}"
                return TitleMatch(text, None, "none", 0.0, (named.film, film), DISAGREE + both)
        return TitleMatch(text, film, "exact", 1.0, (), "its id")

    def _first_pass(self, text: str, query: Query) -> TitleMatch | None:
        for reading in query.readings:
            films = [film for _, film in self._ranked_namesakes(reading)]
            for film in films:
                if _fits(film, reading, len(films), self.tuning) and not _contradicts(film, query):
                    others = self._showable(other for other in films if other is not film)
                    return TitleMatch(text, film, "exact", 1.0, others, "the same title")
        return None

    def _ranked_namesakes(self, reading: Reading) -> list[tuple[int, Film]]:
        rows = {row for title in reading.titles for row in self._table.rows(title)}
        films = [(row, self.catalog.at(row)) for row in sorted(rows)]
        return sorted(films, key=lambda each: _rank(each[1], reading, self.tuning))

    def _second_pass(self, text: str, query: Query, hearing: Hearing, deep: bool) -> TitleMatch:
        options = sorted(option for r in query.readings for option in self._options(r))
        threshold = self.settings.titles.match_threshold
        if deep and not (options and 1 - options[0].doubt >= threshold):
            options = sorted(options + self._by_meaning(query.readings[-1]))
        best: dict[int, tuple[_Option, Film]] = {}
        for option in options:
            if option.row not in best and len(best) <= self.tuning.alternatives:
                film = self.catalog.at(option.row)
                if self._showable([film]) and not _contradicts(film, query):
                    best[option.row] = (option, film)
        films = tuple(film for _, film in best.values())
        if not films:
            return TitleMatch(text, None, "none", 0.0, (), "no title is like it")
        option, film = next(iter(best.values()))
        confidence, reason = round(1 - option.doubt, 3), option.reason
        matched = confidence >= threshold
        if hearing.is_close(confidence) and (verdict := hearing.ask(option.typed, film.label)):
            matched, confidence, reason = verdict
        if matched:
            most_doubt = option.doubt + self.tuning.rival_margin
            rivals = tuple(f for o, f in best.values() if o.doubt <= most_doubt)
            return TitleMatch(text, film, "semantic", confidence, rivals[1:], reason)
        reason = f"nearest is {film.label}: {reason}"
        return TitleMatch(text, None, "none", 0.0, films[: self.tuning.alternatives], reason)

    def _options(self, reading: Reading) -> list[_Option]:
        candidates, rows, years, famous = self._load()
        options = []
        namesakes = self._ranked_namesakes(reading)
        for rank, (row, film) in enumerate(namesakes, -len(namesakes)):
            name = Name(film.title)
            alike = likeness(name, name, self.tuning, (reading.year, film.year))
            is_near = _year_gap(film, reading) < 2
            unfit = is_near and not _fits(film, reading, len(namesakes), self.tuning)
            doubt = 1 - (self.tuning.namesake_confidence if unfit else alike.confidence)
            options.append(_Option(doubt, rank, row, alike.reason, reading.label))
        named = {row for row, _ in namesakes}
        for typed in {name.key: name for name in map(Name, reading.titles)}.values():
            for at in candidates.near(typed, reading.year):
                if rows[at] in named:
                    continue
                known = Name(candidates.titles[at])
                when = (reading.year, years[at])
                alike = likeness(
                    typed, known, self.tuning, when, candidates.is_word, expected=at < famous
                )
                # The bare name of a series means its first film.
                rank = (years[at] or 9999) if alike.kind is NO_SUBTITLE else at
                doubt = 1 - alike.confidence
                options.append(_Option(doubt, rank, rows[at], alike.reason, reading.label))
        return [option for option in options if 1 - option.doubt >= self.tuning.min_confidence]

    def _by_meaning(self, reading: Reading) -> list[_Option]:
        if not self.encode:
            return []
        candidates, rows, years, _ = self._load()
        typed, options = Name(reading.titles[0]), []
        for at, cosine in candidates.by_meaning(typed.text, self.encode):
            in_time = abs((years[at] or 0) - (reading.year or 0)) <= 1 or not reading.year
            sequel = likeness(typed, Name(candidates.titles[at]), self.tuning).ruled_out
            score = cosine * self.tuning.meaning_share
            if in_time and not sequel and score >= self.tuning.min_confidence:
                options.append(_Option(1 - score, at, rows[at], "a like meaning", reading.label))
        return options

    def _showable(self, films: Iterable[Film]) -> tuple[Film, ...]:
        """A list may name any film outright, but no guess or suggestion is an adult one."""
        allowed = self.settings.catalog.include_adult
        return tuple(film for film in films if allowed or not film.adult)[
            : self.tuning.alternatives
        ]

    def _load(self) -> _Known:
        with self._lock:
            return self._known()

    def _read_names(self) -> _Known:
        names = sorted(self.catalog.names(), key=lambda name: -name.rating_count)
        titles = [title for name in names for title in (name.title, *name.other_titles)]
        owners = [name for name in names for _ in range(1 + len(name.other_titles))]
        years = [name.year for name in owners]
        # A small catalogue, such as the starter, holds nothing but films worth naming.
        small = len(names) <= self.tuning.famous_films
        best = [name for name in names[: self.tuning.famous_films] if small or name.rating_count]
        famous = sum(1 + len(name.other_titles) for name in best)
        rows = [name.row for name in owners]
        return _Known(Candidates(titles, years), rows, years, famous)


def _year_gap(film: Film, reading: Reading) -> float:
    if not reading.year:
        return 0
    # An unknown year sorts between one that is off by one and a wrong one.
    return abs(film.year - reading.year) if film.year else 1.5


def _fits(film: Film, reading: Reading, namesakes: int, tuning: TitleTuning) -> bool:
    """A year may be off by one, but an obscure "Fool" is not "A Fool" of the year after."""
    gap = _year_gap(film, reading)
    if gap == 0 or gap >= 2:
        return gap == 0
    if namesakes == 1 or film.rating_count >= tuning.known_ratings:
        return True
    return bool(film.year) and spelling(film.title) in map(spelling, reading.titles)


def _rank(film: Film, reading: Reading, tuning: TitleTuning) -> tuple[float, ...]:
    """Year first, then fame, weighted by how well the title agrees."""
    typed, written = spelling(reading.titles[0]), spelling(film.title)
    weight = tuning.same_title if title_key(film.title) == title_key(reading.titles[0]) else 1
    if typed == written:
        weight *= tuning.same_spelling
    elif len(typed) > len(written):
        weight *= tuning.longer_typed
    # Without ratings, a well-kept article is the best sign of fame.
    lead, plot = len(film.lead) / tuning.lead_chars, len(film.plot) / tuning.plot_chars
    fame = film.rating_count + 1 + lead + plot + bool(film.synopsis)
    return _year_gap(film, reading), film.adult, -fame * weight


def _contradicts(film: Film, query: Query) -> bool:
    """A film that has another IMDb id is a namesake of the one that was asked for."""
    return bool(query.imdb_id and film.imdb_id and film.imdb_id != query.imdb_id)
